using System;
using System.Text;

namespace Amble.Interop
{
    internal static class Bytes
    {
        private static readonly byte[] s_spare = new byte[1];

        /// <summary>An empty span pins as null, which C would take for a bug rather than for bad data.</summary>
        public static ref readonly byte FirstOf(ReadOnlySpan<byte> data) =>
            ref data.IsEmpty ? ref s_spare[0] : ref data[0];

        /// <summary>As C takes text.</summary>
        public static byte[] OfName(string name) =>
            name == null ? throw new ArgumentNullException(nameof(name))
            : name.Contains('\0') ? throw new ArgumentException("It holds a null character.", nameof(name))
            : Encoding.UTF8.GetBytes(name + '\0');
    }
}
