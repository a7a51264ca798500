using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>
    /// Steers a character from within its tick, in the order given here. Implement those that you need:
    /// the others leave it to its mode. A hook may not create, dispose, move bodies, step or restore.
    /// </summary>
    public interface ICharacterHooks
    {
        /// <summary>
        /// Default all. Each costs a call from C, so name only yours for a crowd. Read when the def is set.
        /// </summary>
        Hook UsedHooks => Hook.All;

        void BeforeUpdate(Tick tick) { }

        /// <summary>In every tick that starts on ground, stable or sliding.</summary>
        void OnGroundHit(Tick tick, in Hit hit) { }

        void AfterGroundUpdate(Tick tick) { }

        void UpdateRotation(Tick tick) => tick.RunWalkerRotation();

        void UpdateVelocity(Tick tick) => tick.RunWalkerVelocity();

        /// <summary>For each hit of the tick.</summary>
        void OnCollide(Tick tick, in Hit hit) { }

        void AfterUpdate(Tick tick) { }
    }

    [Flags]
    public enum Hook
    {
        None = 0,
        BeforeUpdate = 1,
        OnGroundHit = 2,
        AfterGroundUpdate = 4,
        UpdateRotation = 8,
        UpdateVelocity = 16,
        OnCollide = 32,
        AfterUpdate = 64,
        All = 127,
    }

    /// <summary>The tick that a hook is called in. It cannot outlive the call.</summary>
    public readonly unsafe ref struct Tick
    {
        private readonly amble_tick* _raw;

        internal Tick(Character character, amble_tick* raw)
        {
            Character = character;
            _raw = raw;
        }

        public Character Character { get; }

        /// <summary>s.</summary>
        public double Dt => _raw->Dt;

        /// <summary>This tick has run before, so skip sounds and the like.</summary>
        public bool IsReplay => _raw->Replay;

        /// <summary>From a hook, turns it as its mode does. From a mode, as the walker does.</summary>
        public void RunWalkerRotation()
        {
            Native.amble_walker_update_rotation(null, _raw);
            Callback.ThrowIfFailed();
        }

        /// <summary>From a hook, runs its mode. From a mode, runs the walker.</summary>
        public void RunWalkerVelocity()
        {
            Native.amble_walker_update_velocity(null, _raw);
            Callback.ThrowIfFailed();
        }
    }
}
