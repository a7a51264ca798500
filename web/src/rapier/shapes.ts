// Rapier's shapes as Amble's.
import RAPIER from '@dimforge/rapier3d-compat';
import type { Quat, Vec3 } from '../generated/abi.js';
import { type CompoundChild, Shape } from '../shape.js';
import type { World } from '../world.js';
import { toPoints } from './vectors.js';
import { VoxelShape } from './voxels.js';

/** Sides of a cone or rounded cylinder: as many as the core gives a cylinder. */
const SIDES = 64;
/** m; a half-space becomes a box of this size, whose top is its plane. */
const HALF_SPACE_SIZE = 20_000;

function ring(radius: number, y: number): Vec3[] {
  return Array.from({ length: SIDES }, (_, i) => {
    const angle = (2 * Math.PI * i) / SIDES;
    return { x: radius * Math.cos(angle), y, z: radius * Math.sin(angle) };
  });
}

/** The points of the shapes that become hulls, as any solid does that has no thickness. */
function hullPoints(shape: RAPIER.Shape): Vec3[] {
  if (shape instanceof RAPIER.Ball) return [{ x: 0, y: 0, z: 0 }];
  if (shape instanceof RAPIER.Capsule) {
    return [-shape.halfHeight, shape.halfHeight].map((y) => ({ x: 0, y, z: 0 }));
  }
  if (shape instanceof RAPIER.Cuboid || shape instanceof RAPIER.RoundCuboid) {
    const { x, y, z } = shape.halfExtents;
    return Array.from({ length: 8 }, (_, i) => ({
      x: i & 1 ? x : -x,
      y: i & 2 ? y : -y,
      z: i & 4 ? z : -z,
    }));
  }
  if (shape instanceof RAPIER.Cylinder || shape instanceof RAPIER.RoundCylinder) {
    return [...ring(shape.radius, -shape.halfHeight), ...ring(shape.radius, shape.halfHeight)];
  }
  if (shape instanceof RAPIER.Cone || shape instanceof RAPIER.RoundCone) {
    return [...ring(shape.radius, -shape.halfHeight), { x: 0, y: shape.halfHeight, z: 0 }];
  }
  if (shape instanceof RAPIER.Segment) return [shape.a, shape.b];
  if (shape instanceof RAPIER.Triangle || shape instanceof RAPIER.RoundTriangle) {
    return [shape.a, shape.b, shape.c];
  }
  if (shape instanceof RAPIER.ConvexPolyhedron || shape instanceof RAPIER.RoundConvexPolyhedron) {
    return toPoints(shape.vertices);
  }
  throw new TypeError('this kind of shape is not supported');
}

function placed(world: World, child: CompoundChild): Shape {
  try {
    return Shape.compound(world, [child]);
  } finally {
    child.shape.destroy();
  }
}

/** Rapier counts cells, stores heights column by column, and centres the field. */
function heightField(world: World, { nrows, ncols, heights, scale }: RAPIER.Heightfield): Shape {
  const [rows, columns] = [nrows + 1, ncols + 1];
  if (scale.x < 0 || scale.z < 0) {
    throw new RangeError('it is mirrored along X or Z, and Rapier collides with no such field');
  }
  const shape = Shape.heightField(world, {
    rows,
    columns,
    spacingX: scale.x / ncols,
    spacingZ: scale.z / nrows,
    otherDiagonal: true,
    heights: heights.map(
      (_, i) => scale.y * (heights[(i % columns) * rows + Math.floor(i / columns)] ?? NaN),
    ),
  });
  return placed(world, { shape, position: { x: -scale.x / 2, y: 0, z: -scale.z / 2 } });
}

function halfSpace(world: World, { normal }: RAPIER.HalfSpace): Shape {
  const length = Math.hypot(normal.x, normal.y, normal.z);
  const [x, y, z] = [normal.x / length, normal.y / length, normal.z / length];
  const fromUp: Quat = y > -1 ? { x: z, y: 0, z: -x, w: 1 + y } : { x: 1, y: 0, z: 0, w: 0 };
  const depth = -HALF_SPACE_SIZE / 2;
  const shape = Shape.box(world, { x: HALF_SPACE_SIZE, y: HALF_SPACE_SIZE, z: HALF_SPACE_SIZE });
  return placed(world, {
    shape,
    position: { x: x * depth, y: y * depth, z: z * depth },
    rotation: fromUp,
  });
}

function polyline(world: World, { vertices, indices }: RAPIER.Polyline): Shape {
  // A triangle without area is a segment, and a mesh sorts them into a tree.
  return Shape.mesh(world, {
    vertices,
    indices: [...indices].flatMap((end, i) => (i % 2 ? [end, end] : [end])),
  });
}

function compound(world: World, shape: RAPIER.Compound, grids: VoxelShape[]): Shape {
  const children: CompoundChild[] = [];
  try {
    for (const [i, child] of shape.shapes.entries()) {
      const [position, rotation] = [shape.positions[i], shape.rotations[i]];
      children.push({ shape: convertShape(world, child, grids), position, rotation });
    }
    return Shape.compound(world, children);
  } finally {
    for (const child of children) child.shape.destroy();
  }
}

/** Voxels stay in JavaScript. They are added to `grids`, to be released after the shape's last use. */
export function convertShape(world: World, shape: RAPIER.Shape, grids: VoxelShape[]): Shape {
  if (shape instanceof RAPIER.Ball && shape.radius !== 0) return Shape.sphere(world, shape.radius);
  if (shape instanceof RAPIER.Cuboid) {
    const { x, y, z } = shape.halfExtents;
    if (x * y * z !== 0) return Shape.box(world, { x: 2 * x, y: 2 * y, z: 2 * z });
  }
  if (shape instanceof RAPIER.Capsule && shape.radius !== 0) {
    return Shape.capsule(world, shape.radius, 2 * (shape.halfHeight + shape.radius));
  }
  if (shape instanceof RAPIER.Cylinder && shape.radius * shape.halfHeight !== 0) {
    return Shape.cylinder(world, shape.radius, 2 * shape.halfHeight);
  }
  if (shape instanceof RAPIER.TriMesh) {
    return Shape.mesh(world, { vertices: shape.vertices, indices: shape.indices });
  }
  if (shape instanceof RAPIER.Compound) return compound(world, shape, grids);
  if (shape instanceof RAPIER.Heightfield) return heightField(world, shape);
  if (shape instanceof RAPIER.HalfSpace) return halfSpace(world, shape);
  if (shape instanceof RAPIER.Polyline) return polyline(world, shape);
  if (shape instanceof RAPIER.Voxels) {
    const grid = new VoxelShape(world, shape);
    grids.push(grid);
    return grid.shape;
  }
  return Shape.hull(
    world,
    hullPoints(shape),
    'borderRadius' in shape ? Number(shape.borderRadius) : 0,
  );
}
