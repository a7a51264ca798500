using System;
using Amble.Interop;

namespace Amble
{
    [Flags]
    public enum DebugParts : uint
    {
        None = 0,
        Capsule = Native.AMBLE_DRAW_CAPSULE,
        Ground = Native.AMBLE_DRAW_GROUND,
        Velocity = Native.AMBLE_DRAW_VELOCITY,
        Contacts = Native.AMBLE_DRAW_CONTACTS,
        All = Native.AMBLE_DRAW_ALL,
    }

    /// <summary>The colour is 0xRRGGBB.</summary>
    public delegate void LineDrawer(Vec3 from, Vec3 to, uint color);

    public sealed unsafe partial class Character
    {
        private static readonly IntPtr s_drawLine = EntryPoint.Of<amble_draw_line_fn>(DrawLine);

        /// <inheritdoc cref="Native.amble_character_get_draw_pose"/>
        public Pose GetDrawPose(double alpha = 1)
        {
            Pose pose;
            AmbleException.Check(Native.amble_character_get_draw_pose(WorldHandle, Id, alpha, &pose), "Alpha");
            return pose;
        }

        public void DebugDraw(LineDrawer drawLine, DebugParts parts = DebugParts.All)
        {
            Loan loan = new(World, drawLine ?? throw new ArgumentNullException(nameof(drawLine)));
            using (loan)
            {
                AmbleException.Check(
                    Native.amble_character_debug_draw(WorldHandle, Id, (uint)parts, s_drawLine, &loan));
            }
        }

        [MonoPInvokeCallback(typeof(amble_draw_line_fn))]
        private static void DrawLine(void* context, Vec3 from, Vec3 to, uint color)
        {
            using var callback = new Callback(Loan.WorldOf(context));
            try
            {
                Loan.MethodOf<LineDrawer>(context)(from, to, color);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }
    }
}
