using System;
using System.Runtime.InteropServices;

namespace Amble.Interop
{
    /// <summary>The pointer by which C names a C# object to a callback. It is made on first use.</summary>
    internal unsafe struct Context
    {
        private GCHandle _handle;

        public void* For(object target)
        {
            if (!_handle.IsAllocated)
            {
                _handle = GCHandle.Alloc(target);
            }
            return (void*)GCHandle.ToIntPtr(_handle);
        }

        public void Free()
        {
            if (_handle.IsAllocated)
            {
                _handle.Free();
            }
        }
    }

    /// <summary>Lends a delegate to C for one call, with no garbage. Pass its address as the context.</summary>
    internal readonly unsafe struct Loan : IDisposable
    {
        private readonly void* _world;
        private readonly GCHandle _method;

        public Loan(World world, Delegate? method)
        {
            _world = world.Context;
            _method = method == null ? default : GCHandle.Alloc(method);
        }

        public static World WorldOf(void* context) => Callback.Target<World>(((Loan*)context)->_world);

        public static T MethodOf<T>(void* context) => (T)((Loan*)context)->_method.Target;

        public void Dispose()
        {
            if (_method.IsAllocated)
            {
                _method.Free();
            }
        }
    }
}
