using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>The bytes of a saved state are the same in every language and on every platform.</summary>
    public static unsafe class SavedState
    {
        /// <summary>The game's own bytes inside a saved state of a world or a character.</summary>
        public static ReadOnlySpan<byte> GetExtra(ReadOnlySpan<byte> state)
        {
            fixed (byte* data = &Bytes.FirstOf(state))
            {
                void* extra;
                nuint size;
                AmbleException.Check(Native.amble_state_get_extra(data, (nuint)state.Length, &extra, &size), "State");
                return size == 0 ? default : state.Slice((int)((byte*)extra - data), (int)size);
            }
        }

        internal static bool Fits(Result result, nuint needed, int capacity, out int size)
        {
            AmbleException.Check(result == Result.BufferTooSmall ? Result.Ok : result);
            size = checked((int)needed);
            return size <= capacity;
        }
    }

    public sealed unsafe partial class World
    {
        /// <summary>
        /// Gravity, every character, every body that moves or has a key, and extra bytes of the game's own.
        /// </summary>
        public byte[] Save(ReadOnlySpan<byte> extra = default)
        {
            TrySave(default, out int size, extra);
            var state = new byte[size];
            TrySave(state, out _, extra);
            return state;
        }

        /// <summary>Saves without garbage. Gives the size that it needs, whether or not that fits.</summary>
        public bool TrySave(Span<byte> destination, out int size, ReadOnlySpan<byte> extra = default)
        {
            fixed (byte* buffer = destination, own = extra)
            {
                nuint needed = 0;
                Result result = Native.amble_world_save(
                    Handle, own, (nuint)extra.Length, buffer, (nuint)destination.Length, &needed);
                return SavedState.Fits(result, needed, destination.Length, out size);
            }
        }

        /// <summary>
        /// Needs the same characters and saved bodies: with the same keys, or else created in the same order.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> state)
        {
            fixed (byte* data = &Bytes.FirstOf(state))
            {
                Check(Native.amble_world_restore(IdleHandle, data, (nuint)state.Length));
            }
        }

        /// <inheritdoc cref="Native.amble_world_restore_matching"/>
        public void RestoreMatching(ReadOnlySpan<byte> state)
        {
            fixed (byte* data = &Bytes.FirstOf(state))
            {
                Check(Native.amble_world_restore_matching(IdleHandle, data, (nuint)state.Length));
            }
        }

        /// <summary>What keeps Restore from working: missing objects, then extra ones.</summary>
        public Difference[] FindDifferences(ReadOnlySpan<byte> state)
        {
            var differences = new Difference[FindDifferences(state, default)];
            FindDifferences(state, differences);
            return differences;
        }

        /// <summary>Writes as many as fit, and returns how many there are in all.</summary>
        public int FindDifferences(ReadOnlySpan<byte> state, Span<Difference> differences)
        {
            fixed (byte* data = &Bytes.FirstOf(state))
            fixed (Difference* first = differences)
            {
                uint count;
                AmbleException.Check(Native.amble_world_find_differences(
                    Handle, data, (nuint)state.Length,
                    first, (nuint)sizeof(Difference), (uint)differences.Length, &count));
                return (int)count;
            }
        }

        /// <inheritdoc cref="Native.amble_character_hash"/>
        public ulong ComputeHash()
        {
            ulong hash;
            AmbleException.Check(Native.amble_world_hash(Handle, &hash));
            return hash;
        }
    }

    public sealed unsafe partial class Character
    {
        /// <summary>All that changes from tick to tick, and extra bytes of the game's own.</summary>
        public byte[] Save(ReadOnlySpan<byte> extra = default)
        {
            TrySave(default, out int size, extra);
            var state = new byte[size];
            TrySave(state, out _, extra);
            return state;
        }

        /// <inheritdoc cref="World.TrySave"/>
        public bool TrySave(Span<byte> destination, out int size, ReadOnlySpan<byte> extra = default)
        {
            fixed (byte* buffer = destination, own = extra)
            {
                nuint needed = 0;
                Result result = Native.amble_character_save(
                    WorldHandle, Id, own, (nuint)extra.Length, buffer, (nuint)destination.Length, &needed);
                return SavedState.Fits(result, needed, destination.Length, out size);
            }
        }

        /// <summary>Takes the saved state of any character.</summary>
        public void Restore(ReadOnlySpan<byte> state)
        {
            fixed (byte* data = &Bytes.FirstOf(state))
            {
                World.Check(Native.amble_character_restore(IdleWorldHandle, Id, data, (nuint)state.Length));
            }
        }

        /// <inheritdoc cref="Native.amble_character_hash"/>
        public ulong ComputeHash()
        {
            ulong hash;
            AmbleException.Check(Native.amble_character_hash(WorldHandle, Id, &hash));
            return hash;
        }
    }
}
