using System;
using Amble.Interop;

namespace Amble
{
    public enum Axis : uint { X, Y, Z }

    /// <inheritdoc cref="amble_support_fn"/>
    public delegate Vec3 SupportFunction(Vec3 direction);

    /// <summary>
    /// Collects an object's pieces, each at a pose in the object's frame and with any scale already applied.
    /// Sizes are as for <see cref="Shape"/>. The host reports a piece that is refused.
    /// </summary>
    public readonly unsafe ref struct Builder
    {
        private static readonly IntPtr s_support = EntryPoint.Of<amble_support_fn>(Support);

        private readonly World _world;
        private readonly IntPtr _handle;

        internal Builder(World world, IntPtr handle)
        {
            _world = world;
            _handle = handle;
        }

        private IntPtr Handle =>
            _handle != IntPtr.Zero ? _handle : throw new InvalidOperationException("Only a host makes a Builder.");

        public void AddBox(Pose pose, Vec3 size) => Native.amble_builder_add_box(Handle, &pose, size);

        public void AddSphere(Pose pose, double radius) => Native.amble_builder_add_sphere(Handle, &pose, radius);

        public void AddCapsule(Pose pose, double radius, double height, Axis axis = Axis.Y) =>
            Native.amble_builder_add_capsule(Handle, &pose, (uint)axis, radius, height);

        public void AddCylinder(Pose pose, double radius, double height, Axis axis = Axis.Y) =>
            Native.amble_builder_add_cylinder(Handle, &pose, (uint)axis, radius, height);

        public void AddHull(Pose pose, ReadOnlySpan<Vec3> points, double margin = 0)
        {
            foreach (Vec3 point in points)
            {
                Native.amble_builder_add_point(Handle, point);
            }
            Native.amble_builder_add_hull(Handle, &pose, margin);
        }

        /// <inheritdoc cref="Native.amble_builder_add_convex"/>
        public void AddConvex(Pose pose, SupportFunction support, double margin = 0)
        {
            IntPtr handle = Handle;
            Loan loan = new(_world, support ?? throw new ArgumentNullException(nameof(support)));
            using (loan)
            {
                Native.amble_builder_add_convex(handle, &pose, s_support, &loan, margin);
                Callback.ThrowIfFailed();
            }
        }

        /// <inheritdoc cref="Native.amble_builder_add_half_space"/>
        public void AddHalfSpace(Pose pose, Vec3 normal, double offset) =>
            Native.amble_builder_add_half_space(Handle, &pose, normal, offset);

        /// <summary>Triangles that stay in the engine, such as a mesh or terrain.</summary>
        public void AddSource(Pose pose, IGeometrySource source, Bounds? bounds = null, bool oneSided = false)
        {
            IntPtr handle = Handle;
            amble_source_def def = new SourceBinding(_world, source).Describe(bounds, oneSided);
            Native.amble_builder_add_source(handle, &pose, &def, SourceBinding.Release);
        }

        /// <summary>
        /// Reports a piece that cannot be described, by the name of its kind. The others still count.
        /// </summary>
        public void Refuse(string name, Result why = Result.Unsupported)
        {
            fixed (byte* text = Bytes.OfName(name))
            {
                Native.amble_builder_refuse(Handle, why, text);
            }
        }

        [MonoPInvokeCallback(typeof(amble_support_fn))]
        private static Vec3 Support(void* context, Vec3 direction)
        {
            using var callback = new Callback(Loan.WorldOf(context));
            try
            {
                return Loan.MethodOf<SupportFunction>(context)(direction);
            }
            catch (Exception error)
            {
                Callback.Fail(error);
                return Vec3.Zero;
            }
        }
    }
}
