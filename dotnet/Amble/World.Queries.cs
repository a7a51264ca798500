using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>Returns whether the two collide. It must answer the same within a tick, and may only read.</summary>
    public delegate bool BodyFilter(in FilterQuery query);

    public sealed partial class QueryDef
    {
        /// <summary>Default null.</summary>
        public BodyFilter? Filter { get; set; }
    }

    public sealed unsafe partial class World
    {
        private static readonly IntPtr s_filterQuery = EntryPoint.Of<amble_filter_fn>(FilterForQuery);

        /// <summary>The first thing met on the way from origin to origin + travel.</summary>
        public bool CastRay(Vec3 origin, Vec3 travel, out Hit hit, QueryDef? def = null)
        {
            Loan loan = new(this, def?.Filter);
            using (loan)
            {
                amble_query_def raw;
                Hit first = default;
                uint found;
                AmbleException.Check(Native.amble_world_cast_ray(
                    Handle, origin, travel, Prepare(def, &loan, &raw), &first, (nuint)sizeof(Hit), &found));
                hit = first;
                return found != 0;
            }
        }

        /// <inheritdoc cref="Native.amble_world_cast_capsule"/>
        public bool CastCapsule(Capsule capsule, Vec3 travel, out Hit hit, QueryDef? def = null)
        {
            Loan loan = new(this, def?.Filter);
            using (loan)
            {
                amble_query_def raw;
                Hit first = default;
                uint found;
                AmbleException.Check(Native.amble_world_cast_capsule(
                    Handle, &capsule, travel, Prepare(def, &loan, &raw), &first, (nuint)sizeof(Hit), &found));
                hit = first;
                return found != 0;
            }
        }

        /// <summary>
        /// The deepest hit on each thing that the capsule overlaps. Writes as many as fit, and returns
        /// how many there are in all.
        /// </summary>
        public int FindOverlaps(Capsule capsule, Span<Hit> hits, QueryDef? def = null)
        {
            Loan loan = new(this, def?.Filter);
            using (loan)
            {
                amble_query_def raw;
                uint count;
                fixed (Hit* first = hits)
                {
                    AmbleException.Check(Native.amble_world_find_overlaps(
                        Handle, &capsule, Prepare(def, &loan, &raw),
                        first, (nuint)sizeof(Hit), (uint)hits.Length, &count));
                }
                return (int)count;
            }
        }

        /// <inheritdoc cref="Native.amble_world_find_penetration"/>
        public bool FindPenetration(Capsule capsule, out Hit hit, QueryDef? def = null)
        {
            Loan loan = new(this, def?.Filter);
            using (loan)
            {
                amble_query_def raw;
                Hit deepest = default;
                uint found;
                AmbleException.Check(Native.amble_world_find_penetration(
                    Handle, &capsule, Prepare(def, &loan, &raw), &deepest, (nuint)sizeof(Hit), &found));
                hit = deepest;
                return found != 0;
            }
        }

        /// <summary>One that throws collides, so that nobody falls through the floor.</summary>
        internal uint RunFilter(BodyFilter filter, FilterQuery* query)
        {
            using var callback = new Callback(this);
            try
            {
                return filter(in *query) ? 1u : 0u;
            }
            catch (Exception error)
            {
                Callback.Fail(error);
                return 1;
            }
        }

        private static amble_query_def* Prepare(QueryDef? def, Loan* filter, amble_query_def* raw)
        {
            if (def == null)
            {
                return null;
            }
            *raw = def.Raw;
            raw->Filter = def.Filter == null ? IntPtr.Zero : s_filterQuery;
            raw->Context = filter;
            return raw;
        }

        [MonoPInvokeCallback(typeof(amble_filter_fn))]
        private static uint FilterForQuery(void* context, FilterQuery* query) =>
            Loan.WorldOf(context).RunFilter(Loan.MethodOf<BodyFilter>(context), query);
    }
}
