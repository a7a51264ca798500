using System;

namespace Amble.Tests
{
    /// <summary>Slides without friction, and does not turn.</summary>
    internal sealed class Puck : IMover
    {
        public double Mass { get; set; } = double.PositiveInfinity;
        public Vec3 Position { get; set; }
        public Vec3 LinearVelocity { get; set; }
        public Vec3 ImpulseTaken { get; set; }
        public Action? OnImpulse { get; set; }

        public void TakeImpulse(in Impulse impulse)
        {
            OnImpulse?.Invoke();
            ImpulseTaken += impulse.Value;
            LinearVelocity += impulse.Value / Mass;
            Position += impulse.Shift;
        }

        public Body AddTo(World world, Vec3 size) => new(world, new BodyDef { Shape = Shape.Box(world, size), Mover = this });

        public void Advance(double dt) => Position += LinearVelocity * dt;
    }

    /// <summary>Runs an action as each tick begins.</summary>
    internal sealed class Script : ICharacterHooks
    {
        private readonly Action<Character> _action;

        public Script(Action<Character> action) => _action = action;

        public void BeforeUpdate(Tick tick) => _action(tick.Character);
    }

    /// <summary>A level square, 20 m wide.</summary>
    internal sealed class Sheet : IGeometrySource
    {
        public double Height { get; set; }
        public Action? OnEmit { get; set; }

        public void Emit(Bounds bounds, Sink sink)
        {
            OnEmit?.Invoke();
            sink.AddTriangle(0, new Vec3(-10, Height, -10), new Vec3(-10, Height, 10), new Vec3(10, Height, 10), material: 7);
            sink.AddTriangle(1, new Vec3(-10, Height, -10), new Vec3(10, Height, 10), new Vec3(10, Height, -10), material: 7);
        }
    }
}
