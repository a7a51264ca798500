using System.Numerics;
using System.Runtime.InteropServices;

namespace Amble
{
    public partial struct Pose
    {
        public Pose(Vec3 position, Quat rotation) => (Position, Rotation) = (position, rotation);

        public Pose(Vec3 position) : this(position, Quat.Identity) { }

        public static Pose Identity => new(Vec3.Zero);

        public static explicit operator Matrix4x4(Pose pose)
        {
            var matrix = Matrix4x4.CreateFromQuaternion((Quaternion)pose.Rotation);
            matrix.Translation = (Vector3)pose.Position;
            return matrix;
        }
    }

    public partial struct Bounds
    {
        public Bounds(Vec3 min, Vec3 max) => (Min, Max) = (min, max);
    }

    public partial struct Capsule
    {
        public Capsule(Vec3 a, Vec3 b, double radius) => (A, B, Radius) = (a, b, radius);
    }

    public partial struct Box
    {
        public Box(Pose pose, Vec3 size) => (Pose, Size) = (pose, size);
    }

    /// <summary>A 3 by 3 matrix, by rows.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Matrix3
    {
        public Vec3 X, Y, Z;

        public static Matrix3 Diagonal(Vec3 values) =>
            new() { X = new(values.X, 0, 0), Y = new(0, values.Y, 0), Z = new(0, 0, values.Z) };
    }
}
