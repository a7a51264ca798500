using System;
using System.Numerics;

namespace Amble.Tests
{
    internal sealed class GarbageTests : Fixture
    {
        [Test]
        public static void TheMeasureSeesGarbage() =>
            Expect.Throws<InvalidOperationException>(() => Expect.NoGarbage(() => GC.KeepAlive(new object())));

        [Test]
        public void ATickWithEveryKindOfCallMakesNone()
        {
            var raft = new Puck { Position = new Vec3(0, -0.5, 0), Mass = 1e9 };
            raft.AddTo(World, new Vec3(100, 1, 100));
            var sheet = Shape.Source(World, new Sheet { Height = 2.5 });
            var roof = new Body(World, new BodyDef { Shape = sheet, Filter = (in FilterQuery _) => true });
            World.SetGravityField((_, _) => new Vec3(0, -Gravity, 0));
            CharacterDef def = Instant();
            def.Hooks = new Script(self => self.AddForce(self.Facing));
            def.Filter = (in FilterQuery _) => true;
            Character hero = new(World, def), manual =
                new(World, new CharacterDef { Manual = true, Position = new Vec3(0, 0, 5) });
            var pilot = new Character(World, Instant(20));
            pilot.Declare(Tank.Layout);
            pilot.SetMode(World.AddMode(new Rocket()));
            var dash = new TimedMoveDef { Vector = Vec3.UnitZ, Duration = 1, Tag = 1 };
            var query = new QueryDef { Filter = (in FilterQuery asked) => asked.Body != roof };
            CharacterId[] ids = { hero };
            var (moves, matrices, saved) = (new Vector3[1], new Matrix4x4[1], new byte[4096]);
            LineDrawer ignore = (_, _, _) => { };
            int events = 0;
            Expect.NoGarbage(() =>
            {
                Span<Hit> hits = stackalloc Hit[4];
                hero.Command = new Command { Jump = hero.IsGrounded };
                World.SetMoves(ids, moves);
                pilot.SetFields(Tank.Layout, new Tank { Fuel = 1 });
                pilot.StartTimedMove(dash);
                raft.Mass++;
                roof.Move(roof.Position);
                sheet.Invalidate();
                World.Step(Dt);
                manual.Move(new Vec3(0.01, -0.01, 0), hits: hits);
                foreach (ref readonly WorldEvent each in World.GetEvents())
                {
                    events += World.Find(each.Character) == hero ? 1 : 0;
                }
                World.CastRay(hero.GetDrawPose().Position, -hero.Ground.Normal - Vec3.UnitY, out _, query);
                World.FindOverlaps(new Capsule(Vec3.Zero, Vec3.UnitY, 1), hits, query);
                World.GetDrawMatrices(ids, 0.5, matrices);
                hero.SetDef(hero.GetDef(def));
                hero.DebugDraw(ignore);
                World.TrySave(saved, out int size);
                World.Restore(saved.AsSpan(0, size));
            });
            Expect.True(events > 0);
        }
    }
}
