using System;
using System.Collections.Generic;
using Amble.Interop;

namespace Amble
{
    /// <summary>
    /// A way of moving of the game's own. Its methods are hooks, and may do what hooks may. One object serves
    /// every character, so keep what it remembers in declared <see cref="Fields{T}"/>.
    /// </summary>
    public interface IMode
    {
        /// <summary>Saved states and packets know the mode by it. This and the next two are read once.</summary>
        string Name { get; }

        /// <summary>What is done with the velocity that it sets; default OnGround.</summary>
        Motion Motion => Motion.OnGround;

        /// <summary>Default 1.</summary>
        double GravityScale => 1;

        void Enter(Tick tick) { }

        /// <summary>Sets the facing; by default as the walker does.</summary>
        void Turn(Tick tick) => tick.RunWalkerRotation();

        /// <summary>Sets the velocity.</summary>
        void Update(Tick tick);

        void Leave(Tick tick) { }
    }

    public sealed unsafe partial class World
    {
        private readonly List<ModeBinding> _modes = new();

        /// <summary>Its number follows from its name, so it is the same in every world.</summary>
        public Mode AddMode(IMode mode)
        {
            IntPtr handle = IdleHandle;
            var binding = new ModeBinding(this, mode ?? throw new ArgumentNullException(nameof(mode)));
            fixed (byte* name = Bytes.OfName(mode.Name))
            {
                amble_mode_def def = binding.Describe(name);
                Mode added;
                Result result = Native.amble_world_add_mode(handle, &def, &added);
                if (result != Result.Ok)
                {
                    binding.Free();
                }
                Check(result);
                _modes.Add(binding);
                return added;
            }
        }

        /// <summary>By name, such as "swim"; null if the world has none.</summary>
        public Mode? FindMode(string name)
        {
            fixed (byte* text = Bytes.OfName(name))
            {
                Mode mode;
                return Native.amble_world_find_mode(Handle, text, &mode) == Result.Ok ? mode : null;
            }
        }

        /// <summary>Null for an unknown mode.</summary>
        public string? GetModeName(Mode mode)
        {
            byte* name = Native.amble_world_get_mode_name(Handle, mode);
            return name == null ? null : Native.ReadText(name);
        }
    }

    public sealed unsafe partial class Character
    {
        public Mode Mode => State.Mode;

        /// <summary>
        /// The change is made just before a mode next sets the velocity. A restore calls no Enter or Leave.
        /// </summary>
        public void SetMode(Mode mode) => World.Check(Native.amble_character_set_mode(WorldHandle, Id, mode));

        /// <inheritdoc cref="Native.amble_character_hold_on"/>
        public void HoldOn(BodyId body) => World.Check(Native.amble_character_hold_on(WorldHandle, Id, body));

        /// <summary>
        /// Looks up to reach metres from the capsule along the level part of the direction, for a ledge at most
        /// maxHeight metres above its foot.
        /// </summary>
        public bool FindLedge(Vec3 direction, double reach, double maxHeight, out Ledge ledge)
        {
            Ledge nearest = default;
            uint found;
            AmbleException.Check(Native.amble_character_find_ledge(
                WorldHandle, Id, direction, reach, maxHeight, &nearest, (nuint)sizeof(Ledge), &found));
            ledge = nearest;
            return found != 0;
        }
    }
}
