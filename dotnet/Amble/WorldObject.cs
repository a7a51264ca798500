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
}
