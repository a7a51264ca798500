using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Amble.Interop
{
    /// <summary>
    /// Spans one call from C into C#. An exception must not unwind through C, which would leave the
    /// world in the middle of a step, so it waits here until the call that led to it has returned.
    /// </summary>
    internal readonly unsafe ref struct Callback
    {
        [ThreadStatic] private static List<World>? s_callers;
        [ThreadStatic] private static ExceptionDispatchInfo? s_failure;

        private readonly List<World> _callers;
        // Set aside, or the calls that this callback makes would throw it.
        private readonly ExceptionDispatchInfo? _earlierFailure;

        public Callback(World world)
        {
            _callers = s_callers ??= new List<World>();
            _callers.Add(world);
            _earlierFailure = s_failure;
            s_failure = null;
        }

        public static bool HasFailed => s_failure != null;

        public static bool IsRunningFor(World world) => s_callers != null && s_callers.Contains(world);

        public static T Target<T>(void* context) => (T)GCHandle.FromIntPtr((IntPtr)context).Target;

        public static void Fail(Exception error) => s_failure = ExceptionDispatchInfo.Capture(error);

        public static void ThrowIfFailed()
        {
            ExceptionDispatchInfo? failure = s_failure;
            s_failure = null;
            failure?.Throw();
        }

        public void Dispose()
        {
            World world = _callers[^1];
            _callers.RemoveAt(_callers.Count - 1);
            s_failure = _earlierFailure ?? s_failure;
            // In a step this may be one of the pool's threads, to which no call will return.
            if (s_failure != null && _callers.Count == 0 && world.KeepForStep(s_failure))
            {
                s_failure = null;
            }
        }
    }

    /// <summary>
    /// Marks a static method that C calls. Ahead-of-time compilers know the attribute by its name,
    /// and compile the way in that a JIT would make when it is first needed.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type delegateType) => DelegateType = delegateType;

        public Type DelegateType { get; }
    }

    /// <summary>The address by which C calls a static method, for as long as the program runs.</summary>
    internal static class EntryPoint
    {
        private static readonly List<Delegate> s_kept = new();

        public static IntPtr Of<T>(T method) where T : Delegate
        {
            lock (s_kept)
            {
                s_kept.Add(method);
            }
            return Marshal.GetFunctionPointerForDelegate(method);
        }
    }
}
