using System;

namespace Amble.Interop
{
    internal static class Bytes
    {
        private static readonly byte[] s_spare = new byte[1];

        /// <summary>An empty span pins as null, which C would take for a bug rather than for bad data.</summary>
        public static ref readonly byte FirstOf(ReadOnlySpan<byte> data) => ref data.IsEmpty ? ref s_spare[0] : ref data[0];
    }
}
