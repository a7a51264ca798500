using System;
using System.Linq;

namespace Amble.Tests
{
    internal sealed class SettingTests : Fixture
    {
        [Test]
        public static void SettingsAreReadAndWrittenByName()
        {
            var def = new CharacterDef();
            Expect.True(Setting.All.All(each => each.Get(def) == each.DefaultValue));
            Setting mass = Setting.All.Single(each => each.Name == "mass");
            Setting shape = Setting.All.Single(each => each.Name == "shape");
            Expect.Equal((mass.Unit, mass.DefaultValue, shape.Min, shape.Max), ("kg", Mass, 0, 2));
            mass.Set(def, 1.5);
            shape.Set(def, 2);
            Expect.Throws<ArgumentOutOfRangeException>(() => shape.Set(def, 1.5));
            Expect.Equal((def.Mass, def.Shape), (1.5, CharacterShape.Box));
        }

        [Test]
        public void APresetJumpsAsItsValuesSayAndReplacesAnother()
        {
            AddFloor(World);
            var def = new CharacterDef(Preset.Platformer) { Mass = 90 };
            var hero = new Character(World, def) { Command = new Command { Jump = true } };
            Run(Math.Sqrt(2 * 2 / (2.5 * Gravity)));
            Expect.Near(hero.Position.Y, 2 + Skin);
            def.Apply(Preset.Shooter);
            Expect.Refused(Result.ValueOutOfRange, "Preset", () => def.Apply((Preset)4));
            Expect.Equal((def.MaxJumps, def.FaceMode, def.Mass), (1u, FaceMode.Look, 90));
        }

        [Test]
        public void EachShapeStopsAsFarFromAWallAsItReaches()
        {
            AddFloor(World);
            AddWall(2);
            (CharacterDef Def, double Reach)[] shapes =
            {
                (new() { Shape = CharacterShape.Cylinder }, Radius),
                (new() { Shape = CharacterShape.Box, FaceMode = FaceMode.Neither, Facing = new Vec3(1, 0, 1) },
                    Radius * Math.Sqrt(2)),
                (new() { Length = 1.4, Facing = Vec3.UnitX }, 0.7),
            };
            foreach ((CharacterDef def, double reach) in shapes)
            {
                using var hero = new Character(World, def) { Command = Walk(4) };
                Run(1);
                Expect.Near(hero.Position.X, 2 - reach - Skin);
                Expect.Equal((hero.State.Shape, hero.GetOutlook(Dt).Shape), (def.Shape, def.Shape));
            }
        }

        [Test]
        public void AResizeInTheAirKeepsItsAnchor()
        {
            var hero = new Character(World, new CharacterDef { ResizeAnchor = ResizeAnchor.Head });
            Expect.True(hero.TryResize(Radius, 1));
            Expect.Near(hero.Position.Y, 1.8 - 1);
        }

        [Test]
        public void APlaneAndAGuardConfineIt()
        {
            _ = new Body(World, Shape.Box(World, new Vec3(4, 1, 4)), new Vec3(0, -0.5, 0));
            var hero = new Character(World, new CharacterDef { PlaneNormal = Vec3.UnitZ, GuardLedges = true });
            hero.Command = Walk(3, 3);
            Run(2);
            Expect.True(hero.IsGrounded);
            Expect.Near(hero.Position.X, 2, Radius);
            Expect.Near(hero.Position.Z, 0);
        }
    }
}
