using System;
using System.Numerics;

namespace Amble.Tests
{
    internal sealed class ShapeTests : Fixture
    {
        [Test]
        public void SolidsHaveTheirSizes()
        {
            Vec3[] pyramid = { new(-1, 0, -1), new(1, 0, -1), new(1, 0, 1), new(-1, 0, 1), new(0, 2, 0) };
            (Shape Shape, double Top)[] solids =
            {
                (Shape.Box(World, new Vec3(1, 3, 1)), 1.5),
                (Shape.Sphere(World, 0.7), 0.7),
                (Shape.Capsule(World, 0.5, 4), 2),
                (Shape.Cylinder(World, 1, 5), 2.5),
                (Shape.Hull(World, pyramid, margin: 0.1), 2.1),
                (Shape.Compound(World, (Shape.Sphere(World, 1), new Pose(new Vec3(0, 3, 0)))), 4),
            };
            for (int i = 0; i < solids.Length; i++)
            {
                _ = new Body(World, solids[i].Shape, new Vec3(10 * i, 0, 0));
                Expect.Near(HeightAt(10 * i, 0), solids[i].Top);
            }
        }

        [Test]
        public void AMeshTakesSpans()
        {
            Vector3[] ramp = { new(0, 0, -1), new(0, 0, 1), new(4, 2, 1), new(4, 2, -1) };
            int[] indices = { 0, 1, 2, 0, 2, 3 };
            _ = new Body(World, Shape.Mesh(World, ramp, indices, new ushort[] { 5, 6 }, oneSided: true));
            Expect.True(World.CastRay(new Vec3(3, 5, -0.5), new Vec3(0, -10, 0), out Hit hit));
            Expect.Near(hit.Point.Y, 1.5);
            Expect.Equal((hit.Piece, hit.Material), (1u, 6u));
            Expect.True(!World.CastRay(new Vec3(3, -5, -0.5), new Vec3(0, 10, 0), out _));
            Expect.Throws<ArgumentException>(() => Shape.Mesh(World, ramp));
            Expect.Throws<ArgumentException>(() => Shape.Mesh(World, ramp, indices, new ushort[1]));
            Expect.Refused(Result.IndexOutOfRange, "Indices", () => Shape.Mesh(World, ramp, stackalloc[] { 0, 1, -1 }));
        }

        [Test]
        public void AHeightFieldTakesSpans()
        {
            float[] heights = { 0, 1, 2, 0, 1, 2 };
            bool[] holes = { false, true };
            _ = new Body(World, Shape.HeightField(World, heights, columns: 3, spacingX: 2, spacingZ: 4, holes));
            Expect.Near(HeightAt(1, 3), 0.5);
            Expect.True(double.IsNaN(HeightAt(3, 3)));
            Expect.Throws<ArgumentException>(() => Shape.HeightField(World, heights, columns: 4));
            Expect.Throws<ArgumentException>(() => Shape.HeightField(World, heights, columns: 3, holes: new bool[1]));
        }

        [Test]
        public void ASourceIsAskedAgainOnceInvalidated()
        {
            var sheet = new Sheet();
            var shape = Shape.Source(World, sheet);
            _ = new Body(World, shape);
            var hero = new Character(World, Instant());
            Run(0.5);
            Expect.Equal(hero.Ground.Material, 7u);
            sheet.Height = -3;
            shape.Invalidate();
            Run(2);
            Expect.Near(hero.Position.Y, Skin - 3);
        }

        [Test]
        public void ATurnedBoxLeadsWithItsEdge()
        {
            static Box At(double x) =>
                new(new Pose(new Vec3(x, 1, 0), Quat.FromAxisAngle(Vec3.UnitY, 45)), new Vec3(2, 1, 2));

            Body near = AddWall(5), far = AddWall(8);
            var travel = new Vec3(10, 0, 0);
            Expect.True(World.CastBox(At(0), travel, out Hit hit) && hit.Body == near);
            Expect.Near(hit.Distance, 5 - Math.Sqrt(2));
            var onlyFar = new QueryDef { Filter = (in FilterQuery query) => query.Body == far };
            Expect.True(World.CastBox(At(0), travel, out hit, onlyFar));
            Expect.Near(hit.Distance, 8 - Math.Sqrt(2));
            Expect.Equal(World.FindBoxOverlaps(At(7), stackalloc Hit[1]), 2);
            Expect.True(World.FindBoxPenetration(At(3.8), out hit));
            Expect.Near(hit.Normal * hit.Distance, new Vec3(5 - 3.8 - Math.Sqrt(2), 0, 0));
            Expect.True(!World.FindBoxPenetration(At(3.5), out _));
        }

        [Test]
        public void QueriesMeasureAndFilter()
        {
            Body near = AddWall(2), far = AddWall(5);
            var ball = new Capsule(Vec3.UnitY, Vec3.UnitY, 0.5);
            var travel = new Vec3(10, 0, 0);
            Expect.True(World.CastCapsule(ball, travel, out Hit hit) && World.Find(hit.Body) == near);
            Expect.Near(hit.Distance, 1.5);
            Expect.True(World.CastRay(Vec3.UnitY, travel, out hit, new QueryDef { IgnoreBody = near }));
            Expect.Near(hit.Distance, 5);
            var onlyFar = new QueryDef { Filter = (in FilterQuery query) => query.Body == far };
            Expect.True(World.CastCapsule(ball, travel, out hit, onlyFar));
            Expect.Near(hit.Distance, 4.5);

            var between = new Capsule(new Vec3(3.3, 1, 0), new Vec3(4.6, 1, 0), 0.5);
            Span<Hit> one = stackalloc Hit[1];
            Expect.Equal(World.FindOverlaps(between, one), 2);
            Expect.Equal(one[0].Body, near.Id);
            Expect.True(World.FindPenetration(between, out hit));
            Expect.Near(hit.Normal * hit.Distance, new Vec3(0.2, 0, 0));
            Expect.True(!World.FindPenetration(ball, out _));
        }
    }
}
