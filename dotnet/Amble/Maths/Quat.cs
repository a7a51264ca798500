using System;
using System.Numerics;
using Amble.Interop;

namespace Amble
{
    public partial struct Quat
    {
        public Quat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);

        public static Quat Identity => new(0, 0, 0, 1);

        /// <summary>The same bits on every platform, which Math.Sin and Math.Cos are not.</summary>
        public static Quat FromAxisAngle(Vec3 axis, double degrees) =>
            Native.amble_quat_from_axis_angle(axis, degrees);

        public static implicit operator Quat(Quaternion q) => new(q.X, q.Y, q.Z, q.W);
        public static explicit operator Quaternion(Quat q) => new((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);

        /// <summary>Turns a vector. The rotation must have unit length.</summary>
        public static Vec3 operator *(Quat rotation, Vec3 v)
        {
            var axis = new Vec3(rotation.X, rotation.Y, rotation.Z);
            Vec3 twice = 2 * Vec3.Cross(axis, v);
            return v + rotation.W * twice + Vec3.Cross(axis, twice);
        }

        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }
}
