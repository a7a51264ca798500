using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>A straight path over whatever mode a character is in: a dash, a lunge, a pull to a point.</summary>
    public sealed partial class TimedMoveDef { }

    public sealed unsafe partial class Character
    {
        /// <inheritdoc cref="Amble.WalkerState"/>
        public WalkerState WalkerState
        {
            get
            {
                WalkerState state;
                AmbleException.Check(
                    Native.amble_walker_get_state(WorldHandle, Id, &state, (nuint)sizeof(WalkerState)));
                return state;
            }
            set => World.Check(Native.amble_walker_set_state(WorldHandle, Id, &value, (nuint)sizeof(WalkerState)));
        }

        /// <inheritdoc cref="Native.amble_walker_report_jump"/>
        public void ReportJump() => World.Check(Native.amble_walker_report_jump(WorldHandle, Id));

        /// <inheritdoc cref="Native.amble_character_launch"/>
        public void Launch(Vec3 velocity) => World.Check(Native.amble_character_launch(WorldHandle, Id, velocity));

        /// <inheritdoc cref="Native.amble_character_drop_through"/>
        public void DropThrough() => World.Check(Native.amble_character_drop_through(WorldHandle, Id));

        /// <inheritdoc cref="Native.amble_timed_move_start"/>
        public void StartTimedMove(TimedMoveDef def)
        {
            amble_timed_move_def raw = (def ?? throw new ArgumentNullException(nameof(def))).Raw;
            World.Check(Native.amble_timed_move_start(WorldHandle, Id, &raw));
        }

        /// <inheritdoc cref="Native.amble_timed_move_stop"/>
        public void StopTimedMove(uint tag = 0) => World.Check(Native.amble_timed_move_stop(WorldHandle, Id, tag));

        /// <inheritdoc cref="Native.amble_timed_move_get_time_left"/>
        public double GetTimedMoveTimeLeft(uint tag = 0)
        {
            double seconds;
            AmbleException.Check(Native.amble_timed_move_get_time_left(WorldHandle, Id, tag, &seconds));
            return seconds;
        }
    }
}
