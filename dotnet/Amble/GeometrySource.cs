using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>Geometry that stays with the game, such as voxels or an engine's mesh.</summary>
    public interface IGeometrySource
    {
        /// <summary>
        /// Adds at least every piece that touches the bounds, in the shape's own frame. A piece must come
        /// out the same, id included, whatever the bounds. Calls never overlap, and may use only the sink.
        /// </summary>
        void Emit(Bounds bounds, Sink sink);
    }

    /// <summary>Takes a source's pieces. With no material, a piece has the body's.</summary>
    public readonly unsafe ref struct Sink
    {
        private readonly World _world;
        private readonly IntPtr _handle;

        internal Sink(World world, IntPtr handle)
        {
            _world = world;
            _handle = handle;
        }

        public void AddTriangle(uint id, Vec3 a, Vec3 b, Vec3 c, uint material = Native.AMBLE_BODY_MATERIAL)
        {
            Vec3* vertices = stackalloc Vec3[] { a, b, c };
            AmbleException.Check(Native.amble_sink_add_triangle(_handle, id, vertices, material));
        }

        /// <inheritdoc cref="Native.amble_sink_add_shape"/>
        public void AddShape(uint id, Shape shape, Pose pose, uint material = Native.AMBLE_BODY_MATERIAL)
        {
            ShapeId shapeId = WorldObject.Require(shape, _world, nameof(shape)).Id;
            AmbleException.Check(Native.amble_sink_add_shape(_handle, id, shapeId, &pose, material));
        }
    }

    internal sealed unsafe class SourceBinding
    {
        public static readonly IntPtr Release = EntryPoint.Of<amble_release_fn>(FreeContext);
        private static readonly IntPtr s_emit = EntryPoint.Of<amble_source_fn>(Emit);

        private readonly World _world;
        private readonly IGeometrySource _source;
        private Context _context;

        public SourceBinding(World world, IGeometrySource source)
        {
            _world = world;
            _source = source ?? throw new ArgumentNullException(nameof(source));
        }

        public amble_source_def Describe(Bounds? bounds, bool oneSided)
        {
            amble_source_def def;
            Native.amble_source_def_init(&def, (nuint)sizeof(amble_source_def));
            def.Bounds = bounds ?? def.Bounds;
            def.OneSided = oneSided;
            def.Emit = s_emit;
            def.Context = _context.For(this);
            return def;
        }

        public void Free() => _context.Free();

        [MonoPInvokeCallback(typeof(amble_source_fn))]
        private static void Emit(void* context, Bounds* bounds, IntPtr sink)
        {
            SourceBinding binding = Callback.Target<SourceBinding>(context);
            using var callback = new Callback(binding._world);
            try
            {
                binding._source.Emit(*bounds, new Sink(binding._world, sink));
            }
            catch (Exception error)
            {
                Callback.Fail(error);
            }
        }

        [MonoPInvokeCallback(typeof(amble_release_fn))]
        private static void FreeContext(void* context) => Callback.Target<SourceBinding>(context).Free();
    }
}
