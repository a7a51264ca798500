using System;
using System.Runtime.CompilerServices;
using Amble.Interop;

namespace Amble
{
    /// <summary>What a character starts with, or is changed to.</summary>
    public sealed unsafe partial class CharacterDef
    {
        /// <summary>Starts from a preset in place of the defaults.</summary>
        public CharacterDef(Preset preset) : this() => Apply(preset);

        /// <summary>Default null: the walker steers it.</summary>
        public ICharacterHooks? Hooks { get; set; }

        /// <summary>Default null. Decides whether it meets each body.</summary>
        public BodyFilter? Filter { get; set; }

        /// <inheritdoc cref="Native.amble_character_def_apply_preset"/>
        public void Apply(Preset preset)
        {
            fixed (amble_character_def* raw = &Raw)
            {
                AmbleException.Check(Native.amble_character_def_apply_preset(raw, preset), "Preset");
            }
        }
    }

    /// <summary>A shape with mass. Its position is its foot; in its own frame +Y is up and +Z is forward.</summary>
    public sealed unsafe partial class Character : WorldObject
    {
        private static readonly IntPtr s_filter = EntryPoint.Of<amble_filter_fn>(Filter);

        private BodyFilter? _filter;

        /// <inheritdoc cref="Native.amble_character_create"/>
        public Character(World world, CharacterDef? def = null) : base(world)
        {
            IntPtr handle = world.IdleHandle;
            def ??= new CharacterDef();
            amble_character_def raw = Bind(def);
            (Hooks, _filter) = (def.Hooks, def.Filter);
            CharacterId id;
            Result result = Native.amble_character_create(handle, &raw, &id);
            Id = id;
            CheckCreation(result);
            world.Characters[id.Index] = this;
        }

        public CharacterId Id { get; }

        public ICharacterHooks? Hooks { get; private set; }

        /// <summary>All of it in one call, which is cheaper than several of the properties below.</summary>
        public CharacterState State
        {
            get
            {
                CharacterState state;
                Read(&state);
                return state;
            }
        }

        /// <inheritdoc cref="Amble.Ground"/>
        public Ground Ground
        {
            get
            {
                Ground ground;
                AmbleException.Check(
                    Native.amble_character_get_ground(WorldHandle, Id, &ground, (nuint)sizeof(Ground)));
                return ground;
            }
        }

        /// <summary>m.</summary>
        public Vec3 Position
        {
            get
            {
                // Not through State, since Mono would copy all of that twice more.
                CharacterState state;
                Read(&state);
                return state.Position;
            }
        }

        public Quat Rotation => State.Rotation;

        /// <summary>Whether it stands on stable ground.</summary>
        public bool IsGrounded => State.Ground == GroundState.Stable;

        /// <summary>m/s in world axes, the ground's included. To take off, call LeaveGround as well.</summary>
        public Vec3 Velocity
        {
            get => State.Velocity;
            set => World.Check(Native.amble_character_set_velocity(WorldHandle, Id, value));
        }

        /// <summary>Setting it turns the character about its up at once.</summary>
        public Vec3 Facing
        {
            get => State.Facing;
            set => World.Check(Native.amble_character_set_facing(WorldHandle, Id, value));
        }

        /// <summary>Steers the walker. Jumps and root motion act once; the rest holds until the next command.</summary>
        public Command Command
        {
            get
            {
                Command command;
                AmbleException.Check(
                    Native.amble_walker_get_command(WorldHandle, Id, &command, (nuint)sizeof(Command)));
                return command;
            }
            set
            {
                Result result = Native.amble_walker_set_command(WorldHandle, Id, &value, (nuint)sizeof(Command));
                if (result != Result.Ok)
                {
                    World.Check(result);
                }
            }
        }

        public static implicit operator CharacterId(Character? character) => character?.Id ?? default;

        /// <summary>Where its shape is, and where a step of dt seconds can look.</summary>
        public Outlook GetOutlook(double dt)
        {
            Outlook outlook;
            AmbleException.Check(
                Native.amble_character_get_outlook(WorldHandle, Id, dt, &outlook, (nuint)sizeof(Outlook)));
            return outlook;
        }

        /// <summary>Its def as it is now, in a new object or in the one that is given.</summary>
        public CharacterDef GetDef(CharacterDef? into = null)
        {
            amble_character_def raw;
            AmbleException.Check(
                Native.amble_character_get_def(WorldHandle, Id, &raw, (nuint)sizeof(amble_character_def)));
            into ??= new CharacterDef();
            (into.Raw, into.Hooks, into.Filter) = (raw, Hooks, _filter);
            return into;
        }

        /// <summary>Position, up and facing are ignored. A size or shape that does not fit is refused.</summary>
        public void SetDef(CharacterDef def)
        {
            IntPtr handle = WorldHandle;
            amble_character_def raw = Bind(def ?? throw new ArgumentNullException(nameof(def)));
            BodyFilter? filter = _filter;
            // The call asks the new filter whether the capsule fits.
            _filter = def.Filter ?? filter;
            Result result = Native.amble_character_set_def(handle, Id, &raw);
            (Hooks, _filter) = result == Result.Ok ? (def.Hooks, def.Filter) : (Hooks, filter);
            World.Check(result);
        }

        /// <inheritdoc cref="Native.amble_character_teleport"/>
        public void Teleport(Vec3 position) => World.Check(Native.amble_character_teleport(WorldHandle, Id, position));

        /// <summary>The same, unless that place is more than the distance in metres from the position.</summary>
        public bool TryTeleport(Vec3 position, double distance) =>
            HadRoom(Native.amble_character_teleport_within(WorldHandle, Id, position, distance));

        /// <inheritdoc cref="Native.amble_character_leave_ground"/>
        public void LeaveGround() => World.Check(Native.amble_character_leave_ground(WorldHandle, Id));

        /// <inheritdoc cref="Native.amble_character_set_up"/>
        public void SetUp(Vec3 up) => World.Check(Native.amble_character_set_up(WorldHandle, Id, up));

        /// <summary>Changes its size now, about its ResizeAnchor. Returns false if there is no room.</summary>
        public bool TryResize(double radius, double height) =>
            HadRoom(Native.amble_character_resize(WorldHandle, Id, radius, height));

        /// <inheritdoc cref="Native.amble_character_add_force"/>
        public void AddForce(Vec3 amount, ForceMode mode = ForceMode.Force) =>
            World.Check(Native.amble_character_add_force(WorldHandle, Id, amount, mode));

        /// <inheritdoc cref="Native.amble_character_set_gravity"/>
        public void SetGravity(Vec3 acceleration) =>
            World.Check(Native.amble_character_set_gravity(WorldHandle, Id, acceleration));

        public void SetPointGravity(Vec3 center, double strength) =>
            World.Check(Native.amble_character_set_point_gravity(WorldHandle, Id, center, strength));

        public void UseWorldGravity() => World.Check(Native.amble_character_use_world_gravity(WorldHandle, Id));

        /// <summary>One tick of a manual character. A replay raises no event and gives no impulse.</summary>
        public void Tick(double dt, bool replay = false) =>
            World.Check(Native.amble_character_tick(IdleWorldHandle, Id, dt, TickFlags(replay)));

        /// <summary>The same tick in its two phases.</summary>
        public void BeginTick(double dt, bool replay = false) =>
            World.Check(Native.amble_character_begin_tick(IdleWorldHandle, Id, dt, TickFlags(replay)));

        public void FinishTick() => World.Check(Native.amble_character_finish_tick(IdleWorldHandle, Id));

        internal override void Forget()
        {
            base.Forget();
            World.Characters[Id.Index] = null;
        }

        private protected override Result Destroy(IntPtr world) => Native.amble_character_destroy(world, Id);

        private static uint TickFlags(bool replay) => replay ? (uint)Native.AMBLE_TICK_REPLAY : 0;

        private bool HadRoom(Result result)
        {
            World.Check(result == Result.NoRoom ? Result.Ok : result);
            return result == Result.Ok;
        }

        // This and the command's setter run for every character in every tick. They lead to no
        // callback, so they need not look for one's exception.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Read(CharacterState* state)
        {
            Result result = Native.amble_character_get_state(WorldHandle, Id, state, (nuint)sizeof(CharacterState));
            if (result != Result.Ok)
            {
                AmbleException.Check(result);
            }
        }

        private amble_character_def Bind(CharacterDef def)
        {
            amble_character_def raw = def.Raw;
            raw.Filter = def.Filter == null ? IntPtr.Zero : s_filter;
            HookBinding.Bind(def.Hooks?.UsedHooks ?? Hook.None, ref raw);
            raw.Context = def.Filter == null && def.Hooks == null ? null : Context;
            return raw;
        }

        [MonoPInvokeCallback(typeof(amble_filter_fn))]
        private static uint Filter(void* context, FilterQuery* query)
        {
            Character character = Callback.Target<Character>(context);
            return character._filter == null ? 1 : character.World.RunFilter(character._filter, query);
        }
    }
}
