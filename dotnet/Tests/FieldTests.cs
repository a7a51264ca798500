using System;
using Amble.Interop;

namespace Amble.Tests
{
    internal sealed class FieldTests : Fixture
    {
        // In another order than the struct's.
        private static readonly Fields<Kit> s_kit = Fields.State<Kit>()
            .With("armed", (ref Kit kit) => ref kit.Armed, count: 2)
            .With("ammo", (ref Kit kit) => ref kit.Ammo, min: -1, max: 30, initial: 6)
            .With("anchor", (ref Kit kit) => ref kit.Anchor)
            .With("heat", (ref Kit kit) => ref kit.Heat)
            .With("hooked", (ref Kit kit) => ref kit.Hooked)
            .With("stamina", (ref Kit kit) => ref kit.Stamina)
            .With("coins", (ref Kit kit) => ref kit.Coins);

        [Test]
        public void EveryTypeIsSavedAndRestored()
        {
            Body floor = AddFloor(World);
            var hero = new Character(World);
            hero.Declare(s_kit);
            Expect.Equal(hero.GetFields(s_kit), new Kit { Ammo = 6 });
            Kit kit = Full(floor);
            hero.SetFields(s_kit, kit);
            byte[] saved = hero.Save();
            hero.SetFields(s_kit, default);
            hero.Restore(saved);
            Expect.Equal(hero.GetFields(s_kit), kit);
        }

        [Test]
        public unsafe void CSeesTheStructThatItWouldDeclare()
        {
            Body floor = AddFloor(World);
            var hero = new Character(World);
            hero.Declare(s_kit);
            hero.SetFields(s_kit, Full(floor));
            KitInC read;
            Expect.Equal(Native.amble_character_get_fields(World.Handle, hero, FieldSet.State, &read, (nuint)sizeof(KitInC)), Result.Ok);
            var expected = new KitInC { Armed = 0, Loaded = 1, Ammo = -1, Anchor = new Vec3(1, 2, 3), Heat = 0.1f, Hooked = floor, Stamina = 0.3, Coins = uint.MaxValue };
            Expect.Equal(read, expected);
        }

        [Test]
        public void APressActsInOneTick()
        {
            Fields<bool> dash =
                Fields.Input<bool>().With("dash", (ref bool pressed) => ref pressed, options: FieldOptions.Once);
            int presses = 0;
            Character hero = AddHeroOnFloor(new Script(self => presses += self.GetFields(dash) ? 1 : 0));
            hero.Declare(dash);
            hero.Declare(s_kit);
            hero.SetFields(dash, true);
            hero.SetFields(dash, false);
            Run(1);
            Expect.Equal(presses, 1);
        }

        [Test]
        public void BadValuesAndDescriptionsAreRefused()
        {
            var hero = new Character(World);
            Expect.Throws<ArgumentException>(() => hero.GetFields(s_kit));
            hero.Declare(s_kit);
            Expect.Refused(
                Result.NotFinite, "Stamina", () => hero.SetFields(s_kit, new Kit { Ammo = 1, Stamina = double.NaN }));
            Expect.Refused(Result.ValueOutOfRange, "Ammo", () => hero.SetFields(s_kit, new Kit { Ammo = -2 }));
            Fields<Kit> none = Fields.State<Kit>(), one = none.With("heat", (ref Kit kit) => ref kit.Heat);
            Expect.Refused(
                Result.Duplicate, "Name", () => hero.Declare(one.With("heat", (ref Kit kit) => ref kit.Ammo)));
            Expect.Equal(hero.GetFields(s_kit).Ammo, 6);

            var elsewhere = new int[1];
            Expect.Throws<ArgumentException>(() => none.With("stray", (ref Kit kit) => ref elsewhere[0]));
            Expect.Throws<ArgumentException>(() => none.With("long", (ref Kit kit) => ref kit.Ammo, count: 100));
            Expect.Throws<ArgumentException>(() => none.With("whole", (ref Kit kit) => ref kit));
            Expect.Throws<ArgumentException>(() => one.With("twin", (ref Kit kit) => ref kit.Heat));
        }

        private static Kit Full(Body body) =>
            new() { Loaded = true, Ammo = -1, Anchor = new Vec3(1, 2, 3), Heat = 0.1f, Hooked = body, Stamina = 0.3, Coins = uint.MaxValue };

        private struct Kit
        {
            public double Stamina;
            public bool Armed, Loaded;
            public float Heat;
            public Vec3 Anchor;
            public uint Coins;
            public int Ammo;
            public BodyId Hooked;
        }

        private struct KitInC
        {
            public uint Armed, Loaded;
            public int Ammo;
            public Vec3 Anchor;
            public float Heat;
            public BodyId Hooked;
            public double Stamina;
            public uint Coins;
        }
    }
}
