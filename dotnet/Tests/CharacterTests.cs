using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Amble.Tests
{
    internal sealed class CharacterTests : Fixture
    {
        [Test]
        public void WalksUntilAWallStopsIt()
        {
            Character hero = AddHeroOnFloor();
            Body wall = AddWall(6);
            hero.Command = Walk(4);
            Run(1);
            Expect.Near(hero.Position, new Vec3(4, Skin, 0));
            Expect.Near(hero.Velocity, new Vec3(4, 0, 0));
            Expect.Near(hero.Rotation * Vec3.UnitZ, Vec3.UnitX);
            Expect.Near(hero.GetDrawPose(0.5).Position.X, 4 - 2 * Dt);
            var met = new List<Body?>();
            for (int tick = 0; tick < 60; tick++)
            {
                World.Step(Dt);
                met.AddRange(World.GetEvents().ToArray().Select(each => World.Find(each.OtherBody)));
            }
            Expect.Equal(met.Single(), wall);
            Expect.Near(hero.Position.X, 6 - Radius - Skin);
            Expect.Equal(hero.State.Touched, Touched.Below | Touched.Side);
        }

        [Test]
        public void JumpsToItsHeightUnderAGravityField()
        {
            Character hero = AddHeroOnFloor();
            World.SetGravityField(
                (id, position) => new Vec3(0, World.Find(id) == hero && position.X == 0 ? -2.5 : -99, 0));
            hero.Command = new Command { Jump = true };
            World.Step(Dt);
            Expect.Equal(World.GetEvents()[0].Type, EventType.Jumped);
            Expect.Equal(World.Find(World.GetEvents()[0].Character), hero);
            // It rises for sqrt(2 * 1.25 / 2.5) seconds.
            Run(1 - Dt);
            Expect.Near(hero.Position.Y, 1.25 + Skin);
            Expect.True(!hero.IsGrounded);
        }

        [Test]
        public void TakesForcesAndItsOwnGravity()
        {
            var hero = new Character(World, new CharacterDef { AirAcceleration = 0, UpTurnRate = 0 });
            hero.SetGravity(new Vec3(0, 0, 2));
            hero.AddForce(new Vec3(2 * Mass, 0, 0), ForceMode.Impulse);
            Run(1);
            Expect.Near(hero.Position, new Vec3(2, 0, 1));
            hero.Teleport(Vec3.Zero);
            hero.Velocity = Vec3.Zero;
            // Level with the capsule's centre.
            hero.SetPointGravity(new Vec3(-100, 0.9, 0), 4);
            Run(1);
            Expect.Near(hero.Position, new Vec3(-2, 0, 0));
            hero.UseWorldGravity();
            World.SetPointGravity(new Vec3(-2, 1e6, 0), 3);
            World.Step(Dt);
            Expect.Near(hero.State.Gravity, new Vec3(0, 3, 0));
        }

        [Test]
        public void ChangesItsDefAndItsSize()
        {
            Character hero = AddHeroOnFloor();
            CharacterDef def = hero.GetDef();
            def.Mass = 90;
            hero.SetDef(def);
            Expect.Equal((hero.GetDef().Mass, hero.GetDef().GroundResponse), (90, 0));
            Expect.True(hero.TryResize(Radius, 1));
            _ = new Body(World, Shape.Box(World, new Vec3(4, 1, 4)), new Vec3(0, 1.7, 0));
            Expect.True(!hero.TryResize(Radius, 1.8));
            Expect.Equal(hero.State.Height, 1);
            hero.Facing = Vec3.UnitX;
            Expect.Near(hero.Facing, Vec3.UnitX);
        }

        [Test]
        public void MovesAndTicksByHand()
        {
            Body floor = AddFloor(World), wall = AddWall(2);
            CharacterDef def = Instant();
            def.Manual = true;
            var hero = new Character(World, def);
            Span<Hit> hits = stackalloc Hit[4];
            MoveReport report = hero.Move(new Vec3(5, 0, 0), MoveOptions.DryRun, hits);
            Expect.Near(report.Position.X, 2 - Radius - Skin);
            Expect.Equal((report.HitCount, hits[0].Body, report.GroundBody), (1u, wall.Id, floor.Id));
            Expect.Near(hero.Position.X, 0);
            hero.Move(new Vec3(-1, 0, 0));
            hero.Command = Walk(-2);
            hero.Tick(0.25);
            hero.BeginTick(0.25);
            hero.FinishTick();
            Expect.Near(hero.Position.X, -2);
        }

        [Test]
        public void FiltersLetItThrough()
        {
            AddFloor(World);
            Body first = AddWall(2), second = AddWall(4);
            AddWall(6);
            CharacterDef def = Instant();
            def.Filter = (in FilterQuery query) => query.Body != first;
            var hero = new Character(World, def);
            BodyDef gate = second.GetDef();
            gate.Filter = (in FilterQuery query) => query.Character != hero;
            second.SetDef(gate);
            hero.Command = Walk(4);
            Run(2);
            Expect.Near(hero.Position.X, 6 - Radius - Skin);
        }

        [Test]
        public void DrawsItsCapsule()
        {
            Character hero = AddHeroOnFloor();
            var heights = new List<double>();
            hero.DebugDraw((from, to, _) => heights.AddRange(new[] { from.Y, to.Y }), DebugParts.Capsule);
            Expect.Near(heights.Min(), Skin);
            Expect.Near(heights.Max(), 1.8 + Skin);
        }

        [Test]
        public void ManyAreSteeredAndReadAtOnce()
        {
            AddFloor(World);
            CharacterId[] ids =
                Enumerable.Range(0, 200).Select(i => new Character(World, Instant(z: i - 100)).Id).ToArray();
            World.SetMoves(ids, ids.Select((_, i) => new Vector3(1 + i % 3, 0, 0)).ToArray());
            Run(1);
            var states = new CharacterState[ids.Length];
            var matrices = new Matrix4x4[ids.Length];
            World.GetStates(ids, states);
            World.GetDrawMatrices(ids, 1, matrices);
            for (int i = 0; i < ids.Length; i++)
            {
                var foot = new Vec3(1 + i % 3, Skin, i - 100);
                Expect.Near(states[i].Position, foot);
                Expect.Near(Vector3.Transform(Vector3.UnitZ, matrices[i]), foot + Vec3.UnitX);
                World.Find(ids[i])!.Command = new Command { Jump = true };
            }
            World.Step(Dt);
            Expect.Equal(World.GetEvents().ToArray().Count(each => each.Type == EventType.Jumped), ids.Length);
            Expect.Throws<ArgumentException>(() => World.GetStates(ids, new CharacterState[199]));
        }

        [Test]
        public void SavesAndRestores()
        {
            Character hero = AddHeroOnFloor();
            hero.Command = Walk(3);
            byte[] ofWorld = World.Save(new byte[] { 1, 2, 3 }), ofHero = hero.Save();
            ulong heroHash = hero.ComputeHash();
            Run(1);
            ulong later = World.ComputeHash();
            World.Restore(ofWorld);
            Run(1);
            Expect.Equal(World.ComputeHash(), later);
            hero.Restore(ofHero);
            Expect.Equal(hero.ComputeHash(), heroHash);
            Expect.True(SavedState.GetExtra(ofWorld).SequenceEqual(new byte[] { 1, 2, 3 }));
            Expect.True(SavedState.GetExtra(ofHero).IsEmpty);
            Expect.True(!hero.TrySave(new byte[ofHero.Length - 1], out int size) && size == ofHero.Length);
            Expect.True(!World.TrySave(default, out _));
            Expect.Equal(Expect.Throws<AmbleException>(() => World.Restore(default)).Result, Result.CorruptData);
        }
    }
}
