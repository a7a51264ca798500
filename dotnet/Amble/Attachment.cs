using System;
using Amble.Interop;

namespace Amble
{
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
}
