using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>
    /// Each frame: Receive each packet and Advance; for each tick that is due, SetCommand, step the
    /// world, Tick and Write; then draw the views.
    /// </summary>
    public sealed unsafe class NetClient : NetEndpoint
    {
        public NetClient(World world, NetDef? def = null) : base(world)
        {
            IntPtr idle = world.IdleHandle, client;
            amble_net_def raw = Bind(def);
            Attach(Native.amble_net_client_create(idle, &raw, &client), client);
        }

        /// <inheritdoc cref="Native.amble_net_client_get_tick"/>
        public uint LatestTick => Native.amble_net_client_get_tick(Handle);

        public NetStats Stats
        {
            get
            {
                NetStats stats;
                AmbleException.Check(Native.amble_net_client_get_stats(Handle, &stats, (nuint)sizeof(NetStats)));
                return stats;
            }
        }

        /// <inheritdoc cref="NetServer.AddCharacter"/>
        public void AddCharacter(NetCharacterDef def)
        {
            IntPtr client = IdleHandle;
            amble_net_character_def raw = Bind(def);
            World.Check(Native.amble_net_client_add_character(client, &raw));
        }

        public void RemoveCharacter(uint id) => World.Check(Native.amble_net_client_remove_character(IdleHandle, id));

        public void AddBody(uint id, Body body, NetBodyMode mode) =>
            World.Check(Native.amble_net_client_add_body(IdleHandle, id, Require(body, World, nameof(body)).Id, mode));

        public void RemoveBody(uint id) => World.Check(Native.amble_net_client_remove_body(IdleHandle, id));

        /// <inheritdoc cref="NetServer.Receive"/>
        public Result Receive(ReadOnlySpan<byte> packet)
        {
            fixed (byte* data = &Bytes.FirstOf(packet))
            {
                return CheckReceipt(Native.amble_net_client_receive(IdleHandle, data, (nuint)packet.Length));
            }
        }

        /// <inheritdoc cref="NetServer.Write"/>
        public Span<byte> Write(Span<byte> buffer)
        {
            fixed (byte* data = &Bytes.FirstOf(buffer))
            {
                nuint size;
                World.Check(Native.amble_net_client_write(IdleHandle, data, (nuint)buffer.Length, &size));
                return buffer[..(int)size];
            }
        }

        /// <summary>
        /// Tells the clock that some seconds have passed. Returns how many ticks to run now, and gives how
        /// far (0 to 1) the frame lies into the one after. No tick is due before the first snapshot.
        /// </summary>
        public int Advance(double elapsed, out double alpha)
        {
            uint ticksDue;
            double share;
            World.Check(Native.amble_net_client_advance(IdleHandle, elapsed, &ticksDue, &share));
            alpha = share;
            return (int)ticksDue;
        }

        /// <summary>Steers a character, as long as it is this client's.</summary>
        public void SetCommand(uint id, Command command) =>
            World.Check(Native.amble_net_client_set_command(IdleHandle, id, &command, (nuint)sizeof(Command)));

        /// <inheritdoc cref="Native.amble_net_client_tick"/>
        public void Tick()
        {
            IntPtr client = Handle;
            World.EnterStep();
            World.Check(World.LeaveStep(Native.amble_net_client_tick(client)));
        }

        /// <inheritdoc cref="Native.amble_net_client_change_server"/>
        public void ChangeServer() => World.Check(Native.amble_net_client_change_server(IdleHandle));

        /// <inheritdoc cref="Native.amble_net_client_next_change"/>
        public bool TryTakeChange(out NetChange change)
        {
            NetChange next;
            World.Check(Native.amble_net_client_next_change(IdleHandle, &next, (nuint)sizeof(NetChange)));
            change = next;
            return next.Id != 0;
        }

        /// <inheritdoc cref="Native.amble_net_client_next_event"/>
        public bool TryTakeEvent(out NetEvent happened)
        {
            NetEvent next;
            World.Check(Native.amble_net_client_next_event(IdleHandle, &next, (nuint)sizeof(NetEvent)));
            happened = next;
            return next.Id != 0;
        }

        /// <inheritdoc cref="Native.amble_net_client_get_view"/>
        public NetView GetView(uint id, double alpha = 1)
        {
            NetView view;
            AmbleException.Check(Native.amble_net_client_get_view(Handle, id, alpha, &view, (nuint)sizeof(NetView)));
            return view;
        }

        /// <inheritdoc cref="Native.amble_net_client_get_body_view"/>
        public Pose GetBodyView(uint id, double alpha = 1)
        {
            Pose pose;
            AmbleException.Check(Native.amble_net_client_get_body_view(Handle, id, alpha, &pose));
            return pose;
        }

        /// <inheritdoc cref="Native.amble_net_client_get_moment"/>
        public NetMoment GetMoment(double alpha = 1)
        {
            NetMoment moment;
            AmbleException.Check(
                Native.amble_net_client_get_moment(Handle, alpha, &moment, (nuint)sizeof(NetMoment)), "Alpha");
            return moment;
        }

        /// <inheritdoc cref="Native.amble_net_client_aim_ray"/>
        public NetMoment AimRay(Vec3 origin, Vec3 travel, double alpha = 1, ulong mask = ulong.MaxValue)
        {
            NetMoment moment;
            World.Check(Native.amble_net_client_aim_ray(
                Handle, alpha, origin, travel, mask, &moment, (nuint)sizeof(NetMoment)));
            return moment;
        }

        private protected override Result Destroy(IntPtr world) => Native.amble_net_client_destroy(Pointer);
    }
}
