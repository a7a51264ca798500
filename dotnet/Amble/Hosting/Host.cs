using System;
using System.Collections.Generic;
using Amble.Interop;

namespace Amble
{
    /// <summary>
    /// Joins a world to a physics engine that the game owns. It mirrors the engine's objects near its
    /// characters, hands impulses back, and keeps a stand-in for each character in the engine.
    /// </summary>
    public sealed unsafe class Host : Attachment
    {
        public Host(World world, IAdapter adapter, HostDef? def = null) : base(world)
        {
            IntPtr idle = world.IdleHandle, host;
            Adapter = adapter ?? throw new ArgumentNullException(nameof(adapter));
            amble_host_def raw = (def ?? new HostDef()).Raw;
            amble_adapter_def calls = AdapterBinding.Bind(adapter, Context, ref raw);
            Attach(Native.amble_host_create(idle, &calls, &raw, &host), host, isNoted: false);
        }

        public IAdapter Adapter { get; }

        /// <summary>Objects whose Build threw. The next tick asks again.</summary>
        internal List<ulong> HalfBuilt { get; } = new();

        /// <inheritdoc cref="HostCounters"/>
        public HostCounters Counters
        {
            get
            {
                HostCounters counters;
                AmbleException.Check(Native.amble_host_get_counters(Handle, &counters, (nuint)sizeof(HostCounters)));
                return counters;
            }
        }

        /// <inheritdoc cref="Native.amble_host_add_character"/>
        public void Add(Character character) => Check(Native.amble_host_add_character(IdleHandle, IdOf(character)));

        /// <summary>A character that is disposed is also removed, in the next tick.</summary>
        public void Remove(Character character) =>
            Check(Native.amble_host_remove_character(IdleHandle, IdOf(character)));

        /// <summary>
        /// In place of World.Step, once the engine has advanced by dt seconds. If an object cannot be
        /// mirrored, the step completes without it and then throws.
        /// </summary>
        public void Step(double dt)
        {
            IntPtr host = StartTick();
            World.UpdateMovers();
            World.EnterStep();
            Check(World.LeaveStep(Native.amble_host_step(host, dt)));
        }

        /// <inheritdoc cref="Native.amble_host_begin_tick"/>
        public void BeginTick(double dt) => Check(Native.amble_host_begin_tick(StartTick(), dt));

        public void FinishTick() => Check(Native.amble_host_finish_tick(IdleHandle));

        /// <summary>
        /// Character.Restore or, without a character, World.Restore. Restore the engine first: the poses of
        /// its objects come from it, and the state's references to them go by their keys.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> state, Character? character = null)
        {
            CharacterId id = character == null ? default : IdOf(character);
            fixed (byte* data = &Bytes.FirstOf(state))
            {
                Check(Native.amble_host_restore(IdleHandle, id, data, (nuint)state.Length));
            }
        }

        /// <inheritdoc cref="Native.amble_host_include"/>
        public void Include(Bounds bounds, Character? character = null) =>
            Check(Native.amble_host_include(IdleHandle, character == null ? default : IdOf(character), &bounds));

        /// <inheritdoc cref="Native.amble_host_forget"/>
        public void Forget(ulong item) => Check(Native.amble_host_forget(IdleHandle, item));

        /// <inheritdoc cref="Native.amble_host_announce"/>
        public void Announce(Bounds? bounds = null)
        {
            Bounds changed = bounds.GetValueOrDefault();
            Check(Native.amble_host_announce(IdleHandle, bounds.HasValue ? &changed : null));
        }

        /// <summary>What stands for the character in the engine.</summary>
        public ulong GetStandIn(Character character)
        {
            ulong standIn;
            AmbleException.Check(Native.amble_host_get_stand_in(Handle, IdOf(character), &standIn), nameof(Character));
            return standIn;
        }

        /// <summary>The character whose stand-in an engine's ray or sensor met; else null.</summary>
        public Character? FindCharacter(ulong item) => World.Find(Native.amble_host_find_character(Handle, item));

        /// <summary>The object that the body of a hit or event mirrors; else null.</summary>
        public ulong? FindObject(BodyId body)
        {
            ulong item;
            return Native.amble_host_get_object(Handle, body, &item) == Result.Ok ? item : null;
        }

        /// <inheritdoc cref="Native.amble_host_find_body"/>
        public BodyId FindBody(ulong item)
        {
            BodyId body = Native.amble_host_find_body(Handle, item);
            Callback.ThrowIfFailed();
            return body;
        }

        private protected override Result Destroy(IntPtr world) => Native.amble_host_destroy(Pointer);

        private IntPtr StartTick()
        {
            foreach (ulong item in HalfBuilt)
            {
                Forget(item);
            }
            HalfBuilt.Clear();
            return IdleHandle;
        }

        private CharacterId IdOf(Character character) => Require(character, World, nameof(character)).Id;

        private void Check(Result result)
        {
            if (result != Result.Ok || Callback.HasFailed)
            {
                ulong item;
                string culprit = Native.ReadText(Native.amble_host_last_error(Pointer, &item));
                // A refused shape keeps the name that the adapter gave it.
                AmbleException.Throw(
                    result, result == Result.Unsupported ? culprit : AmbleException.PascalCase(culprit), item);
            }
        }
    }
}
