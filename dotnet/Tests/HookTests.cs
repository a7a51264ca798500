using System.Collections.Generic;
using System.Linq;

namespace Amble.Tests
{
    internal sealed class HookTests : Fixture
    {
        [Test]
        public void AllSevenRunInOrder()
        {
            var recorder = new Recorder();
            Character hero = AddHeroOnFloor(recorder);
            AddWall(0.4);
            World.Step(0.1);
            Expect.Equal(
                string.Join(" ", recorder.Calls),
                "BeforeUpdate OnGroundHit AfterGroundUpdate UpdateRotation UpdateVelocity OnCollide AfterUpdate");
            Expect.Near(recorder.GroundNormal, Vec3.UnitY);
            Expect.Near(recorder.WallNormal, -Vec3.UnitX);
            Expect.Near(hero.Facing, -Vec3.UnitZ);
        }

        [Test]
        public void OnlyTheUsedOnesRun()
        {
            var recorder = new Recorder { UsedHooks = Hook.AfterUpdate };
            Character hero = AddHeroOnFloor(recorder);
            hero.Command = Walk(0, 3);
            Run(1);
            Expect.Equal(recorder.Calls.Distinct().Single(), Hook.AfterUpdate);
            Expect.Near(hero.Position, new Vec3(0, Skin, 3));
        }

        [Test]
        public void ThoseLeftOutKeepTheWalker()
        {
            using var plainWorld = new World();
            AddFloor(plainWorld);
            Character plain = new(plainWorld, Instant()), hooked = AddHeroOnFloor(new Script(_ => { }));
            plain.Command = hooked.Command = new Command { Move = new Vec3(1, 0, 2), Jump = true };
            Run(plainWorld, 0.5);
            Run(0.5);
            Expect.Equal(hooked.ComputeHash(), plain.ComputeHash());
        }

        [Test]
        public void ANewDefTakesThemAway()
        {
            Character hero = AddHeroOnFloor(new Recorder());
            Run(1);
            CharacterDef def = hero.GetDef();
            def.Hooks = null;
            hero.SetDef(def);
            Run(1);
            Expect.Near(hero.Position.X, 2);
        }

        [Test]
        public static void APoolGivesTheSameBits()
        {
            static ulong HashWith(WorkerPool? pool)
            {
                using var world = new World(new WorldDef { Pool = pool });
                // Its threads last as long as the world.
                pool?.Dispose();
                AddFloor(world);
                for (int i = 0; i < 200; i++)
                {
                    CharacterDef def = Instant(i % 20 - 10, 0, i / 20 - 5);
                    def.Hooks = new Script(self => self.Command = new Command { Move = -self.Position.Normalized });
                    _ = new Character(world, def);
                }
                Run(world, 1);
                return world.ComputeHash();
            }

            var pool = new WorkerPool(3);
            Expect.Equal(pool.ThreadCount, 3);
            Expect.Equal(HashWith(pool), HashWith(null));
        }

        private sealed class Recorder : ICharacterHooks
        {
            public List<Hook> Calls { get; } = new();
            public Hook UsedHooks { get; set; } = Hook.All;
            public Vec3 GroundNormal { get; private set; }
            public Vec3 WallNormal { get; private set; }

            public void BeforeUpdate(Tick tick) => Calls.Add(Hook.BeforeUpdate);

            public void OnGroundHit(Tick tick, in Hit hit)
            {
                Calls.Add(Hook.OnGroundHit);
                GroundNormal = hit.Normal;
            }

            public void AfterGroundUpdate(Tick tick) => Calls.Add(Hook.AfterGroundUpdate);

            public void UpdateRotation(Tick tick)
            {
                Calls.Add(Hook.UpdateRotation);
                tick.Character.Facing = -Vec3.UnitZ;
            }

            public void UpdateVelocity(Tick tick)
            {
                Calls.Add(Hook.UpdateVelocity);
                tick.Character.Velocity = new Vec3(2, 0, 0);
            }

            public void OnCollide(Tick tick, in Hit hit)
            {
                Calls.Add(Hook.OnCollide);
                WallNormal = hit.Normal;
            }

            public void AfterUpdate(Tick tick) => Calls.Add(Hook.AfterUpdate);
        }
    }
}
