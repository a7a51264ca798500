using System;
using System.Threading;
using Amble.Interop;

namespace Amble
{
    /// <summary>Threads on which worlds step. Results are the same for any number of them.</summary>
    public sealed unsafe class WorkerPool : IDisposable
    {
        internal static readonly IntPtr ParallelFor = EntryPoint.Of<amble_parallel_for_fn>(RunTasks);

        private readonly IntPtr _handle;
        private int _users = 1;
        private int _isDisposed;

        /// <summary>The count includes the calling thread. 0 means one for each processor.</summary>
        public WorkerPool(int threadCount = 0)
        {
            IntPtr handle = default;
            AmbleException.Check(
                threadCount < 0 ? Result.ValueOutOfRange : Native.amble_pool_create((uint)threadCount, &handle),
                nameof(ThreadCount));
            _handle = handle;
        }

        /// <summary>The amble_pool, for <see cref="Native"/>.</summary>
        public IntPtr Handle => _isDisposed == 0 ? _handle : throw new ObjectDisposedException(nameof(WorkerPool));

        public int ThreadCount => (int)Native.amble_pool_get_thread_count(Handle);

        /// <summary>The threads stop once the worlds that use them are disposed too.</summary>
        public void Dispose()
        {
            if (Interlocked.Exchange(ref _isDisposed, 1) == 0)
            {
                Release();
            }
        }

        internal void Retain() => Interlocked.Increment(ref _users);

        internal void Release()
        {
            if (Interlocked.Decrement(ref _users) == 0)
            {
                Native.amble_pool_destroy(_handle);
            }
        }

        // .NET Standard has no way to take the address of a C function.
        [MonoPInvokeCallback(typeof(amble_parallel_for_fn))]
        private static void RunTasks(void* pool, uint count, IntPtr task, void* taskContext) =>
            Native.amble_pool_parallel_for(pool, count, task, taskContext);
    }
}
