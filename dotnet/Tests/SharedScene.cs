using System;
using System.IO;
using System.Numerics;

namespace Amble.Tests
{
    /// <summary>The scene of native/scene.c, call for call.</summary>
    internal static class SharedScene
    {
        private const int Walkers = 12, SavedTick = 150, LastTick = 300;

        public static void Run(string command, string path)
        {
            using var world = new World();
            (Body lift, Character[] walkers) = Build(world);
            if (command == "save")
            {
                Play(world, lift, walkers, 0, SavedTick);
                File.WriteAllBytes(path, world.Save());
            }
            else
            {
                world.Restore(File.ReadAllBytes(path));
            }
            Play(world, lift, walkers, SavedTick, LastTick);
            Console.WriteLine($"{world.ComputeHash():x16}");
        }

        private static (Body, Character[]) Build(World world)
        {
            Vector3[] hill = { new(-30, 0, -30), new(-30, 0, 30), new(30, 6, 30), new(-30, 0, -30), new(30, 6, 30), new(30, 3, -30) };
            _ = new Body(world, Shape.Mesh(world, hill), new Vec3(0, -4, 0));
            var deck = Shape.Box(world, new Vec3(6, 0.5, 6));
            var lift = new Body(world, deck, new Vec3(-4, 0, 0));
            _ = new Body(world, new BodyDef
            {
                Shape = deck,
                Kind = BodyKind.Kinematic,
                Position = new Vec3(4, 0, 0),
                Rotation = Quat.FromAxisAngle(Vec3.UnitX, 10),
                AngularVelocity = Vec3.UnitY,
            });
            var walkers = new Character[Walkers];
            for (int i = 0; i < Walkers; i++)
            {
                walkers[i] = new Character(world, new CharacterDef
                {
                    Position = new Vec3(i - 6, 1, i % 3 - 1),
                    Mass = 50 + 5 * i,
                    Hooks = i % 2 == 1 ? new Tether() : null,
                });
            }
            world.AddMode(new Rocket());
            walkers[0].Declare(Tank.Layout);
            return (lift, walkers);
        }

        private static void Play(World world, Body lift, Character[] walkers, int from, int to)
        {
            for (int tick = from; tick < to; tick++)
            {
                lift.Move(new Vec3(-4, tick / 256.0, 0));
                for (int i = 0; i < Walkers; i++)
                {
                    int turn = tick / 40 + i;
                    walkers[i].Command =
                        new Command { Move = new Vec3(turn % 5 - 2, 0, turn % 3 - 1), Jump = (tick + 7 * i) % 90 == 0 };
                }
                if (tick == SavedTick - 20)
                {
                    walkers[0].SetMode(world.FindMode("rocket")!.Value);
                    walkers[2].StartTimedMove(new TimedMoveDef { Vector = new Vec3(0, 0, 5), Duration = 1 });
                }
                world.Step(1.0 / 60);
            }
        }

        private sealed class Tether : ICharacterHooks
        {
            public void UpdateVelocity(Tick tick)
            {
                tick.RunWalkerVelocity();
                tick.Character.AddForce(tick.Character.Position * -0.3, ForceMode.Acceleration);
            }
        }
    }
}
