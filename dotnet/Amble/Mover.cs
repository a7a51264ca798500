using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>
    /// An object of the game's that carries, pushes and is pushed by characters: see BodyDef.Mover. It
    /// is read as each step begins, on the thread that steps.
    /// </summary>
    public interface IMover
    {
        /// <summary>
        /// kg. Infinite for a platform, which nothing slows and whose velocities come from its poses. 0 if
        /// it can turn but no impulse moves its centre, as on a hinge.
        /// </summary>
        double Mass { get; }

        /// <summary>m, in the body's frame; default zero.</summary>
        Vec3 CenterOfMass => Vec3.Zero;

        /// <summary>
        /// 1/(kg m^2), in the body's axes, about its centre of mass; default zero: no impulse turns it.
        /// </summary>
        Matrix3 InverseInertia => default;

        /// <summary>m; of the shape's origin.</summary>
        Vec3 Position { get; }

        /// <summary>Default none.</summary>
        Quat Rotation => Quat.Identity;

        /// <summary>m/s; of the centre of mass; default zero.</summary>
        Vec3 LinearVelocity => Vec3.Zero;

        /// <summary>rad/s in world axes; default zero.</summary>
        Vec3 AngularVelocity => Vec3.Zero;

        /// <summary>Called as a step ends, with what one character did to it. It may only read the world.</summary>
        void TakeImpulse(in Impulse impulse);
    }

    public sealed unsafe partial class Body
    {
        private static readonly IntPtr s_readMotion = EntryPoint.Of<amble_read_motion_fn>(ReadMotion);
        private static readonly IntPtr s_takeImpulse = EntryPoint.Of<amble_take_impulse_fn>(TakeImpulse);

        private MassProperties _mass;
        private int _placeAmongMovers;

        public IMover? Mover { get; private set; }

        /// <summary>C asks a mover only for its motion, and takes no new def during a step.</summary>
        internal void UpdateMass()
        {
            var mass = MassProperties.Of(Mover!);
            if (!mass.IsSameAs(_mass))
            {
                amble_body_def raw = ReadRawDef();
                mass.WriteTo(ref raw);
                World.Check(Native.amble_body_set_def(IdleWorldHandle, Id, &raw));
                _mass = mass;
            }
        }

        private static void BindMover(IMover? mover, ref amble_body_def raw)
        {
            (raw.ReadMotion, raw.TakeImpulse) = mover == null ? default : (s_readMotion, s_takeImpulse);
            if (mover != null)
            {
                MassProperties.Of(mover).WriteTo(ref raw);
                (raw.Position, raw.Rotation) = (mover.Position, mover.Rotation);
                (raw.LinearVelocity, raw.AngularVelocity) =
                    raw.Kind == BodyKind.Dynamic ? (mover.LinearVelocity, mover.AngularVelocity) : default;
            }
        }

        private void SetMover(IMover? mover)
        {
            if (Mover == null && mover != null)
            {
                _placeAmongMovers = World.Movers.Count;
                World.Movers.Add(this);
            }
            else if (Mover != null && mover == null)
            {
                Body last = World.Movers[_placeAmongMovers] = World.Movers[^1];
                last._placeAmongMovers = _placeAmongMovers;
                World.Movers.RemoveAt(World.Movers.Count - 1);
            }
            Mover = mover;
        }

        [MonoPInvokeCallback(typeof(amble_read_motion_fn))]
        private static void ReadMotion(void* context, BodyId id, BodyMotion* motion)
        {
            Body body = Callback.Target<Body>(context);
            using var callback = new Callback(body.World);
            try
            {
                IMover mover = body.Mover!;
                *motion = new BodyMotion
                {
                    Position = mover.Position,
                    Rotation = mover.Rotation,
                    LinearVelocity = mover.LinearVelocity,
                    AngularVelocity = mover.AngularVelocity,
                };
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_take_impulse_fn))]
        private static void TakeImpulse(void* context, Impulse* impulse)
        {
            Body body = Callback.Target<Body>(context);
            using var callback = new Callback(body.World);
            try
            {
                body.Mover!.TakeImpulse(in *impulse);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        private struct MassProperties
        {
            private BodyKind _kind;
            private double _mass;
            private Vec3 _center;
            private Matrix3 _inverseInertia;

            public static MassProperties Of(in amble_body_def raw) => new()
            {
                _kind = raw.Kind,
                _mass = raw.Mass,
                _center = raw.CenterOfMass,
                _inverseInertia = raw.InverseInertia,
            };

            public static MassProperties Of(IMover mover)
            {
                double mass = mover.Mass;
                bool isPlatform = double.IsPositiveInfinity(mass);
                return new()
                {
                    _kind = isPlatform ? BodyKind.Static : BodyKind.Dynamic,
                    _mass = isPlatform ? 0 : mass,
                    _center = mover.CenterOfMass,
                    _inverseInertia = isPlatform ? default : mover.InverseInertia,
                };
            }

            public readonly bool IsSameAs(in MassProperties other) =>
                _kind == other._kind && _mass == other._mass && _center == other._center &&
                _inverseInertia.X == other._inverseInertia.X && _inverseInertia.Y == other._inverseInertia.Y &&
                _inverseInertia.Z == other._inverseInertia.Z;

            public readonly void WriteTo(ref amble_body_def raw) =>
                (raw.Kind, raw.Mass, raw.CenterOfMass, raw.InverseInertia) = (_kind, _mass, _center, _inverseInertia);
        }
    }
}
