using System;
using System.Numerics;

namespace Amble
{
    /// <summary>In doubles, which keep a position exact far from the origin.</summary>
    public partial struct Vec3 : IEquatable<Vec3>
    {
        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public static Vec3 Zero => default;
        public static Vec3 UnitX => new(1, 0, 0);
        public static Vec3 UnitY => new(0, 1, 0);
        public static Vec3 UnitZ => new(0, 0, 1);

        public readonly double Length => Math.Sqrt(Dot(this, this));

        /// <summary>Zero stays zero.</summary>
        public readonly Vec3 Normalized => Length is > 0 and var length ? this / length : Zero;

        public static double Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

        public static Vec3 Cross(Vec3 a, Vec3 b) =>
            new(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

        public static implicit operator Vec3(Vector3 v) => new(v.X, v.Y, v.Z);
        public static explicit operator Vector3(Vec3 v) => new((float)v.X, (float)v.Y, (float)v.Z);

        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator -(Vec3 v) => new(-v.X, -v.Y, -v.Z);
        public static Vec3 operator *(Vec3 v, double scale) => new(v.X * scale, v.Y * scale, v.Z * scale);
        public static Vec3 operator *(double scale, Vec3 v) => v * scale;
        public static Vec3 operator /(Vec3 v, double divisor) => new(v.X / divisor, v.Y / divisor, v.Z / divisor);
        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        public readonly bool Equals(Vec3 other) => (X, Y, Z).Equals((other.X, other.Y, other.Z));
        public override readonly bool Equals(object? obj) => obj is Vec3 other && Equals(other);
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }
}
