// Rapier's voxels as a geometry source.
import type RAPIER from '@dimforge/rapier3d-compat';
import type { Bounds, Vec3 } from '../generated/abi.js';
import { Shape, type Sink } from '../shape.js';
import type { World } from '../world.js';

/** Cells along each axis; a power of two. */
const CHUNK_SIZE = 8;

interface Chunk {
  /** Its lowest cell. */
  corner: Vec3;
  /** For each cell, its id plus one, or zero if it is empty. */
  cells: Uint32Array;
}

const AXES = ['x', 'y', 'z'] as const;
const onEachAxis = (value: (axis: keyof Vec3) => number): Vec3 => ({
  x: value('x'),
  y: value('y'),
  z: value('z'),
});

const cornerOf = (cell: number): number => cell & -CHUNK_SIZE;
const keyOf = (x: number, y: number, z: number): string =>
  `${cornerOf(x)},${cornerOf(y)},${cornerOf(z)}`;

function indexIn({ corner }: Chunk, x: number, y: number, z: number): number {
  return ((x - corner.x) * CHUNK_SIZE + (y - corner.y)) * CHUNK_SIZE + (z - corner.z);
}

export class VoxelShape {
  readonly shape: Shape;
  readonly #size: Vec3;
  readonly #cube: Shape;
  readonly #chunks = new Map<string, Chunk>();
  /** The first and last cells that the shape has room for. */
  readonly #room: Bounds;
  #latest: Chunk | undefined;
  #idsGiven = 0;

  /** `data` must hold cells, as it does when it comes from Rapier. */
  constructor(world: World, { data, voxelSize }: RAPIER.Voxels) {
    this.#size = onEachAxis((axis) => voxelSize[axis]);
    for (let i = 0; i < data.length; i += 3) {
      this.#write(data[i] ?? 0, data[i + 1] ?? 0, data[i + 2] ?? 0, true);
    }
    const corners = [...this.#chunks.values()].map(({ corner }) => corner);
    const extreme = (axis: keyof Vec3, pick: (a: number, b: number) => number): number =>
      corners.reduce((most, corner) => pick(most, corner[axis]), corners[0]?.[axis] ?? 0);
    this.#room = {
      min: onEachAxis((axis) => extreme(axis, Math.min) - CHUNK_SIZE),
      max: onEachAxis((axis) => extreme(axis, Math.max) + 2 * CHUNK_SIZE - 1),
    };
    this.#cube = Shape.box(world, this.#size);
    try {
      this.shape = Shape.source(world, {
        bounds: this.#boundsOf(this.#room),
        emit: (bounds, sink) => this.#emit(bounds, sink),
      });
    } catch (error) {
      this.#cube.destroy();
      throw error;
    }
  }

  /** False if the cell lies beyond the shape's bounds, so that a new shape is needed. */
  set(cell: Vec3, filled: boolean): boolean {
    const { min, max } = this.#room;
    if (AXES.some((axis) => cell[axis] < min[axis] || cell[axis] > max[axis])) return !filled;
    this.#write(cell.x, cell.y, cell.z, filled);
    this.shape.invalidate(this.#boundsOf({ min: cell, max: cell }));
    return true;
  }

  /** The world keeps a source's callback for good, which must not keep the voxels too. */
  release(): void {
    this.#chunks.clear();
    this.#cube.destroy();
  }

  #write(x: number, y: number, z: number, filled: boolean): void {
    let chunk = this.#latest;
    if (
      chunk?.corner.x !== cornerOf(x) ||
      chunk.corner.y !== cornerOf(y) ||
      chunk.corner.z !== cornerOf(z)
    ) {
      const key = keyOf(x, y, z);
      chunk = this.#chunks.get(key) ?? {
        corner: { x: cornerOf(x), y: cornerOf(y), z: cornerOf(z) },
        cells: new Uint32Array(CHUNK_SIZE ** 3),
      };
      this.#chunks.set(key, chunk);
      this.#latest = chunk;
    }
    chunk.cells[indexIn(chunk, x, y, z)] = filled ? ++this.#idsGiven : 0;
  }

  #boundsOf({ min, max }: Bounds): Bounds {
    return {
      min: onEachAxis((axis) => min[axis] * this.#size[axis]),
      max: onEachAxis((axis) => (max[axis] + 1) * this.#size[axis]),
    };
  }

  *#chunksNear({ min, max }: Bounds): Generator<Chunk> {
    const span = onEachAxis((axis) => (cornerOf(max[axis]) - cornerOf(min[axis])) / CHUNK_SIZE + 1);
    if (span.x * span.y * span.z > this.#chunks.size) {
      yield* this.#chunks.values();
      return;
    }
    for (let x = cornerOf(min.x); x <= max.x; x += CHUNK_SIZE) {
      for (let y = cornerOf(min.y); y <= max.y; y += CHUNK_SIZE) {
        for (let z = cornerOf(min.z); z <= max.z; z += CHUNK_SIZE) {
          const chunk = this.#chunks.get(keyOf(x, y, z));
          if (chunk) yield chunk;
        }
      }
    }
  }

  #emit(bounds: Bounds, sink: Sink): void {
    const size = this.#size;
    const cellOf = (point: Vec3): Vec3 =>
      onEachAxis((axis) => Math.floor(point[axis] / size[axis]));
    const wanted = { min: cellOf(bounds.min), max: cellOf(bounds.max) };
    for (const chunk of this.#chunksNear(wanted)) {
      const min = onEachAxis((axis) => Math.max(wanted.min[axis], chunk.corner[axis]));
      const max = onEachAxis((axis) =>
        Math.min(wanted.max[axis], chunk.corner[axis] + CHUNK_SIZE - 1),
      );
      for (let x = min.x; x <= max.x; x++) {
        for (let y = min.y; y <= max.y; y++) {
          for (let z = min.z; z <= max.z; z++) {
            const stored = chunk.cells[indexIn(chunk, x, y, z)];
            if (!stored) continue;
            const position = {
              x: (x + 0.5) * size.x,
              y: (y + 0.5) * size.y,
              z: (z + 0.5) * size.z,
            };
            sink.addShape(stored - 1, { shape: this.#cube, position });
          }
        }
      }
    }
  }
}
