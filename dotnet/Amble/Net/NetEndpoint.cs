using System;
using Amble.Interop;

namespace Amble
{
    /// <inheritdoc cref="amble_net_tick_fn"/>
    public delegate void NetTickHook(uint id, Character character, uint tick);

    /// <inheritdoc cref="amble_net_correction_fn"/>
    public delegate void NetCorrectionHook(uint id, NetReason reason, uint tick);

    /// <inheritdoc cref="amble_net_priority_fn"/>
    public delegate double NetPriority(uint client, uint id, double distance);

    /// <inheritdoc cref="amble_net_step_bodies_fn"/>
    public delegate void NetBodyStepper(uint tick, Span<NetBodyStep> bodies);

    public sealed partial class NetDef
    {
        /// <summary>Default null.</summary>
        public NetTickHook? BeforeTick { get; set; }

        /// <summary>Default null.</summary>
        public NetCorrectionHook? OnCorrection { get; set; }

        /// <summary>Default null. It needs a RelevanceRadius, and only the server calls it.</summary>
        public NetPriority? Priority { get; set; }

        /// <summary>Default null: a body that is pushed slides. Only the client calls it.</summary>
        public NetBodyStepper? StepBodies { get; set; }
    }

    /// <summary>How a server or client treats a character.</summary>
    public sealed partial class NetCharacterDef
    {
        /// <summary>Required. It is made manual: the server or client ticks it.</summary>
        public Character? Character { get; set; }
    }

    /// <summary>What a server and a client share. Neither opens a socket: they take and give bytes.</summary>
    public abstract unsafe class NetEndpoint : Attachment
    {
        /// <summary>Bytes. A buffer for a packet must be at least this long.</summary>
        public const int MaxPacket = Native.AMBLE_NET_MAX_PACKET;

        private static readonly IntPtr s_beforeTick = EntryPoint.Of<amble_net_tick_fn>(BeforeTick);
        private static readonly IntPtr s_onCorrection = EntryPoint.Of<amble_net_correction_fn>(OnCorrection);
        private static readonly IntPtr s_priority = EntryPoint.Of<amble_net_priority_fn>(Priority);
        private static readonly IntPtr s_stepBodies = EntryPoint.Of<amble_net_step_bodies_fn>(StepBodies);

        private NetTickHook? _beforeTick;
        private NetCorrectionHook? _onCorrection;
        private NetPriority? _priority;
        private NetBodyStepper? _stepBodies;

        private protected NetEndpoint(World world) : base(world) { }

        private protected amble_net_def Bind(NetDef? def)
        {
            def ??= new NetDef();
            (_beforeTick, _onCorrection, _priority) = (def.BeforeTick, def.OnCorrection, def.Priority);
            _stepBodies = def.StepBodies;
            amble_net_def raw = def.Raw;
            raw.Context = Context;
            raw.BeforeTick = _beforeTick == null ? IntPtr.Zero : s_beforeTick;
            raw.OnCorrection = _onCorrection == null ? IntPtr.Zero : s_onCorrection;
            raw.Priority = _priority == null ? IntPtr.Zero : s_priority;
            raw.StepBodies = _stepBodies == null ? IntPtr.Zero : s_stepBodies;
            return raw;
        }

        private protected amble_net_character_def Bind(NetCharacterDef def)
        {
            amble_net_character_def raw = (def ?? throw new ArgumentNullException(nameof(def))).Raw;
            raw.Character = Require(def.Character, World, "def.Character").Id;
            return raw;
        }

        /// <summary>Anyone can send a bad packet, so that is no exception and makes no garbage.</summary>
        private protected Result CheckReceipt(Result result)
        {
            bool isRefusal = result is Result.CorruptData or Result.NewerVersion or Result.OlderVersion
                or Result.PacketRejected or Result.DeclarationMismatch;
            World.Check(isRefusal ? Result.Ok : result);
            return result;
        }

        [MonoPInvokeCallback(typeof(amble_net_tick_fn))]
        private static void BeforeTick(void* context, uint id, CharacterId character, uint tick)
        {
            NetEndpoint endpoint = Callback.Target<NetEndpoint>(context);
            using var callback = new Callback(endpoint.World);
            try
            {
                endpoint._beforeTick!(id, endpoint.World.Find(character)!, tick);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_net_correction_fn))]
        private static void OnCorrection(void* context, uint id, NetReason reason, uint tick)
        {
            NetEndpoint endpoint = Callback.Target<NetEndpoint>(context);
            using var callback = new Callback(endpoint.World);
            try
            {
                endpoint._onCorrection!(id, reason, tick);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_net_priority_fn))]
        private static double Priority(void* context, uint client, uint id, double distance)
        {
            NetEndpoint endpoint = Callback.Target<NetEndpoint>(context);
            using var callback = new Callback(endpoint.World);
            try
            {
                return endpoint._priority!(client, id, distance);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
                // Hidden, since the game may be keeping this character from that client.
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(amble_net_step_bodies_fn))]
        private static void StepBodies(void* context, uint tick, NetBodyStep* bodies, uint count)
        {
            NetEndpoint endpoint = Callback.Target<NetEndpoint>(context);
            using var callback = new Callback(endpoint.World);
            try
            {
                endpoint._stepBodies!(tick, new Span<NetBodyStep>(bodies, (int)count));
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }
    }
}
