using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Amble.Tests
{
    internal sealed class ErrorTests : Fixture
    {
        private static readonly Vec3 s_nan = new(double.NaN, 0, 0);

        [Test]
        public void ARefusalNamesItsErrorAndField()
        {
            Character hero = AddHeroOnFloor();
            ulong before = World.ComputeHash();
            AmbleException error = Expect.Throws<AmbleException>(
                () => _ = new Character(World, new CharacterDef { StepHeight = double.NaN }));
            Expect.Equal(
                (error.Result, error.Name, error.Field), (Result.NotFinite, "AMBLE_ERROR_NOT_FINITE", "StepHeight"));
            Expect.Equal(error.Message, "StepHeight: a number is NaN or infinite (AMBLE_ERROR_NOT_FINITE)");
            Expect.Refused(Result.NotFinite, "Move", () => hero.Command = new Command { Move = s_nan });
            Expect.Refused(Result.Limit, "Dt", () => World.Step(2));
            Expect.Refused(Result.NegativeSize, "Radius", () => Shape.Sphere(World, -1));
            Expect.Refused(Result.NotFinite, "Gravity", () => _ = new World(new WorldDef { Gravity = s_nan }));
            Expect.Refused(Result.ValueOutOfRange, "ThreadCount", () => _ = new WorkerPool(-1));
            Expect.Refused(Result.ValueOutOfRange, "Alpha", () => hero.GetDrawPose(2));
            // A query notes no field, and must not be given an earlier call's.
            Expect.Refused(Result.NotFinite, "", () => World.CastRay(s_nan, Vec3.UnitX, out _));
            Expect.Equal(World.ComputeHash(), before);
        }

        [Test]
        public void NullsAndStrangersAreRefused()
        {
            using var other = new World();
            var foreign = Shape.Sphere(other, 1);
            Shape.Sphere(World, 2);
            Expect.Throws<ArgumentException>(() => _ = new Body(World, foreign));
            Expect.Throws<ArgumentException>(() => Shape.Compound(World, (foreign, Pose.Identity)));
            Expect.Throws<ArgumentNullException>(() => _ = new Body(World, new BodyDef()));
            Expect.Throws<ArgumentNullException>(() => _ = new Character(null!));
            Expect.Throws<ArgumentNullException>(() => Shape.Source(World, null!));
            Expect.Throws<ArgumentNullException>(() => World.SetGravityField(null!));
        }

        [Test]
        public void AHooksExceptionComesOutOfAStepThatHasFinished()
        {
            var thrown = new GameException();
            bool fails = true;
            Character first = AddHeroOnFloor(new Script(_ => { if (fails) { throw thrown; } }));
            CharacterDef def = Instant(z: 5);
            // This hook runs after the failure, and its calls must not be the ones to throw it.
            def.Hooks = new Script(self => self.Command = Walk(self.Position.Z));
            var second = new Character(World, def);
            first.Command = Walk(3);
            Expect.Equal(Expect.Throws<GameException>(() => World.Step(0.5)), thrown);
            Expect.True(thrown.StackTrace.Contains(nameof(Script), StringComparison.Ordinal));
            Expect.Near(first.Position.X, 1.5);
            Expect.Near(second.Position.X, 2.5);
            fails = false;
            World.Step(Dt);
        }

        [Test]
        public void EveryKindOfCallbackMayThrow()
        {
            Action? fault = null;
            var raft = new Puck { Position = new Vec3(0, -0.5, 0), Mass = 1e6, OnImpulse = () => fault?.Invoke() };
            Body body = raft.AddTo(World, new Vec3(4, 1, 4));
            var hero = new Character(World, Instant());
            _ = new Body(World, Shape.Source(World, new Sheet { OnEmit = () => fault?.Invoke() }), new Vec3(100, 0, 0));
            Run(0.5);
            fault = () => throw new GameException();
            Expect.Throws<GameException>(() => World.Step(Dt));
            Expect.Throws<GameException>(() => HeightAt(100, 0));
            fault = null;
            Expect.Throws<GameException>(() => hero.DebugDraw((_, _, _) => throw new GameException()));

            BodyDef def = body.GetDef();
            def.Filter = (in FilterQuery _) => throw new GameException();
            body.SetDef(def);
            Expect.Throws<GameException>(() => World.Step(0.5));
            Expect.Near(hero.Position.Y, Skin);
            body.Dispose();
            World.SetGravityField((_, _) => throw new GameException());
            Expect.Throws<GameException>(() => World.Step(Dt));
        }

        [Test]
        public void AHookCatchesWhatItsOwnQueryLedTo()
        {
            var failing = new QueryDef { Filter = (in FilterQuery _) => throw new GameException() };
            int caught = 0;
            AddHeroOnFloor(new Script(self =>
            {
                Expect.Throws<GameException>(() => World.CastRay(Vec3.UnitY, new Vec3(0, -5, 0), out _, failing));
                caught++;
            }));
            World.Step(Dt);
            Expect.Equal(caught, 1);
        }

        [Test]
        public void ACreationThatThrowsLeavesNobody()
        {
            AddFloor(World);
            var def = new CharacterDef { Filter = (in FilterQuery _) => throw new GameException() };
            Expect.Throws<GameException>(() => _ = new Character(World, def));
            var all = new QueryDef { IncludeCharacters = true };
            Expect.Equal(World.FindOverlaps(new Capsule(Vec3.UnitY, Vec3.UnitY, 0.5), default, all), 0);
        }

        [Test]
        public static void APoolsThreadHandsItsExceptionToTheStep()
        {
            using var pool = new WorkerPool(2);
            using var world = new World(new WorldDef { Pool = pool });
            using var workerRan = new ManualResetEventSlim();
            int stepper = Environment.CurrentManagedThreadId;
            var hooks = new Script(_ =>
            {
                if (Environment.CurrentManagedThreadId != stepper)
                {
                    workerRan.Set();
                    throw new GameException();
                }
                Expect.True(workerRan.Wait(TimeSpan.FromSeconds(30)));
            });
            Character[] crowd = Enumerable.Range(0, 256)
                .Select(i => new Character(world, new CharacterDef { Position = new Vec3(i, 0, 0), Hooks = hooks }))
                .ToArray();
            Expect.Throws<GameException>(() => world.Step(Dt));
            Array.ForEach(crowd, character => character.Dispose());
            world.Step(Dt);
        }

        [Test]
        public void QueriesOnManyThreadsEachGetTheirOwn()
        {
            AddFloor(World);
            Parallel.For(0, 400, i =>
            {
                var mine = new GameException();
                var def = new QueryDef { Filter = (in FilterQuery _) => i % 2 == 0 ? true : throw mine };
                void Cast() => Expect.True(World.CastRay(Vec3.UnitY, new Vec3(0, -5, 0), out _, def));
                if (i % 2 == 0)
                {
                    Cast();
                }
                else
                {
                    Expect.Equal(Expect.Throws<GameException>(Cast), mine);
                }
            });
        }

        [Test]
        public void ACallbackCannotPullTheWorldAway()
        {
            Body floor = AddFloor(World);
            Action[] changes =
                { World.Dispose, floor.Dispose, () => World.Step(Dt), () => AddWall(3), () => floor.Move(Vec3.UnitX) };
            foreach (Action change in changes)
            {
                var meddling = new QueryDef { Filter = (in FilterQuery _) => { change(); return true; } };
                Expect.Refused(
                    Result.Busy, "World", () => World.CastRay(Vec3.UnitY, new Vec3(0, -5, 0), out _, meddling));
                using var hero = new Character(World, new CharacterDef { Hooks = new Script(_ => change()) });
                Expect.Refused(Result.Busy, "World", () => World.Step(Dt));
            }
            Expect.Near(HeightAt(0, 0), 0);
        }
    }
}
