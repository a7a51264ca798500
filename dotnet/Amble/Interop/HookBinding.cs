using System;

namespace Amble.Interop
{
    /// <summary>The ways from C into <see cref="ICharacterHooks"/>. The context is the character.</summary>
    internal static unsafe class HookBinding
    {
        private static readonly amble_character_def s_defaults = new CharacterDef().Raw;
        private static readonly IntPtr s_beforeUpdate = EntryPoint.Of<amble_hook_fn>(BeforeUpdate);
        private static readonly IntPtr s_onGroundHit = EntryPoint.Of<amble_hook_fn>(OnGroundHit);
        private static readonly IntPtr s_afterGroundUpdate = EntryPoint.Of<amble_hook_fn>(AfterGroundUpdate);
        private static readonly IntPtr s_updateRotation = EntryPoint.Of<amble_hook_fn>(UpdateRotation);
        private static readonly IntPtr s_updateVelocity = EntryPoint.Of<amble_hook_fn>(UpdateVelocity);
        private static readonly IntPtr s_onCollide = EntryPoint.Of<amble_hook_fn>(OnCollide);
        private static readonly IntPtr s_afterUpdate = EntryPoint.Of<amble_hook_fn>(AfterUpdate);

        public static void Bind(Hook used, ref amble_character_def raw)
        {
            raw.BeforeUpdate = (used & Hook.BeforeUpdate) != 0 ? s_beforeUpdate : s_defaults.BeforeUpdate;
            raw.OnGroundHit = (used & Hook.OnGroundHit) != 0 ? s_onGroundHit : s_defaults.OnGroundHit;
            raw.AfterGroundUpdate =
                (used & Hook.AfterGroundUpdate) != 0 ? s_afterGroundUpdate : s_defaults.AfterGroundUpdate;
            raw.UpdateRotation = (used & Hook.UpdateRotation) != 0 ? s_updateRotation : s_defaults.UpdateRotation;
            raw.UpdateVelocity = (used & Hook.UpdateVelocity) != 0 ? s_updateVelocity : s_defaults.UpdateVelocity;
            raw.OnCollide = (used & Hook.OnCollide) != 0 ? s_onCollide : s_defaults.OnCollide;
            raw.AfterUpdate = (used & Hook.AfterUpdate) != 0 ? s_afterUpdate : s_defaults.AfterUpdate;
        }

        private static void Run(Hook hook, void* context, amble_tick* raw)
        {
            Character character = Callback.Target<Character>(context);
            using var callback = new Callback(character.World);
            try
            {
                ICharacterHooks hooks = character.Hooks!;
                var tick = new Tick(character, raw);
                switch (hook)
                {
                    case Hook.BeforeUpdate: hooks.BeforeUpdate(tick); break;
                    case Hook.OnGroundHit: hooks.OnGroundHit(tick, in *raw->Hit); break;
                    case Hook.AfterGroundUpdate: hooks.AfterGroundUpdate(tick); break;
                    case Hook.UpdateRotation: hooks.UpdateRotation(tick); break;
                    case Hook.UpdateVelocity: hooks.UpdateVelocity(tick); break;
                    case Hook.OnCollide: hooks.OnCollide(tick, in *raw->Hit); break;
                    case Hook.AfterUpdate: hooks.AfterUpdate(tick); break;
                }
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void BeforeUpdate(void* context, amble_tick* tick) => Run(Hook.BeforeUpdate, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void OnGroundHit(void* context, amble_tick* tick) => Run(Hook.OnGroundHit, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void AfterGroundUpdate(void* context, amble_tick* tick) =>
            Run(Hook.AfterGroundUpdate, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void UpdateRotation(void* context, amble_tick* tick) => Run(Hook.UpdateRotation, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void UpdateVelocity(void* context, amble_tick* tick) => Run(Hook.UpdateVelocity, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void OnCollide(void* context, amble_tick* tick) => Run(Hook.OnCollide, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void AfterUpdate(void* context, amble_tick* tick) => Run(Hook.AfterUpdate, context, tick);
    }
}
