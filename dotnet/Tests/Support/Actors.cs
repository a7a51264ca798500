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

        public Body AddTo(World world, Vec3 size) =>
            new(world, new BodyDef { Shape = Shape.Box(world, size), Mover = this });

        public void Advance(double dt) => Position += LinearVelocity * dt;
    }

    /// <summary>Runs an action as each tick begins.</summary>
    internal sealed class Script : ICharacterHooks
    {
        private readonly Action<Character> _action;

        public Script(Action<Character> action) => _action = action;

        public void BeforeUpdate(Tick tick) => _action(tick.Character);
    }

    internal struct Tank
    {
        public static readonly Fields<Tank> Layout = Fields.State<Tank>()
            .With("fuel", (ref Tank tank) => ref tank.Fuel, min: 0, max: 1, initial: 1);

        public double Fuel;
    }

    /// <summary>Rises at 4 m/s for as many seconds as it has fuel.</summary>
    internal sealed class Rocket : IMode
    {
        public string Name { get; set; } = "rocket";
        public Motion Motion => Motion.Exact;
        public int Entered { get; private set; }
        public int Left { get; private set; }

        public void Enter(Tick tick) => Entered++;

        public void Update(Tick tick)
        {
            double fuel = tick.Character.GetFields(Tank.Layout).Fuel;
            if (fuel < tick.Dt / 2)
            {
                tick.Character.SetMode(Mode.Walk);
                return;
            }
            tick.Character.SetFields(Tank.Layout, new Tank { Fuel = Math.Max(0, fuel - tick.Dt) });
            tick.Character.Velocity = 4 * Vec3.UnitY;
        }

        public void Leave(Tick tick) => Left++;
    }

    /// <summary>A level square, 20 m wide.</summary>
    internal sealed class Sheet : IGeometrySource
    {
        public double Height { get; set; }
        public Action? OnEmit { get; set; }

        public void Emit(Bounds bounds, Sink sink)
        {
            OnEmit?.Invoke();
            sink.AddTriangle(
                0, new Vec3(-10, Height, -10), new Vec3(-10, Height, 10), new Vec3(10, Height, 10), material: 7);
            sink.AddTriangle(
                1, new Vec3(-10, Height, -10), new Vec3(10, Height, 10), new Vec3(10, Height, -10), material: 7);
        }
    }
}
