using Amble;

namespace Sample
{
    /// <summary>A mode that keeps its level speed and sinks steadily, until it lands.</summary>
    internal sealed class Glide : IMode
    {
        public const double SinkRate = 1;

        public string Name => "glide";
        public double GravityScale => 0;

        public void Update(Tick tick)
        {
            Character glider = tick.Character;
            if (glider.IsGrounded)
            {
                glider.SetMode(Mode.Walk);
                return;
            }
            glider.Velocity = new Vec3(glider.Velocity.X, -SinkRate, glider.Velocity.Z);
        }
    }

    /// <summary>Starts the glide in a fall. It looks only at the character's state, so both ends agree.</summary>
    internal sealed class OpenWings : ICharacterHooks
    {
        private readonly Mode _glide;

        public OpenWings(Mode glide) => _glide = glide;

        public void AfterGroundUpdate(Tick tick)
        {
            CharacterState state = tick.Character.State;
            if (state.Ground == GroundState.Air && state.Velocity.Y < -2 * Glide.SinkRate)
            {
                tick.Character.SetMode(_glide);
            }
        }
    }
}
