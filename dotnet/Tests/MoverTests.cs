using System;

namespace Amble.Tests
{
    internal sealed class MoverTests : Fixture
    {
        private static readonly Vec3 s_deck = new(8, 1, 8);

        [Test]
        public void BodiesCarryRiders()
        {
            var shape = Shape.Box(World, s_deck);
            var byHand = new Body(World, shape, new Vec3(0, -0.5, 0));
            var turntable = new Body(
                World, new BodyDef { Shape = shape, Kind = BodyKind.Kinematic, Position = new Vec3(0, -0.5, 20) });
            Character lifted = new(World, Instant()), turned = new(World, Instant(2, 0, 20));
            turntable.SetVelocity(Vec3.Zero, new Vec3(0, Math.PI / 2, 0));
            for (int tick = 1; tick <= 60; tick++)
            {
                byHand.Move(new Vec3(0, tick * Dt - 0.5, 0));
                World.Step(Dt);
            }
            Expect.Near(lifted.Position.Y, 1 + Skin);
            Expect.Near(byHand.Motion.LinearVelocity, Vec3.UnitY);
            Expect.Near(turned.Position, new Vec3(0, Skin, 18));
            byHand.Teleport(new Vec3(50, 0, 0));
            World.Step(Dt);
            Expect.True(!lifted.IsGrounded && lifted.Position.X == 0);
        }

        [Test]
        public void AnObjectOfInfiniteMassIsAPlatform()
        {
            var raft = new Puck { Position = new Vec3(0, -0.5, 0), LinearVelocity = new Vec3(2, 0, 0) };
            Body body = raft.AddTo(World, s_deck);
            var hero = new Character(World, Instant());
            hero.Velocity = raft.LinearVelocity;
            Drift(raft, 1);
            Expect.Near(hero.Position, new Vec3(2, Skin, 0));
            Expect.Equal(World.Find(hero.Ground.Body)?.Mover, raft);
            Expect.Equal(body.GetDef().Kind, BodyKind.Static);
        }

        [Test]
        public void ItBearsItsRidersWeight()
        {
            var scales = new Puck { Position = new Vec3(0, -0.5, 0), Mass = 1e9 };
            scales.AddTo(World, s_deck);
            _ = new Character(World, Instant());
            Run(1);
            scales.ImpulseTaken = Vec3.Zero;
            Run(1);
            Expect.Near(scales.ImpulseTaken, new Vec3(0, -Mass * Gravity, 0), 0.01);
        }

        [Test]
        public void ACollisionSharesMomentumByItsPresentMass()
        {
            World.SetGravity(Vec3.Zero);
            var puck = new Puck { Position = new Vec3(-2, 1, 0), LinearVelocity = new Vec3(2, 0, 0) };
            puck.AddTo(World, new Vec3(1, 4, 4));
            var hero = new Character(World, new CharacterDef { AirAcceleration = 0 });
            puck.Mass = 3 * Mass;
            Drift(puck, 1);
            // A shove: they go on together.
            Expect.Near(puck.LinearVelocity, new Vec3(1.5, 0, 0));
            Expect.Near(hero.Velocity, new Vec3(1.5, 0, 0));
        }

        [Test]
        public void ThoseThatRemainAreStillRead()
        {
            Puck[] pucks = { new(), new(), new(), new() };
            Body[] bodies = Array.ConvertAll(pucks, puck => puck.AddTo(World, s_deck));
            bodies[0].Dispose();
            bodies[3].Dispose();
            Array.ForEach(pucks, puck => puck.Mass = 5);
            World.Step(Dt);
            Expect.Equal((bodies[1].GetDef().Mass, bodies[2].GetDef().Mass), (5, 5));
        }

        [Test]
        public void ItsCentreAndInertiaReachTheBody()
        {
            var body = new Body(World, new BodyDef { Shape = Shape.Box(World, s_deck), Mover = new Hinge() });
            BodyDef def = body.GetDef();
            Expect.Equal((def.Kind, def.Mass, def.CenterOfMass), (BodyKind.Dynamic, 0, Vec3.UnitX));
            Expect.Equal((def.InverseInertia.Y, def.InverseInertia.Z), (Vec3.Zero, new Vec3(0, 0, 0.5)));
            World.Step(Dt);
            Expect.Equal(body.Motion.AngularVelocity, Vec3.UnitZ);
            Expect.Near(body.Rotation * Vec3.UnitX, Vec3.UnitY);
        }

        private void Drift(Puck puck, double seconds)
        {
            for (int tick = 0; tick < 60 * seconds; tick++)
            {
                puck.Advance(Dt);
                World.Step(Dt);
            }
        }

        private sealed class Hinge : IMover
        {
            public double Mass => 0;
            public Vec3 CenterOfMass => Vec3.UnitX;
            public Matrix3 InverseInertia => Matrix3.Diagonal(new Vec3(0, 0, 0.5));
            public Vec3 Position => Vec3.Zero;
            public Quat Rotation => Quat.FromAxisAngle(Vec3.UnitZ, 90);
            public Vec3 AngularVelocity => Vec3.UnitZ;

            public void TakeImpulse(in Impulse impulse) { }
        }
    }
}
