using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Amble.Interop;

namespace Amble
{
    /// <summary>
    /// Geometry without a place, which any number of bodies can share. Solids are centred on their
    /// origin, with full sizes in metres. Amble copies what it is given. After Dispose, the geometry
    /// lives on while a body or compound uses it.
    /// </summary>
    public sealed unsafe class Shape : WorldObject
    {
        private readonly SourceBinding? _source;
        private readonly Shape[] _children;
        // Itself, its bodies and its compounds: C calls a source for as long as any is left.
        private int _users = 1;

        private Shape(World world, Result result, ShapeId id, SourceBinding? source = null, Shape[]? children = null)
            : base(world)
        {
            Id = id;
            CheckCreation(result);
            _source = source;
            _children = children ?? Array.Empty<Shape>();
            Array.ForEach(_children, child => child.Retain());
        }

        public ShapeId Id { get; }

        public static Shape Box(World world, Vec3 size)
        {
            ShapeId id;
            return new(world, Native.amble_shape_create_box(HandleOf(world), size, &id), id);
        }

        public static Shape Sphere(World world, double radius)
        {
            ShapeId id;
            return new(world, Native.amble_shape_create_sphere(HandleOf(world), radius, &id), id);
        }

        /// <summary>Along Y. The height includes the caps.</summary>
        public static Shape Capsule(World world, double radius, double height)
        {
            ShapeId id;
            return new(world, Native.amble_shape_create_capsule(HandleOf(world), radius, height, &id), id);
        }

        /// <summary>Along Y; a prism of 64 sides.</summary>
        public static Shape Cylinder(World world, double radius, double height)
        {
            ShapeId id;
            return new(world, Native.amble_shape_create_cylinder(HandleOf(world), radius, height, &id), id);
        }

        /// <inheritdoc cref="Native.amble_shape_create_hull"/>
        public static Shape Hull(World world, ReadOnlySpan<Vec3> points, double margin = 0)
        {
            fixed (Vec3* first = points)
            {
                ShapeId id;
                Result result =
                    Native.amble_shape_create_hull(HandleOf(world), first, (uint)points.Length, margin, &id);
                return new(world, result, id);
            }
        }

        /// <summary>
        /// Three indices for each triangle, or none to take the vertices in order; one material for each,
        /// or none for the body's. A one-sided triangle collides from where it runs counter-clockwise.
        /// </summary>
        public static Shape Mesh(
            World world, ReadOnlySpan<Vector3> vertices, ReadOnlySpan<int> indices = default,
            ReadOnlySpan<ushort> materials = default, bool oneSided = false)
        {
            int corners = indices.IsEmpty ? vertices.Length : indices.Length;
            if (corners % 3 != 0)
            {
                throw new ArgumentException(
                    $"{corners} corners make no whole number of triangles.",
                    indices.IsEmpty ? nameof(vertices) : nameof(indices));
            }
            CheckLength(materials, corners / 3, nameof(materials));
            amble_mesh_def def;
            Native.amble_mesh_def_init(&def, (nuint)sizeof(amble_mesh_def));
            fixed (Vector3* firstVertex = vertices)
            fixed (int* firstIndex = indices)
            fixed (ushort* firstMaterial = materials)
            {
                def.Vertices = (float*)firstVertex;
                def.VertexCount = (uint)vertices.Length;
                def.Indices = (uint*)firstIndex;
                def.TriangleCount = (uint)corners / 3;
                def.Materials = firstMaterial;
                def.OneSided = oneSided;
                ShapeId id;
                return new(world, Native.amble_shape_create_mesh(HandleOf(world), &def, &id), id);
            }
        }

        /// <summary>
        /// Sample (column, row) is heights[row * columns + column], and lies at (column * spacingX, height,
        /// row * spacingZ). Holes and materials have one entry for each cell, or none. A cell is split from
        /// (column, row) to (column + 1, row + 1), unless by the other diagonal.
        /// </summary>
        public static Shape HeightField(
            World world, ReadOnlySpan<float> heights, int columns, double spacingX = 1, double spacingZ = 1,
            ReadOnlySpan<bool> holes = default, ReadOnlySpan<ushort> materials = default, bool otherDiagonal = false)
        {
            if (columns <= 0 || heights.Length % columns != 0)
            {
                throw new ArgumentException($"{heights.Length} heights make no rows of {columns}.", nameof(columns));
            }
            int rows = heights.Length / columns;
            CheckLength(holes, (columns - 1) * (rows - 1), nameof(holes));
            CheckLength(materials, (columns - 1) * (rows - 1), nameof(materials));
            amble_height_field_def def;
            Native.amble_height_field_def_init(&def, (nuint)sizeof(amble_height_field_def));
            fixed (float* firstHeight = heights)
            fixed (byte* firstHole = MemoryMarshal.AsBytes(holes))
            fixed (ushort* firstMaterial = materials)
            {
                (def.Columns, def.Rows) = ((uint)columns, (uint)rows);
                (def.SpacingX, def.SpacingZ) = (spacingX, spacingZ);
                def.Heights = firstHeight;
                def.Holes = firstHole;
                def.Materials = firstMaterial;
                def.OtherDiagonal = otherDiagonal;
                ShapeId id;
                return new(world, Native.amble_shape_create_height_field(HandleOf(world), &def, &id), id);
            }
        }

        /// <inheritdoc cref="Native.amble_shape_create_compound"/>
        public static Shape Compound(World world, params (Shape Shape, Pose Pose)[] children)
        {
            IntPtr handle = HandleOf(world);
            Shape[] shapes = Array.ConvertAll(children, child => Require(child.Shape, world, nameof(children)));
            fixed (ShapeId* ids = Array.ConvertAll(shapes, shape => shape.Id))
            fixed (Pose* poses = Array.ConvertAll(children, child => child.Pose))
            {
                ShapeId id;
                Result result = Native.amble_shape_create_compound(handle, ids, poses, (uint)shapes.Length, &id);
                return new(world, result, id, children: shapes);
            }
        }

        /// <summary>
        /// Geometry that stays with the game. The bounds hold all its pieces; default: the whole world.
        /// </summary>
        public static Shape Source(World world, IGeometrySource source, Bounds? bounds = null, bool oneSided = false)
        {
            IntPtr handle = HandleOf(world);
            var binding = new SourceBinding(world, source);
            amble_source_def def = binding.Describe(bounds, oneSided);
            ShapeId id;
            Result result = Native.amble_shape_create_source(handle, &def, &id);
            if (result == Result.Ok)
            {
                world.Sources.Add(binding);
            }
            else
            {
                binding.Free();
            }
            return new(world, result, id, binding);
        }

        /// <inheritdoc cref="Native.amble_shape_invalidate"/>
        public void Invalidate(Bounds? bounds = null)
        {
            Bounds changed = bounds.GetValueOrDefault();
            World.Check(Native.amble_shape_invalidate(IdleWorldHandle, Id, bounds.HasValue ? &changed : null));
        }

        internal void Retain() => _users++;

        internal void Release()
        {
            if (--_users > 0)
            {
                return;
            }
            Array.ForEach(_children, child => child.Release());
            if (_source != null)
            {
                _source.Free();
                World.Sources.Remove(_source);
            }
        }

        internal override void Forget()
        {
            base.Forget();
            Release();
        }

        private protected override Result Destroy(IntPtr world) => Native.amble_shape_destroy(world, Id);

        private static IntPtr HandleOf(World world) =>
            world?.IdleHandle ?? throw new ArgumentNullException(nameof(world));

        private static void CheckLength<T>(ReadOnlySpan<T> optional, int expected, string name)
        {
            if (!optional.IsEmpty && optional.Length != expected)
            {
                throw new ArgumentException($"It has {optional.Length} entries where {expected} are needed.", name);
            }
        }
    }
}
