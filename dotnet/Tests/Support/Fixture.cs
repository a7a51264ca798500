using System;

namespace Amble.Tests
{
    /// <summary>A world for one test.</summary>
    internal abstract class Fixture : IDisposable
    {
        public const double Dt = 1.0 / 60, Skin = 0.005, Radius = 0.3, Mass = 70, Gravity = 9.81;

        protected World World { get; } = new();

        public void Dispose() => World.Dispose();

        /// <summary>A walker that reaches its wanted velocity at once.</summary>
        public static CharacterDef Instant(double x = 0, double y = 0, double z = 0) =>
            new() { Position = new Vec3(x, y + Skin, z), GroundResponse = 0, FaceTurnRate = 0 };

        /// <summary>Its top is at y = 0.</summary>
        public static Body AddFloor(World world) =>
            new(world, Shape.Box(world, new Vec3(400, 1, 400)), new Vec3(0, -0.5, 0));

        public static void Run(World world, double seconds)
        {
            for (int tick = 0; tick < Math.Round(seconds / Dt); tick++)
            {
                world.Step(Dt);
            }
        }

        public static Command Walk(double x, double z = 0) => new() { Move = new Vec3(x, 0, z) };

        protected void Run(double seconds) => Run(World, seconds);

        /// <summary>Its near face is at the given x.</summary>
        protected Body AddWall(double x) => new(World, Shape.Box(World, new Vec3(1, 4, 20)), new Vec3(x + 0.5, 2, 0));

        protected Character AddHeroOnFloor(ICharacterHooks? hooks = null)
        {
            AddFloor(World);
            CharacterDef def = Instant();
            def.Hooks = hooks;
            return new Character(World, def);
        }

        /// <summary>The height at which a ray from above meets something; NaN if it does not.</summary>
        protected double HeightAt(double x, double z) =>
            World.CastRay(new Vec3(x, 50, z), new Vec3(0, -100, 0), out Hit hit) ? hit.Point.Y : double.NaN;
    }

    /// <summary>What a game's callback throws.</summary>
    internal sealed class GameException : Exception { }
}
