using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>A simulated link, one way, for tests and demonstrations. Times are in seconds, on any clock.</summary>
    public sealed unsafe class NetLink : Attachment
    {
        /// <inheritdoc cref="Native.amble_net_link_create"/>
        public NetLink(World world, ulong seed = 0) : base(world)
        {
            IntPtr link;
            Attach(Native.amble_net_link_create(world.IdleHandle, seed, &link), link);
        }

        /// <inheritdoc cref="Native.amble_net_link_set_conditions"/>
        public void SetConditions(double delay, double jitter = 0, double loss = 0) =>
            AmbleException.Check(Native.amble_net_link_set_conditions(IdleHandle, delay, jitter, loss));

        /// <summary>Sending no bytes does nothing.</summary>
        public void Send(double now, ReadOnlySpan<byte> packet)
        {
            fixed (byte* data = &Bytes.FirstOf(packet))
            {
                AmbleException.Check(Native.amble_net_link_send(IdleHandle, now, data, (nuint)packet.Length));
            }
        }

        /// <summary>
        /// Returns the part of the buffer that holds the next packet, which is empty if none has arrived.
        /// </summary>
        public Span<byte> Receive(double now, Span<byte> buffer)
        {
            fixed (byte* data = &Bytes.FirstOf(buffer))
            {
                nuint size;
                AmbleException.Check(Native.amble_net_link_receive(IdleHandle, now, data, (nuint)buffer.Length, &size));
                return buffer[..(int)size];
            }
        }

        private protected override Result Destroy(IntPtr world) => Native.amble_net_link_destroy(Pointer);
    }
}
