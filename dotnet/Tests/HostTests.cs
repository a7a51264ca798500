using System;
using System.Linq;

namespace Amble.Tests
{
    internal sealed class HostTests : Fixture
    {
        private readonly ToyEngine _engine = new();
        private readonly Collider _floor =
            new() { Position = new Vec3(0, -0.5, 0), Size = new Vec3(400, 1, 400), Material = 3 };
        private readonly ulong _floorHandle;
        private readonly Host _host;
        private readonly Character _hero;

        public HostTests()
        {
            _floorHandle = _engine.Add(_floor);
            _host = new Host(World, _engine);
            _hero = new Character(World, Instant());
            _host.Add(_hero);
        }

        [Test]
        public void ItWalksOnBoxesAndMeshes()
        {
            Vec3[] ramp =
                { new(-4, -1, -2), new(-4, -1, 2), new(4, 1, 2), new(-4, -1, -2), new(4, 1, 2), new(4, 1, -2) };
            ulong mesh =
                _engine.Add(new Collider { Position = new Vec3(6, 1, 0), Size = new Vec3(8, 2, 4), Triangles = ramp });
            Play(0.25);
            Expect.Equal((_host.FindObject(_hero.Ground.Body), _hero.Ground.Material), (_floorHandle, 3u));
            _hero.Command = Walk(4);
            Play(1.5);
            // The lower cap's centre is a radius and a skin from a slope of one in four.
            double cosine = 4 / Math.Sqrt(17);
            Expect.Near(_hero.Position.Y, (_hero.Position.X - 2) / 4 + (Radius + Skin) / cosine - Radius);
            Expect.True(_hero.Position.X > 5);
            Expect.Equal(_hero.Ground.Body, _host.FindBody(mesh));
            Expect.Equal(_host.Counters.ShapesBuilt, 2ul);
        }

        [Test]
        public void ItRidesAndItsStandInFollows()
        {
            _floor.Velocity = _hero.Velocity = new Vec3(0, 0, 2);
            Play(1);
            ulong standIn = _host.GetStandIn(_hero);
            Expect.Near(_engine.Colliders[standIn].Position, new Vec3(0, 0.9 + Skin, 2));
            Expect.Equal((_host.FindCharacter(standIn), _host.FindCharacter(_floorHandle)), (_hero, null));
            _host.Remove(_hero);
            Expect.True(!_engine.Colliders.Values.Any(each => each.IsStandIn));
        }

        [Test]
        public void ItRestoresAWorldWhoseMirrorsHaveChanged()
        {
            _engine.Add(new Collider { Position = new Vec3(0, 1, 3), Size = new Vec3(1, 2, 1) });
            Play(0.25);
            byte[] saved = World.Save();
            _hero.Command = Walk(20);
            Play(1);
            _host.Restore(saved);
            Play(0.25);
            Expect.Near(_hero.Position, new Vec3(0, Skin, 0));
            Expect.Equal(_host.FindObject(_hero.Ground.Body), _floorHandle);
        }

        [Test]
        public void ItPushesACrateAtWalkingSpeed()
        {
            var crate = new Collider { Position = new Vec3(2, 1, 0), Size = new Vec3(1, 2, 4), Mass = 10 };
            _engine.Add(crate);
            _hero.Command = Walk(2);
            Play(3);
            Expect.Near(crate.Velocity, new Vec3(2, 0, 0));
        }

        [Test]
        public void ItFollowsTheEnginesFiltersAndChanges()
        {
            _engine.Add(
                new Collider { Position = new Vec3(2, 1, 0), Size = new Vec3(1, 2, 4), PassesCharacters = true });
            var wall = new Collider { Position = new Vec3(6, 1, 0), Size = new Vec3(4, 2, 4) };
            _engine.Add(wall);
            _hero.Command = Walk(4);
            Play(2);
            Expect.Near(_hero.Position.X, 4 - Radius - Skin);
            wall.Size = new Vec3(2, 2, 4);
            Play(1);
            Expect.Near(_hero.Position.X, 5 - Radius - Skin);
        }

        [Test]
        public void EveryKindOfPieceIsBuilt()
        {
            Vec3[] wedge = { new(-1, 0, -1), new(1, 0, -1), new(0, 0, 1), new(0, 1.5, 0) };
            (Collider.Recipe Recipe, double Top)[] pieces =
            {
                (builder => builder.AddSphere(new Pose(Vec3.UnitY), 0.5), 1.5),
                (builder => builder.AddCapsule(Pose.Identity, 0.5, 3), 1.5),
                (builder => builder.AddCylinder(Pose.Identity, 0.75, 3, Axis.X), 0.75),
                (builder => builder.AddHull(Pose.Identity, wedge, margin: 0.25), 1.75),
                (builder => builder.AddConvex(Pose.Identity, way => wedge.OrderBy(point => Vec3.Dot(point, way)).Last()), 1.5),
                (builder => builder.AddHalfSpace(Pose.Identity, Vec3.UnitY, 0.25), 0.25),
            };
            for (int i = 0; i < pieces.Length; i++)
            {
                var place = new Vec3(20 + 10 * i, 0, 0);
                _engine.Add(new Collider { Position = place, Size = new Vec3(4, 4, 4), Custom = pieces[i].Recipe });
                _host.Include(new Bounds(place, place + Vec3.UnitY));
                Expect.Near(HeightAt(place.X, 0), pieces[i].Top);
            }
        }

        [Test]
        public void AShapeThatItCannotDescribeIsNamed()
        {
            ulong cloth = _engine.Add(
                new Collider { Size = new Vec3(1, 1, 1), Custom = builder => builder.Refuse("soft_cloth") });
            AmbleException error = Expect.Throws<AmbleException>(() => Play(Dt));
            Expect.Equal((error.Result, error.Field, error.HostObject), (Result.Unsupported, "soft_cloth", cloth));
            Expect.True(_hero.IsGrounded);
        }

        [Test]
        public void EveryMethodOfAnAdapterMayThrow()
        {
            _floor.Mass = 1e9;
            foreach (string method in new[] { "Prepare", "Find", "Read", "ReadTraits", "Build", "Push", "PlaceStandIn" })
            {
                _engine.Failing = null;
                Play(1);
                Expect.Near(_hero.Position, new Vec3(0, Skin, 0));
                _engine.Failing = method;
                if (method == "Build")
                {
                    _host.Forget(_floorHandle);
                }
                Expect.Throws<GameException>(() => Play(Dt));
            }
            _engine.Failing = "CreateStandIn";
            Expect.Throws<GameException>(() => _host.Add(new Character(World, Instant(5))));
            _engine.Failing = "DestroyStandIn";
            Expect.Throws<GameException>(World.Dispose);
            Expect.True(_host.IsDisposed && _hero.IsDisposed);
        }

        [Test]
        public static void AnOnDemandAdapterIsAskedByQueriesAndToldOfChanges()
        {
            using var world = new World();
            var engine = new OnDemandToyEngine();
            var host = new Host(world, engine, new HostDef { AnnouncesChanges = true });
            engine.Add(new Collider { Position = new Vec3(0, -0.5, 0), Size = new Vec3(40, 1, 40) });
            engine.Add(new Collider { Position = new Vec3(3.5, 1, 0), Size = new Vec3(1, 2, 1) });
            var hero = new Character(world, Instant());
            host.Add(hero);
            // At first it mirrors all that is within reach.
            for (int tick = 0; tick < 120; tick++)
            {
                host.Step(Dt);
            }
            engine.Failing = nameof(engine.Find);
            Expect.Throws<GameException>(() => world.CastRay(Vec3.UnitY, new Vec3(-5, 0, 0), out _));
            engine.Failing = null;
            host.Step(Dt);
            Expect.True(world.CastRay(Vec3.UnitY, new Vec3(5, 0, 0), out Hit hit));
            Expect.Near(hit.Distance, 3);

            engine.Add(new Collider { Position = new Vec3(-1.5, 1, 0), Size = new Vec3(1, 2, 40) });
            engine.Add(
                new Collider { Position = new Vec3(0, 1, -4), Size = new Vec3(1, 2, 1), Velocity = 2 * Vec3.UnitZ });
            host.Announce(new Bounds(new Vec3(-2, 0, -20), new Vec3(1, 2, 20)));
            for (int tick = 0; tick < 150; tick++)
            {
                hero.Command = Walk(tick < 30 ? -2 : tick < 45 ? 2 : 0);
                engine.Step(Dt);
                host.Step(Dt);
            }
            // Half a metre back from the new wall, and pushed ahead of the box that moves.
            Expect.Near(hero.Position, new Vec3(-1 + Radius + Skin + 0.5, Skin, 1.5 + Radius + Skin));
        }

        [Test]
        public void ATickMakesNoGarbage()
        {
            _floor.Mass = 1e9;
            _hero.Command = Walk(1);
            Expect.NoGarbage(() => Play(Dt));
        }

        private void Play(double seconds)
        {
            for (int tick = 0; tick < Math.Round(seconds / Dt); tick++)
            {
                _engine.Step(Dt);
                _host.Step(Dt);
            }
        }
    }
}
