using System;
using System.Runtime.InteropServices;
using Amble.Interop;

namespace Amble
{
    /// <summary>Each tick: Receive each packet, step the world, Tick, and Write for each client.</summary>
    public sealed unsafe class NetServer : NetEndpoint
    {
        public NetServer(World world, NetDef? def = null) : base(world)
        {
            IntPtr idle = world.IdleHandle, server;
            amble_net_def raw = Bind(def);
            Attach(Native.amble_net_server_create(idle, &raw, &server), server);
        }

        /// <inheritdoc cref="Native.amble_net_server_get_tick"/>
        public uint LatestTick => Native.amble_net_server_get_tick(Handle);

        /// <inheritdoc cref="Native.amble_net_server_add_client"/>
        public void AddClient(uint client) => World.Check(Native.amble_net_server_add_client(IdleHandle, client));

        public void RemoveClient(uint client) => World.Check(Native.amble_net_server_remove_client(IdleHandle, client));

        /// <summary>Remove a character or body here before disposing it.</summary>
        public void AddCharacter(NetCharacterDef def)
        {
            IntPtr server = IdleHandle;
            amble_net_character_def raw = Bind(def);
            World.Check(Native.amble_net_server_add_character(server, &raw));
        }

        public void RemoveCharacter(uint id) => World.Check(Native.amble_net_server_remove_character(IdleHandle, id));

        public void AddBody(uint id, Body body, NetBodyMode mode) =>
            World.Check(Native.amble_net_server_add_body(IdleHandle, id, Require(body, World, nameof(body)).Id, mode));

        public void RemoveBody(uint id) => World.Check(Native.amble_net_server_remove_body(IdleHandle, id));

        /// <inheritdoc cref="Native.amble_net_server_add_body_alias"/>
        public void AddBodyAlias(uint id, BodyId alias) =>
            World.Check(Native.amble_net_server_add_body_alias(IdleHandle, id, alias));

        /// <inheritdoc cref="Native.amble_net_server_set_authority"/>
        public void SetAuthority(uint id, uint owner, NetMode mode) =>
            World.Check(Native.amble_net_server_set_authority(IdleHandle, id, owner, mode));

        /// <inheritdoc cref="Native.amble_net_server_set_viewpoint"/>
        public void SetViewpoint(uint client, Vec3 position) =>
            World.Check(Native.amble_net_server_set_viewpoint(IdleHandle, client, position));

        /// <inheritdoc cref="Native.amble_net_server_push"/>
        public void Push(uint id, Vec3 velocityChange) =>
            World.Check(Native.amble_net_server_push(IdleHandle, id, velocityChange));

        public void Teleport(uint id, Vec3 position) =>
            World.Check(Native.amble_net_server_teleport(IdleHandle, id, position));

        /// <summary>Returns Ok, or why the packet was refused. That is counted and changes nothing else.</summary>
        public Result Receive(uint client, ReadOnlySpan<byte> packet)
        {
            fixed (byte* data = &Bytes.FirstOf(packet))
            {
                return CheckReceipt(Native.amble_net_server_receive(IdleHandle, client, data, (nuint)packet.Length));
            }
        }

        /// <inheritdoc cref="Native.amble_net_server_tick"/>
        public void Tick()
        {
            IntPtr server = Handle;
            World.EnterStep();
            World.Check(World.LeaveStep(Native.amble_net_server_tick(server)));
        }

        /// <summary>Returns the part of the buffer to send, which is empty if no packet is due.</summary>
        public Span<byte> Write(uint client, Span<byte> buffer)
        {
            fixed (byte* data = &Bytes.FirstOf(buffer))
            {
                nuint size;
                World.Check(Native.amble_net_server_write(IdleHandle, client, data, (nuint)buffer.Length, &size));
                return buffer[..(int)size];
            }
        }

        /// <summary>
        /// Writes every client's packet, on the world's threads. Client n's starts at (n - 1) * MaxPacket, and
        /// its size is sizes[n - 1]. Both need room for MaxClients.
        /// </summary>
        public void WriteAll(Span<byte> packets, Span<uint> sizes)
        {
            fixed (byte* data = &Bytes.FirstOf(packets))
            fixed (byte* counts = &Bytes.FirstOf(MemoryMarshal.AsBytes(sizes)))
            {
                IntPtr server = Handle;
                World.EnterStep();
                World.Check(World.LeaveStep(Native.amble_net_server_write_all(
                    server, data, (nuint)packets.Length, (uint*)counts, (uint)sizes.Length)));
            }
        }

        public NetStats GetStats(uint client)
        {
            NetStats stats;
            AmbleException.Check(
                Native.amble_net_server_get_stats(Handle, client, &stats, (nuint)sizeof(NetStats)), "Client");
            return stats;
        }

        /// <inheritdoc cref="Native.amble_net_server_cast_ray"/>
        public bool CastRay(
            uint client, NetMoment moment, Vec3 origin, Vec3 travel, out NetHit hit, ulong mask = ulong.MaxValue)
        {
            NetHit first;
            World.Check(Native.amble_net_server_cast_ray(
                Handle, client, &moment, (nuint)sizeof(NetMoment), origin, travel, mask,
                &first, (nuint)sizeof(NetHit)));
            hit = first;
            return first.Id != 0;
        }

        /// <summary>For a hand-over: returns the part of the buffer that holds its state and waiting input.</summary>
        public Span<byte> ExportCharacter(uint id, Span<byte> buffer)
        {
            fixed (byte* data = &Bytes.FirstOf(buffer))
            {
                nuint size;
                World.Check(
                    Native.amble_net_server_export_character(IdleHandle, id, data, (nuint)buffer.Length, &size));
                return buffer[..(int)size];
            }
        }

        /// <summary>Gives what another server exported to a character that has just been added.</summary>
        public void ImportCharacter(uint id, ReadOnlySpan<byte> exported)
        {
            fixed (byte* data = &Bytes.FirstOf(exported))
            {
                World.Check(Native.amble_net_server_import_character(IdleHandle, id, data, (nuint)exported.Length));
            }
        }

        private protected override Result Destroy(IntPtr world) => Native.amble_net_server_destroy(Pointer);
    }
}
