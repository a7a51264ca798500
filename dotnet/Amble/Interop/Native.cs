using System;
using System.Runtime.InteropServices;

namespace Amble.Interop
{
    /// <summary>Every function and constant of the C API, unchecked and under its own name.</summary>
    public static unsafe partial class Native
    {
        // The host's library finds the core only if that has been loaded before it.
        static Native() => amble_version();

        internal static string ReadText(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";
    }
}
