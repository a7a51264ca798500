// Takes what a three.js object draws as geometry to walk on.
import {
  type BatchedMesh,
  Box3,
  type InstancedMesh,
  type LOD,
  Matrix4,
  type Mesh,
  type Object3D,
  Vector3,
} from 'three';
import { Body, type BodyOptions } from './body.js';
import type * as abi from './generated/abi.js';
import { Shape } from './shape.js';
import type { World } from './world.js';

export interface Triangles {
  /** m; the middle of the triangles in the world, so that floats stay exact far from its origin. */
  origin: abi.Vec3;
  /** m from `origin`; x, y, z for each corner of each triangle. */
  vertices: Float32Array;
}

export interface CollectOptions {
  /** False leaves out an object and its children. Default: whether it is visible. */
  include?: (object: Object3D) => boolean;
}

export interface LevelOptions
  extends CollectOptions, Omit<BodyOptions, 'shape' | keyof abi.BodyMotion> {
  /** Default false. If true, a triangle collides only on the side that three.js calls its front. */
  oneSided?: boolean;
}

/** One drawing of a range of a mesh's corners. */
interface Placement {
  mesh: Mesh;
  matrix: Matrix4;
  start: number;
  count: number;
}

/** For a deleted instance, three.js throws or, in older versions, gives -1. */
function isLive(mesh: BatchedMesh, id: number): boolean {
  try {
    return mesh.getGeometryIdAt(id) >= 0;
  } catch {
    return false;
  }
}

function batchedPlacements(mesh: BatchedMesh): Placement[] {
  const placements: Placement[] = [];
  for (let id = 0, seen = 0; seen < mesh.instanceCount && id < mesh.maxInstanceCount; id++) {
    if (!isLive(mesh, id)) continue;
    seen++;
    if (!mesh.getVisibleAt(id)) continue;
    const { start, count } = mesh.getGeometryRangeAt(mesh.getGeometryIdAt(id));
    const matrix = mesh.getMatrixAt(id, new Matrix4()).premultiply(mesh.matrixWorld);
    placements.push({ mesh, matrix, start, count });
  }
  return placements;
}

// The `is` flags also hold for objects from another copy of three.js, where instanceof does not.
function placementsOf(object: Object3D): Placement[] {
  if (!('isMesh' in object)) return [];
  const mesh = object as Mesh;
  const { geometry } = mesh;
  if (!geometry.hasAttribute('position')) return [];
  if ('isBatchedMesh' in mesh) return batchedPlacements(mesh as BatchedMesh);
  // Only a shader knows where these copies go. Line2 and its kin draw each segment as one.
  if ('isInstancedBufferGeometry' in geometry && !('isInstancedMesh' in mesh)) return [];
  const { start } = geometry.drawRange;
  const available = (geometry.index ?? geometry.getAttribute('position')).count - start;
  const corners = Math.max(0, Math.min(geometry.drawRange.count, available));
  const range = { mesh, start, count: corners - (corners % 3) };
  if (!('isInstancedMesh' in mesh)) return [{ ...range, matrix: mesh.matrixWorld }];
  const instanced = mesh as InstancedMesh;
  return Array.from({ length: instanced.count }, (_, i) => {
    const matrix = new Matrix4();
    instanced.getMatrixAt(i, matrix);
    return { ...range, matrix: matrix.premultiply(mesh.matrixWorld) };
  });
}

type Include = NonNullable<CollectOptions['include']>;

/** The renderer hides all levels of detail but one, which says nothing of what the game wants. */
function includesLevel(level: Object3D, include: Include): boolean {
  const { visible } = level;
  level.visible = true;
  try {
    return include(level);
  } finally {
    level.visible = visible;
  }
}

/** Of an LOD's levels, only the most detailed that is included. */
function includedChildren(object: Object3D, include: Include): Object3D[] {
  const levels = 'isLOD' in object ? (object as LOD).levels.map((level) => level.object) : [];
  const chosen = levels.find((level) => includesLevel(level, include));
  return object.children.filter((child) =>
    levels.includes(child) ? child === chosen : include(child),
  );
}

function forEachCorner(placements: Placement[], visit: (corner: Vector3) => void): void {
  const corner = new Vector3();
  for (const { mesh, matrix, start, count } of placements) {
    const { index } = mesh.geometry;
    const mirrored = matrix.determinant() < 0;
    for (let i = 0; i < count; i++) {
      const at = start + (mirrored ? i + 2 - 2 * (i % 3) : i);
      visit(mesh.getVertexPosition(index ? index.getX(at) : at, corner).applyMatrix4(matrix));
    }
  }
}

/** The triangles under `root` as they are posed now: instanced, batched, morphed or skinned. */
export function collectTriangles(
  root: Object3D,
  { include = (object) => object.visible }: CollectOptions = {},
): Triangles {
  root.updateWorldMatrix(true, false);
  root.updateMatrixWorld(true);
  const gather = (object: Object3D): Placement[] =>
    placementsOf(object).concat(includedChildren(object, include).flatMap(gather));
  const placements = include(root) ? gather(root) : [];

  const bounds = new Box3();
  forEachCorner(placements, (corner) => bounds.expandByPoint(corner));
  const origin = bounds.getCenter(new Vector3());

  const vertices = new Float32Array(3 * placements.reduce((sum, { count }) => sum + count, 0));
  let written = 0;
  forEachCorner(placements, (corner) => corner.sub(origin).toArray(vertices, 3 * written++));
  return { origin, vertices };
}

/** Makes one body of everything under `root`, where it stands in the three.js world. */
export function createLevel(
  world: World,
  root: Object3D,
  { include, oneSided, ...options }: LevelOptions = {},
): Body {
  const { origin, vertices } = collectTriangles(root, { include });
  const shape = Shape.mesh(world, { vertices, oneSided });
  try {
    return new Body(world, { ...options, shape, position: origin });
  } finally {
    shape.destroy();
  }
}
