using System;
using System.Linq;

namespace Amble.Tests
{
    internal sealed class ModeTests : Fixture
    {
        [Test]
        public void AGamesModeRunsAndRollsBack()
        {
            var rocket = new Rocket();
            Mode mode = World.AddMode(rocket);
            Character hero = AddHeroOnFloor();
            hero.Declare(Tank.Layout);
            hero.SetMode(mode);
            World.Step(0.25);
            WorldEvent change = World.GetEvents().ToArray().Single(each => each.Type == EventType.ModeChanged);
            Expect.Equal((change.PreviousMode, change.Mode, hero.Mode), (Mode.Walk, mode, mode));
            byte[] saved = World.Save();
            for (int run = 1; run <= 2; run++)
            {
                World.Restore(saved);
                Expect.Equal((hero.Mode, hero.GetFields(Tank.Layout).Fuel), (mode, 0.75));
                Run(0.75);
                Expect.Near(hero.Position.Y, 4 + Skin);
                World.Step(Dt);
                Expect.Equal((hero.Mode, rocket.Entered, rocket.Left), (Mode.Walk, 1, run));
            }
        }

        [Test]
        public void ModesAreKnownByName()
        {
            Mode mode = World.AddMode(new Rocket { Name = "fusée" });
            Expect.Equal(
                (World.FindMode("fusée"), World.FindMode("swim"), World.FindMode("skate")), (mode, Mode.Swim, null));
            Expect.Equal((World.GetModeName(mode), World.GetModeName(mode + 1)), ("fusée", null));
            Expect.Refused(Result.Duplicate, "Name", () => World.AddMode(new Rocket { Name = "fly" }));
            Expect.Refused(Result.UnknownMode, "Mode", () => new Character(World).SetMode(mode + 1));
            Expect.Throws<ArgumentException>(() => World.AddMode(new Rocket { Name = "fly\0ing" }));
        }

        [Test]
        public void AModesExceptionComesOutOfTheStep()
        {
            // A rocket needs a tank. The second reaches its mode through a hook.
            Mode mode = World.AddMode(new Rocket());
            foreach (ICharacterHooks? hooks in new[] { null, new Script(_ => { }) })
            {
                using var hero = new Character(World, new CharacterDef { Hooks = hooks });
                hero.SetMode(mode);
                Expect.Throws<ArgumentException>(() => World.Step(Dt));
            }
        }

        [Test]
        public void ItFloatsInWater()
        {
            var sea = Shape.Box(World, new Vec3(40, 20, 40));
            _ = new Body(World, new BodyDef { Shape = sea, Position = new Vec3(0, -10, 0), Volume = Volume.Water });
            var hero = new Character(World, new CharacterDef { Position = new Vec3(0, -3, 0), FloatDepth = 0.7 });
            Run(10);
            Expect.Equal(hero.Mode, Mode.Swim);
            Expect.Near(hero.Position.Y, -0.7 * 1.8);
        }

        [Test]
        public void ItFindsALedgeAndHoldsOnToABody()
        {
            Character hero = AddHeroOnFloor();
            var crate = new Body(World, new BodyDef { Shape = Shape.Box(World, new Vec3(2, 3, 2)), Position = new Vec3(1.5, 0, 0), Kind = BodyKind.Kinematic });
            Expect.True(!hero.FindLedge(Vec3.UnitX, reach: 1, maxHeight: 1, out _));
            Expect.True(hero.FindLedge(Vec3.UnitX, reach: 1, maxHeight: 2, out Ledge ledge));
            Expect.Near(ledge.Position.Y, 1.5 + Skin);
            Expect.Equal(ledge.Body, crate.Id);
            crate.SetVelocity(Vec3.UnitZ);
            World.Step(Dt);
            hero.HoldOn(crate);
            Expect.Near(hero.State.GroundVelocity, Vec3.UnitZ);
        }

        [Test]
        public void ATimedMoveCoversItsWayUnlessStopped()
        {
            Character hero = AddHeroOnFloor();
            var dash = new TimedMoveDef { Vector = new Vec3(6, 0, 0), Duration = 0.5, Tag = 3 };
            hero.StartTimedMove(dash);
            Run(1);
            Expect.Near(hero.Position.X, 6);
            hero.StartTimedMove(dash);
            Run(0.2);
            Expect.Near(hero.GetTimedMoveTimeLeft(3), 0.3);
            hero.StopTimedMove(3);
            Run(1);
            Expect.Near(hero.Position.X, 6 + 6 * 0.2 / 0.5);
            Expect.Refused(
                Result.NotFinite, "Duration", () => hero.StartTimedMove(new TimedMoveDef { Duration = double.NaN }));
        }

        [Test]
        public void ItIsLaunchedAndDropsThrough()
        {
            Character hero = AddHeroOnFloor();
            _ = new Body(World, new BodyDef { Shape = Shape.Box(World, new Vec3(4, 0.2, 4)), Position = new Vec3(0, 2.9, 0), OneWay = true });
            hero.Launch(new Vec3(0, Gravity, 0));
            Run(1);
            Expect.Near(hero.Position.Y, Gravity / 2 + Skin);
            Expect.Equal(hero.WalkerState.JumpsUsed, 1u);
            hero.WalkerState = new WalkerState { Control = 1, GraceTime = 0.05 };
            Expect.Equal(hero.WalkerState.JumpsUsed, 0u);
            Run(2);
            Expect.Near(hero.Position.Y, 3 + Skin);
            hero.DropThrough();
            Run(2);
            Expect.Near(hero.Position.Y, Skin);
            hero.Velocity = Vec3.UnitY;
            hero.ReportJump();
            World.Step(Dt);
            Expect.True(World.GetEvents().ToArray().Any(each => each.Type == EventType.Jumped));
            Expect.True(!hero.TryTeleport(new Vec3(9, -0.4, 0), 0.1) && hero.TryTeleport(new Vec3(9, -0.05, 0), 0.1));
        }

        [Test]
        public void ASavedGameIsMatchedByKeys()
        {
            Character Spawn(ulong key) =>
                new(World, new CharacterDef { Key = key, Position = new Vec3(5 * key, 0, 0) });

            var door = new Body(World, new BodyDef { Shape = Shape.Sphere(World, 1), Key = 1 });
            Character first = Spawn(1), second = Spawn(2);
            byte[] saved = World.Save();
            first.Dispose();
            second.Dispose();
            Character again = Spawn(2), stranger = Spawn(3);
            again.Teleport(new Vec3(50, 0, 0));
            Expect.Equal(Expect.Throws<AmbleException>(() => World.Restore(saved)).Result, Result.StateMismatch);
            Expect.Equal(string.Join(" ", World.FindDifferences(saved).Select(each => (each.Key, each.Missing))), "(1, True) (3, False)");
            World.RestoreMatching(saved);
            Expect.Equal((again.Position.X, stranger.Position.X), (10, 15));
            Expect.Equal((World.FindCharacter(2), World.FindCharacter(1), World.FindBody(1)), (again, null, door));
        }
    }
}
