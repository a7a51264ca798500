using System;
using System.Linq;
using System.Threading;

namespace Amble.Tests
{
    internal sealed class LifetimeTests : Fixture
    {
        [Test]
        public void ADisposedObjectThrowsAndIsNotFound()
        {
            Character hero = AddHeroOnFloor();
            Body wall = AddWall(2);
            hero.Dispose();
            hero.Dispose();
            wall.Shape.Dispose();
            Expect.Near(HeightAt(2.5, 0), 4);
            Expect.Throws<ObjectDisposedException>(() => _ = new Body(World, wall.Shape));
            wall.SetDef(wall.GetDef());
            wall.Dispose();
            var heir = new Character(World);
            Expect.Equal(heir.Id.Index, hero.Id.Index);
            Expect.Equal((World.Find(hero.Id), World.Find(wall.Id), World.Find(heir.Id)), (null, null, heir));
            Expect.Throws<ObjectDisposedException>(() => _ = hero.Position);
            Expect.Throws<ObjectDisposedException>(() => wall.Move(Vec3.Zero, Quat.Identity));
        }

        [Test]
        public void AWorldTakesAllWithIt()
        {
            var engine = new ToyEngine();
            Character hero = AddHeroOnFloor();
            Body wall = AddWall(2);
            var host = new Host(World, engine);
            host.Add(hero);
            NetServer server = new(World);
            NetClient client = new(World);
            NetLink link = new(World);
            World.BeginStep(Dt);
            World.Dispose();
            Expect.Equal(engine.Colliders.Count, 0);
            Action[] uses =
            {
                () => World.Step(Dt), () => HeightAt(0, 0), () => World.Save(), () => AddWall(1), () =>
                    _ = new Character(World),
                () => hero.Command = default, () => _ = wall.Position, () => wall.Shape.Invalidate(), () =>
                    host.Step(Dt),
                server.Tick, client.Tick, () => _ = client.LatestTick, () => link.SetConditions(0),
            };
            Array.ForEach(uses, use => Expect.Throws<ObjectDisposedException>(use));
            Array.ForEach(
                new WorldObject[] { hero, wall, wall.Shape, host, server, client, link }, each => each.Dispose());
        }

        [Test]
        public static void ADisposedPoolServesNoNewWorld()
        {
            var pool = new WorkerPool(2);
            pool.Dispose();
            pool.Dispose();
            Expect.Throws<ObjectDisposedException>(() => _ = new World(new WorldDef { Pool = pool }));
        }

        [Test]
        public void CallbacksSurviveACollection()
        {
            Elsewhere(() =>
            {
                using var sheet = Shape.Source(World, new Sheet());
                using var compound = Shape.Compound(World, (sheet, Pose.Identity));
                _ = new Body(World, compound);
                CharacterDef def = Instant();
                def.Hooks = new Script(self => self.Command = Walk(2));
                return new Character(World, def);
            });
            Collect();
            Run(1);
            var all = new QueryDef { IncludeCharacters = true };
            Expect.True(World.CastRay(new Vec3(2, 5, 0), new Vec3(0, -10, 0), out Hit hit, all));
            Expect.Near(hit.Point.Y, 1.8 + Skin);
        }

        [Test]
        public void DisposingLetsGoOfTheGamesObjects()
        {
            WeakReference[] gone =
            {
                Elsewhere(() =>
                {
                    var sheet = new Sheet();
                    using var shape = Shape.Source(World, sheet);
                    using var body = new Body(World, shape);
                    return sheet;
                }),
                Elsewhere(() =>
                {
                    using var hero = new Character(World, new CharacterDef { Hooks = new Script(_ => { }) });
                    return hero.Hooks!;
                }),
                Elsewhere(() =>
                {
                    using Body body = new Puck().AddTo(World, new Vec3(1, 1, 1));
                    return body.Mover!;
                }),
                Elsewhere(() =>
                {
                    using var world = new World();
                    var engine = new ToyEngine();
                    engine.Add(new Collider { Size = new Vec3(1, 1, 1), Triangles = new[] { Vec3.Zero, Vec3.UnitX / 2, Vec3.UnitZ / 2 } });
                    new Host(world, engine).Add(
                        new Character(world, new CharacterDef { Hooks = new Script(_ => { }) }));
                    _ = new Body(world, Shape.Source(world, new Sheet()));
                    new Puck().AddTo(world, new Vec3(1, 1, 1));
                    _ = new NetServer(world);
                    world.AddMode(new Rocket());
                    return world;
                }),
            };
            Collect();
            Expect.Equal(string.Join(" ", gone.Select(each => each.Target).Where(each => each != null)), "");
        }

        /// <summary>On a thread of its own, since Mono keeps alive whatever a stack seems to point to.</summary>
        private static WeakReference Elsewhere(Func<object> create)
        {
            var reference = new WeakReference(null);
            var thread = new Thread(() => reference.Target = create());
            thread.Start();
            thread.Join();
            return reference;
        }

        private static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            GC.Collect();
        }
    }
}
