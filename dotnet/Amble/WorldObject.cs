using System;
using System.Runtime.CompilerServices;
using Amble.Interop;

namespace Amble
{
    /// <summary>Something that lives in a world, and is disposed with it at the latest.</summary>
    public abstract unsafe class WorldObject : IDisposable
    {
        private Context _context;
        private bool _isDisposed;

        private protected WorldObject(World world) =>
            World = world ?? throw new ArgumentNullException(nameof(world));

        public World World { get; }

        /// <summary>The game's own; default null.</summary>
        public object? Tag { get; set; }

        public bool IsDisposed => _isDisposed || World.IsDisposed;

        /// <summary>The world's handle, as long as this lives.</summary>
        internal IntPtr WorldHandle
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => _isDisposed ? ThrowDisposed() : World.Handle;
        }

        /// <inheritdoc cref="World.IdleHandle"/>
        internal IntPtr IdleWorldHandle => IsDisposed ? WorldHandle : World.IdleHandle;

        private protected void* Context => _context.For(this);

        /// <summary>Refused from a callback. A second call does nothing.</summary>
        public void Dispose()
        {
            if (IsDisposed)
            {
                return;
            }
            Result result = Destroy(World.IdleHandle);
            if (result == Result.Ok)
            {
                Forget();
            }
            GC.SuppressFinalize(this);
            AmbleException.Check(result, nameof(World));
        }

        /// <summary>Lets go of the C# side, once the C side is gone.</summary>
        internal virtual void Forget()
        {
            _isDisposed = true;
            _context.Free();
        }

        /// <summary>A handle means another object in another world, which C cannot know.</summary>
        internal static T Require<T>(T? item, World world, string name) where T : WorldObject =>
            item == null ? throw new ArgumentNullException(name)
            : item.WorldHandle != world.Handle ? throw new ArgumentException("It belongs to another world.", name)
            : item;

        private protected abstract Result Destroy(IntPtr world);

        private protected IntPtr ThrowDisposed() => throw new ObjectDisposedException(ToString());

        /// <summary>Leaves nothing behind if the call was refused, or if a callback threw during it.</summary>
        private protected void CheckCreation(Result result, bool isNoted = true)
        {
            try
            {
                if (isNoted)
                {
                    World.Check(result);
                }
                AmbleException.Check(result);
            }
            catch
            {
                if (result == Result.Ok)
                {
                    Destroy(World.Handle);
                }
                _isDisposed = true;
                _context.Free();
                throw;
            }
        }
    }

    /// <summary>A host, server, client or link: an object of C's that works on a world.</summary>
    public abstract class Attachment : WorldObject
    {
        private protected Attachment(World world) : base(world) { }

        /// <summary>Its pointer, for <see cref="Native"/>.</summary>
        public IntPtr Handle => IsDisposed ? ThrowDisposed() : Pointer;

        private protected IntPtr Pointer { get; private set; }

        /// <inheritdoc cref="World.IdleHandle"/>
        private protected IntPtr IdleHandle
        {
            get
            {
                _ = IdleWorldHandle;
                return Pointer;
            }
        }

        internal override void Forget()
        {
            base.Forget();
            World.Attachments.Remove(this);
        }

        private protected void Attach(Result result, IntPtr pointer, bool isNoted = true)
        {
            Pointer = pointer;
            CheckCreation(result, isNoted);
            World.Attachments.Add(this);
        }
    }

    /// <summary>Objects by the index of their handles.</summary>
    internal sealed class ObjectTable<T> where T : WorldObject
    {
        private T?[] _items = Array.Empty<T>();

        public T? this[uint index]
        {
            get => index < _items.Length ? _items[index] : null;
            set
            {
                if (index >= _items.Length)
                {
                    Array.Resize(ref _items, 2 * (int)index + 1);
                }
                _items[index] = value;
            }
        }

        public void ForgetAll()
        {
            foreach (T? item in _items)
            {
                item?.Forget();
            }
        }
    }
}
