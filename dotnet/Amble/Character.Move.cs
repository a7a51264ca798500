using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>Where the capsule was touched.</summary>
    [Flags]
    public enum Touched : uint
    {
        None = 0,
        Below = Native.AMBLE_TOUCHED_BELOW,
        Side = Native.AMBLE_TOUCHED_SIDE,
        Above = Native.AMBLE_TOUCHED_ABOVE,
    }

    [Flags]
    public enum MoveOptions : uint
    {
        None = 0,
        /// <summary>Fills the report and changes nothing.</summary>
        DryRun = Native.AMBLE_MOVE_DRY_RUN,
        NoStep = Native.AMBLE_MOVE_NO_STEP,
        NoSnap = Native.AMBLE_MOVE_NO_SNAP,
    }

    public sealed unsafe partial class Character
    {
        /// <summary>
        /// For a game that owns velocity: moves a manual character by a displacement in metres, safely,
        /// and writes as many hits as fit. From a hook, only a dry run is allowed.
        /// </summary>
        public MoveReport Move(Vec3 displacement, MoveOptions options = MoveOptions.None, Span<Hit> hits = default)
        {
            IntPtr world = (options & MoveOptions.DryRun) != 0 ? WorldHandle : IdleWorldHandle;
            MoveReport report;
            Native.amble_move_report_init(&report, (nuint)sizeof(MoveReport));
            fixed (Hit* first = hits)
            {
                report.Hits = first;
                report.HitCapacity = (uint)hits.Length;
                report.HitSize = (nuint)sizeof(Hit);
                World.Check(Native.amble_character_move(world, Id, displacement, (uint)options, &report));
            }
            return report;
        }
    }
}
