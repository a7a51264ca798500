using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Amble.Bench
{
    /// <summary>
    /// A thousand walkers on rolling ground among boxes, and ways to steer and read each in every tick.
    /// </summary>
    internal sealed class Loops : IDisposable
    {
        public const int Walkers = 1000;
        private const double Dt = 1.0 / 60;

        private readonly Character[] _walkers = new Character[Walkers];
        private readonly CharacterId[] _ids = new CharacterId[Walkers];
        private readonly Vector3[] _moves = new Vector3[Walkers];
        private readonly CharacterState[] _states = new CharacterState[Walkers];
        private readonly Random _random = new(1);

        public Loops(ICharacterHooks? hooks)
        {
            const int Side = 257;
            var heights = new float[Side * Side];
            for (int i = 0; i < heights.Length; i++)
            {
                heights[i] = 0.5f * MathF.Sin(0.3f * (i % Side)) * MathF.Cos(0.2f * (i / Side));
            }
            _ = new Body(World, Shape.HeightField(World, heights, Side), new Vec3(-128, 0, -128));
            var box = Shape.Box(World, new Vec3(2, 3, 2));
            for (int i = 0; i < 100; i++)
            {
                _ = new Body(World, box, new Vec3(i % 10 * 12 - 58, 0, i / 10 * 12 - 58));
            }
            for (int i = 0; i < Walkers; i++)
            {
                var place = new Vec3(i % 32 * 4 - 64, 1, i / 32 * 4 - 64);
                _ids[i] = _walkers[i] = new Character(World, new CharacterDef { Position = place, Hooks = hooks });
            }
        }

        public World World { get; } = new();

        public void Dispose() => World.Dispose();

        /// <summary>Each heads for a random place near the middle, at 4 m/s.</summary>
        public void ChooseMoves()
        {
            for (int i = 0; i < Walkers; i++)
            {
                Vec3 at = _walkers[i].Position, goal = new(_random.Next(-100, 100), at.Y, _random.Next(-100, 100));
                _moves[i] = (Vector3)(4 * (goal - at).Normalized);
            }
        }

        public unsafe double InC(int ticks)
        {
            fixed (CharacterId* ids = _ids)
            fixed (Vector3* moves = _moves)
            {
                return play_in_c(World.Handle, ids, Walkers, (float*)moves, (uint)ticks);
            }
        }

        public double OneByOne(int ticks)
        {
            double heights = 0;
            for (int tick = 0; tick < ticks; tick++)
            {
                for (int i = 0; i < Walkers; i++)
                {
                    _walkers[i].Command = new Command { Move = _moves[i] };
                }
                World.Step(Dt);
                foreach (Character walker in _walkers)
                {
                    heights += walker.Position.Y;
                }
            }
            return heights;
        }

        public double InBulk(int ticks)
        {
            double heights = 0;
            for (int tick = 0; tick < ticks; tick++)
            {
                World.SetMoves(_ids, _moves);
                World.Step(Dt);
                World.GetStates(_ids, _states);
                for (int i = 0; i < Walkers; i++)
                {
                    heights += _states[i].Position.Y;
                }
            }
            return heights;
        }

        [DllImport("libwalkers", CallingConvention = CallingConvention.Cdecl)]
        private static extern unsafe double play_in_c(
            IntPtr world, CharacterId* walkers, uint count, float* moves, uint ticks);
    }
}
