using System;
using Amble;

namespace Sample
{
    /// <summary>
    /// What both ends build: a floor, a ferry that sails along X above it, and a player on the ferry.
    /// </summary>
    internal sealed class Level : IDisposable
    {
        public const double Dt = 1.0 / 60, FerrySpeed = 1, DeckHeight = 3;
        public const uint Player = 1, HeroId = 1, FerryId = 1;

        public Level()
        {
            _ = new Body(World, Shape.Box(World, new Vec3(200, 1, 200)), new Vec3(0, -0.5, 0));
            Ferry = new Body(World, Shape.Box(World, new Vec3(8, 1, 8)), FerryAt(0));
            var wings = new OpenWings(World.AddMode(new Glide()));
            Hero = new Character(World, new CharacterDef { Position = new Vec3(0, DeckHeight, 0), Hooks = wings });
        }

        public World World { get; } = new();
        public Body Ferry { get; }
        public Character Hero { get; }

        public NetCharacterDef HeroOnTheNet =>
            new() { Id = HeroId, Character = Hero, Owner = Player, Mode = NetMode.Predict };

        /// <summary>Both ends put the ferry where its script has it in that tick, so it costs no bytes.</summary>
        public void Step(uint tick)
        {
            Ferry.Move(FerryAt(tick));
            World.Step(Dt);
        }

        public void Dispose() => World.Dispose();

        private static Vec3 FerryAt(uint tick) => new(FerrySpeed * tick * Dt, DeckHeight - 0.5, 0);
    }
}
