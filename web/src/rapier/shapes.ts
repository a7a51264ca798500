// Rapier's shapes as Amble's.
import RAPIER from '@dimforge/rapier3d-compat';
import type { Bounds, Quat, Vec3 } from '../generated/abi.js';
import { type CompoundChild, Shape } from '../shape.js';
import type { World } from '../world.js';

/** Sides of a cone or rounded cylinder: as many as the core gives a cylinder. */
const SIDES = 64;
/** m; a half-space becomes a box of this size, whose top is its plane. */
const HALF_SPACE_SIZE = 20_000;

function toPoints(coordinates: ArrayLike<number>): Vec3[] {
  return Array.from({ length: coordinates.length / 3 }, (_, i) => ({
    x: coordinates[3 * i] ?? NaN,
    y: coordinates[3 * i + 1] ?? NaN,
    z: coordinates[3 * i + 2] ?? NaN,
  }));
}

function ring(radius: number, y: number): Vec3[] {
  return Array.from({ length: SIDES }, (_, i) => {
    const angle = (2 * Math.PI * i) / SIDES;
    return { x: radius * Math.cos(angle), y, z: radius * Math.sin(angle) };
  });
}

/** The points of the shapes that become hulls. */
function hullPoints(shape: RAPIER.Shape): Vec3[] {
  if (shape instanceof RAPIER.RoundCuboid) {
    const { x, y, z } = shape.halfExtents;
    return Array.from({ length: 8 }, (_, i) => ({
      x: i & 1 ? x : -x,
      y: i & 2 ? y : -y,
      z: i & 4 ? z : -z,
    }));
  }
  if (shape instanceof RAPIER.RoundCylinder) {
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
  throw new TypeError(
    `Amble does not know Rapier's shape type ${shape.type}, or it is from another copy of Rapier`,
  );
}

/** Makes a compound and lets go of its parts. */
export function combine(world: World, children: CompoundChild[]): Shape {
  try {
    return Shape.compound(world, children);
  } finally {
    for (const { shape } of children) shape.destroy();
  }
}

/** Rapier counts cells, stores heights column by column, and centres the field. */
function heightField(world: World, { nrows, ncols, heights, scale }: RAPIER.Heightfield): Shape {
  const [rows, columns] = [nrows + 1, ncols + 1];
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
  return combine(world, [{ shape, position: { x: -scale.x / 2, y: 0, z: -scale.z / 2 } }]);
}

function halfSpace(world: World, { normal }: RAPIER.HalfSpace): Shape {
  const length = Math.hypot(normal.x, normal.y, normal.z);
  const [x, y, z] = [normal.x / length, normal.y / length, normal.z / length];
  const fromUp: Quat = y > -1 ? { x: z, y: 0, z: -x, w: 1 + y } : { x: 1, y: 0, z: 0, w: 0 };
  const depth = -HALF_SPACE_SIZE / 2;
  const shape = Shape.box(world, { x: HALF_SPACE_SIZE, y: HALF_SPACE_SIZE, z: HALF_SPACE_SIZE });
  return combine(world, [
    { shape, position: { x: x * depth, y: y * depth, z: z * depth }, rotation: fromUp },
  ]);
}

function polyline(world: World, { vertices, indices }: RAPIER.Polyline): Shape {
  const points = toPoints(vertices);
  const ends = indices.length ? [...indices] : points.slice(1).flatMap((_, i) => [i, i + 1]);
  // A triangle without area is a segment, and a mesh sorts them into a tree.
  return Shape.mesh(world, {
    vertices,
    indices: ends.flatMap((end, i) => (i % 2 ? [end, end] : [end])),
  });
}

function voxels(world: World, { data, voxelSize }: RAPIER.Voxels): Shape {
  const cellOf = ({ x, y, z }: Vec3): Vec3 => ({
    x: Math.floor(x / voxelSize.x),
    y: Math.floor(y / voxelSize.y),
    z: Math.floor(z / voxelSize.z),
  });
  const cells = data instanceof Int32Array ? toPoints(data) : toPoints(data).map(cellOf);
  const ids = new Map(cells.map(({ x, y, z }, id) => [`${x},${y},${z}`, id]));
  const cube = Shape.box(world, voxelSize);

  function* within(bounds: Bounds): Generator<Vec3> {
    const [min, max] = [cellOf(bounds.min), cellOf(bounds.max)];
    const volume = (max.x - min.x + 1) * (max.y - min.y + 1) * (max.z - min.z + 1);
    if (volume > cells.length) {
      yield* cells.filter(
        ({ x, y, z }) =>
          x >= min.x && x <= max.x && y >= min.y && y <= max.y && z >= min.z && z <= max.z,
      );
      return;
    }
    for (let x = min.x; x <= max.x; x++) {
      for (let y = min.y; y <= max.y; y++) {
        for (let z = min.z; z <= max.z; z++) yield { x, y, z };
      }
    }
  }

  return Shape.source(world, {
    emit(bounds, sink) {
      for (const { x, y, z } of within(bounds)) {
        const id = ids.get(`${x},${y},${z}`);
        if (id === undefined) continue;
        const position = {
          x: (x + 0.5) * voxelSize.x,
          y: (y + 0.5) * voxelSize.y,
          z: (z + 0.5) * voxelSize.z,
        };
        sink.addShape(id, { shape: cube, position });
      }
    },
  });
}

export function convertShape(world: World, shape: RAPIER.Shape): Shape {
  if (shape instanceof RAPIER.Ball) return Shape.sphere(world, shape.radius);
  if (shape instanceof RAPIER.Cuboid) {
    const { x, y, z } = shape.halfExtents;
    return Shape.box(world, { x: 2 * x, y: 2 * y, z: 2 * z });
  }
  if (shape instanceof RAPIER.Capsule) {
    return Shape.capsule(world, shape.radius, 2 * (shape.halfHeight + shape.radius));
  }
  if (shape instanceof RAPIER.Cylinder) {
    return Shape.cylinder(world, shape.radius, 2 * shape.halfHeight);
  }
  if (shape instanceof RAPIER.TriMesh) {
    return Shape.mesh(world, { vertices: shape.vertices, indices: shape.indices });
  }
  if (shape instanceof RAPIER.Compound) {
    const children = shape.shapes.map((child, i) => ({
      shape: convertShape(world, child),
      position: shape.positions[i],
      rotation: shape.rotations[i],
    }));
    return combine(world, children);
  }
  if (shape instanceof RAPIER.Heightfield) return heightField(world, shape);
  if (shape instanceof RAPIER.HalfSpace) return halfSpace(world, shape);
  if (shape instanceof RAPIER.Polyline) return polyline(world, shape);
  if (shape instanceof RAPIER.Voxels) return voxels(world, shape);
  return Shape.hull(
    world,
    hullPoints(shape),
    'borderRadius' in shape ? Number(shape.borderRadius) : 0,
  );
}
