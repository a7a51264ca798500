using System;
using System.Numerics;
using Amble.Interop;

namespace Amble
{
    // Many characters in one call. If one is refused, nothing is changed or written.
    public sealed unsafe partial class World
    {
        /// <summary>Sets the Move of each one's command, in m/s. The rest of the command stays.</summary>
        public void SetMoves(ReadOnlySpan<CharacterId> characters, ReadOnlySpan<Vector3> moves)
        {
            uint count = CountOf(characters, moves.Length, nameof(moves));
            fixed (CharacterId* ids = characters)
            fixed (Vector3* first = moves)
            {
                Check(Native.amble_walker_set_moves(Handle, ids, count, (float*)first));
            }
        }

        public void GetStates(ReadOnlySpan<CharacterId> characters, Span<CharacterState> states)
        {
            uint count = CountOf(characters, states.Length, nameof(states));
            fixed (CharacterId* ids = characters)
            fixed (CharacterState* first = states)
            {
                AmbleException.Check(
                    Native.amble_character_get_states(Handle, ids, count, first, (nuint)sizeof(CharacterState)),
                    "Characters");
            }
        }

        /// <summary>Each one's pose to draw, alpha (0 to 1) of the way through the latest tick.</summary>
        public void GetDrawMatrices(ReadOnlySpan<CharacterId> characters, double alpha, Span<Matrix4x4> matrices)
        {
            uint count = CountOf(characters, matrices.Length, nameof(matrices));
            fixed (CharacterId* ids = characters)
            fixed (Matrix4x4* first = matrices)
            {
                Result result = Native.amble_character_get_draw_matrices(Handle, ids, count, alpha, (float*)first);
                AmbleException.Check(result, result == Result.StaleHandle ? "Characters" : "Alpha");
            }
        }

        private static uint CountOf(ReadOnlySpan<CharacterId> characters, int entries, string name) =>
            entries >= characters.Length
                ? (uint)characters.Length
                : throw new ArgumentException($"It has {entries} entries for {characters.Length} characters.", name);
    }
}
