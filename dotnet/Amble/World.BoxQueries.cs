using System;
using Amble.Interop;

namespace Amble
{
    public sealed unsafe partial class World
    {
        /// <summary>The first thing that the box meets as it moves by travel.</summary>
        public bool CastBox(Box box, Vec3 travel, out Hit hit, QueryDef? def = null)
        {
            Loan loan = new(this, def?.Filter);
            using (loan)
            {
                amble_query_def raw;
                Hit first = default;
                uint found;
                AmbleException.Check(Native.amble_world_cast_box(
                    Handle, &box, travel, Prepare(def, &loan, &raw), &first, (nuint)sizeof(Hit), &found));
                hit = first;
                return found != 0;
            }
        }

        /// <summary>
        /// The deepest hit on each thing that the box overlaps. Writes as many as fit, and returns
        /// how many there are in all.
        /// </summary>
        public int FindBoxOverlaps(Box box, Span<Hit> hits, QueryDef? def = null)
        {
            Loan loan = new(this, def?.Filter);
            using (loan)
            {
                amble_query_def raw;
                uint count;
                fixed (Hit* first = hits)
                {
                    AmbleException.Check(Native.amble_world_find_box_overlaps(
                        Handle, &box, Prepare(def, &loan, &raw),
                        first, (nuint)sizeof(Hit), (uint)hits.Length, &count));
                }
                return (int)count;
            }
        }

        /// <inheritdoc cref="FindPenetration"/>
        public bool FindBoxPenetration(Box box, out Hit hit, QueryDef? def = null)
        {
            Loan loan = new(this, def?.Filter);
            using (loan)
            {
                amble_query_def raw;
                Hit deepest = default;
                uint found;
                AmbleException.Check(Native.amble_world_find_box_penetration(
                    Handle, &box, Prepare(def, &loan, &raw), &deepest, (nuint)sizeof(Hit), &found));
                hit = deepest;
                return found != 0;
            }
        }
    }
}
