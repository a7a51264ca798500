using System;

namespace Amble.Interop
{
    /// <summary>The ways from C into an <see cref="IMode"/>.</summary>
    internal sealed unsafe class ModeBinding
    {
        private static readonly IntPtr s_enter = EntryPoint.Of<amble_hook_fn>(Enter);
        private static readonly IntPtr s_turn = EntryPoint.Of<amble_hook_fn>(Turn);
        private static readonly IntPtr s_update = EntryPoint.Of<amble_hook_fn>(Update);
        private static readonly IntPtr s_leave = EntryPoint.Of<amble_hook_fn>(Leave);

        private readonly World _world;
        private readonly IMode _mode;
        private Context _context;

        public ModeBinding(World world, IMode mode) => (_world, _mode) = (world, mode);

        private enum Call { Enter, Turn, Update, Leave }

        public amble_mode_def Describe(byte* name)
        {
            amble_mode_def def;
            Native.amble_mode_def_init(&def, (nuint)sizeof(amble_mode_def));
            def.Name = name;
            (def.Motion, def.GravityScale) = (_mode.Motion, _mode.GravityScale);
            (def.Enter, def.Turn, def.Update, def.Leave) = (s_enter, s_turn, s_update, s_leave);
            def.Context = _context.For(this);
            return def;
        }

        public void Free() => _context.Free();

        private static void Run(Call call, void* context, amble_tick* raw)
        {
            ModeBinding binding = Callback.Target<ModeBinding>(context);
            using var callback = new Callback(binding._world);
            try
            {
                var tick = new Tick(binding._world.Find(raw->Character)!, raw);
                switch (call)
                {
                    case Call.Enter: binding._mode.Enter(tick); break;
                    case Call.Turn: binding._mode.Turn(tick); break;
                    case Call.Update: binding._mode.Update(tick); break;
                    case Call.Leave: binding._mode.Leave(tick); break;
                }
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void Enter(void* context, amble_tick* tick) => Run(Call.Enter, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void Turn(void* context, amble_tick* tick) => Run(Call.Turn, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void Update(void* context, amble_tick* tick) => Run(Call.Update, context, tick);

        [MonoPInvokeCallback(typeof(amble_hook_fn))]
        private static void Leave(void* context, amble_tick* tick) => Run(Call.Leave, context, tick);
    }
}
