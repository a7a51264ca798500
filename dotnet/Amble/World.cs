using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading;
using Amble.Interop;

namespace Amble
{
    /// <summary>What a world starts with.</summary>
    public sealed partial class WorldDef
    {
        /// <summary>Default null: a step runs on the calling thread. Otherwise hooks run on the pool's too.</summary>
        public WorkerPool? Pool { get; set; }
    }

    /// <summary>
    /// Holds shapes, bodies and characters, and steps them together. Only Dispose frees its memory,
    /// and with it all that was made in it.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly WorkerPool? _pool;
        private Context _context;
        private IntPtr _handle;
        private bool _isStepping;
        private ExceptionDispatchInfo? _stepFailure;
        private WorldEvent[] _events = new WorldEvent[64];

        public World(WorldDef? def = null)
        {
            def ??= new WorldDef();
            amble_world_def raw = def.Raw;
            _pool = def.Pool;
            if (_pool != null)
            {
                raw.ParallelFor = WorkerPool.ParallelFor;
                raw.ParallelForContext = (void*)_pool.Handle;
            }
            IntPtr handle;
            Result result = Native.amble_world_create(&raw, &handle);
            AmbleException.Check(result, result switch
            {
                Result.NotFinite or Result.Limit => nameof(def.Gravity),
                Result.Unsupported => nameof(def.Simd),
                _ => "",
            });
            _handle = handle;
            _pool?.Retain();
            Context = _context.For(this);
        }

        /// <summary>The version of the C library that is running, such as "1.0.0".</summary>
        public static string Version => Native.ReadText(Native.amble_version());

        /// <summary>The amble_world, for <see cref="Native"/>.</summary>
        public IntPtr Handle
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => (nint)_handle != 0 ? _handle : ThrowDisposed();
        }

        /// <summary>The instruction set in use.</summary>
        public Simd Simd => Native.amble_world_get_simd(Handle);

        /// <inheritdoc cref="Amble.Counters"/>
        public Counters Counters
        {
            get
            {
                Counters counters;
                AmbleException.Check(Native.amble_world_get_counters(Handle, &counters, (nuint)sizeof(Counters)));
                return counters;
            }
        }

        internal void* Context { get; }

        internal bool IsDisposed => _handle == IntPtr.Zero;

        /// <summary>Hosts, servers, clients and links, which must go before the world does.</summary>
        internal List<Attachment> Attachments { get; } = new();

        /// <summary>For a call that no callback may make. C cannot refuse one from a query's filter.</summary>
        internal IntPtr IdleHandle =>
            Callback.IsRunningFor(this) ? throw new AmbleException(Result.Busy, nameof(World)) : Handle;

        /// <summary>Advances by dt seconds. Call it after the game has moved its bodies for this tick.</summary>
        public void Step(double dt)
        {
            UpdateMovers();
            Check(LeaveStep(Native.amble_world_step(EnterStep(), dt)));
        }

        /// <inheritdoc cref="Native.amble_world_begin_step"/>
        public void BeginStep(double dt)
        {
            UpdateMovers();
            Check(LeaveStep(Native.amble_world_begin_step(EnterStep(), dt)));
        }

        public void FinishStep() => Check(LeaveStep(Native.amble_world_finish_step(EnterStep())));

        /// <summary>What has happened since the latest step began. The next call reuses the span's memory.</summary>
        public ReadOnlySpan<WorldEvent> GetEvents()
        {
            int count = GetEvents(_events);
            if (count > _events.Length)
            {
                _events = new WorldEvent[2 * count];
                GetEvents(_events);
            }
            return _events.AsSpan(0, count);
        }

        /// <summary>Copies as many as fit, and returns how many there are in all.</summary>
        public int GetEvents(Span<WorldEvent> events)
        {
            uint count;
            fixed (WorldEvent* first = events)
            {
                AmbleException.Check(Native.amble_world_get_events(
                    Handle, first, (nuint)sizeof(WorldEvent), (uint)events.Length, &count));
            }
            return (int)count;
        }

        /// <inheritdoc cref="Native.amble_world_clear_events"/>
        public void ClearEvents() => Check(Native.amble_world_clear_events(IdleHandle));

        /// <inheritdoc cref="Native.amble_world_drop_caches"/>
        public void DropCaches() => Check(Native.amble_world_drop_caches(IdleHandle));

        public void Dispose()
        {
            if (IsDisposed)
            {
                return;
            }
            IntPtr handle = IdleHandle;
            // An engine that throws as its stand-ins go must not keep the world alive.
            ExceptionDispatchInfo? failure = DisposeAttachments();
            Check(Native.amble_world_destroy(handle));
            _handle = IntPtr.Zero;
            ForgetObjects();
            _context.Free();
            _pool?.Release();
            failure?.Throw();
        }

        /// <summary>For a call that may change the world, and so notes what it objects to.</summary>
        internal void Check(Result result)
        {
            if (result != Result.Ok || Callback.HasFailed)
            {
                // C notes nothing on the threads of a step, nor a want of room, and an older note would mislead.
                bool isNoted = (_pool == null || !_isStepping) &&
                    result is not (Result.BufferTooSmall or Result.OutOfMemory);
                string field = isNoted ? Native.ReadText(Native.amble_world_last_error(_handle)) : "";
                AmbleException.Throw(result, AmbleException.PascalCase(field));
            }
        }

        /// <summary>Opens a call that may run callbacks on other threads. Pass its result to LeaveStep.</summary>
        internal IntPtr EnterStep()
        {
            IntPtr handle = IdleHandle;
            _isStepping = true;
            return handle;
        }

        internal Result LeaveStep(Result result)
        {
            ExceptionDispatchInfo? failure = _stepFailure;
            (_isStepping, _stepFailure) = (false, null);
            failure?.Throw();
            return result;
        }

        /// <summary>Returns false unless a step is under way. That throws the first that it was given.</summary>
        internal bool KeepForStep(ExceptionDispatchInfo failure)
        {
            if (_isStepping)
            {
                Interlocked.CompareExchange(ref _stepFailure, failure, null);
            }
            return _isStepping;
        }

        private static IntPtr ThrowDisposed() => throw new ObjectDisposedException(nameof(World));

        private ExceptionDispatchInfo? DisposeAttachments()
        {
            ExceptionDispatchInfo? failure = null;
            void Attempt(Action action)
            {
                try
                {
                    action();
                }
                catch (Exception error)
                {
                    failure ??= ExceptionDispatchInfo.Capture(error);
                }
            }

            if (Attachments.Count > 0)
            {
                // They cannot leave between the halves of a step. With none begun, this does nothing.
                Attempt(() => LeaveStep(Native.amble_world_finish_step(EnterStep())));
            }
            for (int i = Attachments.Count - 1; i >= 0; i--)
            {
                Attempt(Attachments[i].Dispose);
            }
            return failure;
        }
    }
}
