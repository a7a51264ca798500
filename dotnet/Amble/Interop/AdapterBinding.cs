using System;

namespace Amble.Interop
{
    /// <summary>The ways from C into <see cref="IAdapter"/>. The context is the host.</summary>
    internal static unsafe class AdapterBinding
    {
        // What C is told of an exception. The game gets the exception itself.
        private const Result Failed = Result.Unsupported;

        private static readonly IntPtr s_prepare = EntryPoint.Of<amble_adapter_def_prepare_fn>(Prepare);
        private static readonly IntPtr s_find = EntryPoint.Of<amble_adapter_def_find_fn>(Find);
        private static readonly IntPtr s_findMoving = EntryPoint.Of<amble_adapter_def_find_moving_fn>(FindMoving);
        private static readonly IntPtr s_read = EntryPoint.Of<amble_adapter_def_read_fn>(Read);
        private static readonly IntPtr s_readTraits = EntryPoint.Of<amble_host_traits_fn>(ReadTraits);
        private static readonly IntPtr s_build = EntryPoint.Of<amble_adapter_def_build_fn>(Build);
        private static readonly IntPtr s_push = EntryPoint.Of<amble_adapter_def_push_fn>(Push);
        private static readonly IntPtr s_createStandIn =
            EntryPoint.Of<amble_adapter_def_create_stand_in_fn>(CreateStandIn);
        private static readonly IntPtr s_placeStandIn =
            EntryPoint.Of<amble_adapter_def_place_stand_in_fn>(PlaceStandIn);
        private static readonly IntPtr s_reshapeStandIn =
            EntryPoint.Of<amble_adapter_def_reshape_stand_in_fn>(ReshapeStandIn);
        private static readonly IntPtr s_destroyStandIn =
            EntryPoint.Of<amble_adapter_def_destroy_stand_in_fn>(DestroyStandIn);

        public static amble_adapter_def Bind(IAdapter adapter, void* host, ref amble_host_def def)
        {
            def.Context = host;
            def.GetTraits = s_readTraits;
            amble_adapter_def calls;
            Native.amble_adapter_def_init(&calls, (nuint)sizeof(amble_adapter_def));
            calls.Context = host;
            calls.Prepare = s_prepare;
            calls.Find = s_find;
            calls.FindMoving = adapter is IOnDemandAdapter ? s_findMoving : IntPtr.Zero;
            calls.Read = s_read;
            calls.Build = s_build;
            calls.Push = s_push;
            calls.CreateStandIn = s_createStandIn;
            calls.PlaceStandIn = s_placeStandIn;
            calls.ReshapeStandIn = s_reshapeStandIn;
            calls.DestroyStandIn = s_destroyStandIn;
            return calls;
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_prepare_fn))]
        private static Result Prepare(void* context)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                host.Adapter.Prepare();
                return Result.Ok;
            }
            catch (Exception error)
            {
                Callback.Fail(error);
                return Failed;
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_find_fn))]
        private static void Find(void* context, ulong* standIn, Bounds* bounds, IntPtr finder)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                host.Adapter.Find(standIn == null ? null : *standIn, *bounds, new Finder(finder));
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_find_moving_fn))]
        private static void FindMoving(void* context, Bounds* boxes, uint count, IntPtr finder)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                ((IOnDemandAdapter)host.Adapter).FindMoving(
                    new ReadOnlySpan<Bounds>(boxes, (int)count), new Finder(finder));
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_read_fn))]
        private static void Read(void* context, ulong item, uint part, ObjectState* state)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                host.Adapter.Read(item, part, ref *state);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_host_traits_fn))]
        private static void ReadTraits(void* context, ulong item, HostTraits* traits)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                host.Adapter.ReadTraits(item, ref *traits);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_build_fn))]
        private static void Build(void* context, ulong item, uint part, IntPtr builder)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                host.Adapter.Build(item, part, new Builder(host.World, builder));
            }
            catch (Exception error)
            {
                Callback.Fail(error);
                host.HalfBuilt.Add(item);
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_push_fn))]
        private static void Push(void* context, ulong item, Impulse* impulse)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                host.Adapter.Push(item, in *impulse);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_create_stand_in_fn))]
        private static Result CreateStandIn(void* context, Pose* pose, double radius, double height, ulong* standIn)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                *standIn = host.Adapter.CreateStandIn(*pose, radius, height);
                return Result.Ok;
            }
            catch (Exception error)
            {
                Callback.Fail(error);
                return Failed;
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_place_stand_in_fn))]
        private static void PlaceStandIn(void* context, ulong standIn, Pose* pose, double radius, double height)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                host.Adapter.PlaceStandIn(standIn, *pose, radius, height);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_reshape_stand_in_fn))]
        private static ulong ReshapeStandIn(void* context, ulong standIn, CharacterShape shape)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                return host.Adapter.ReshapeStandIn(standIn, shape);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
                return standIn;
            }
        }

        [MonoPInvokeCallback(typeof(amble_adapter_def_destroy_stand_in_fn))]
        private static void DestroyStandIn(void* context, ulong standIn)
        {
            Host host = Callback.Target<Host>(context);
            using var callback = new Callback(host.World);
            try
            {
                host.Adapter.DestroyStandIn(standIn);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }
    }
}
