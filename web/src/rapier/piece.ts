import RAPIER from '@dimforge/rapier3d-compat';
import type { Shape } from '../shape.js';
import type { World } from '../world.js';
import { readShape } from './read-shape.js';
import { convertShape } from './shapes.js';
import { isBusy, skip, type Skipped } from './skipped.js';
import { listenForEdits, type VoxelEdit } from './voxel-edits.js';
import type { VoxelShape } from './voxels.js';

/** One collider's shape in Amble, or the reason why it has none. */
export class Piece {
  readonly shape: Shape | null = null;
  readonly skipped: Skipped | null = null;
  /** The collider has changed in a way that cannot be seen. */
  stale = false;
  readonly #grids: VoxelShape[] = [];
  readonly #edits: VoxelEdit[] = [];
  readonly #stopListening: (() => void) | undefined;
  /** The game's object for the shape. It may be reused, so only its identity means anything. */
  readonly #token: RAPIER.Shape | undefined;

  constructor(
    world: World,
    physics: RAPIER.World,
    readonly collider: RAPIER.Collider,
  ) {
    try {
      if (collider.shapeType() === RAPIER.ShapeType.Voxels) {
        this.#stopListening = listenForEdits(collider, (edit) => this.#edits.push(edit));
      } else {
        this.#token = collider.shape;
      }
      this.shape = convertShape(world, readShape(physics, collider), this.#grids);
    } catch (error) {
      if (!(error instanceof Error) || isBusy(error)) throw error;
      this.skipped = skip(collider, error.message);
    }
  }

  /** Takes in small changes to the collider. False if a new piece is needed. */
  catchUp(): boolean {
    if (this.#token) return !this.stale && this.#token === this.collider.shape;
    const [grid] = this.#grids;
    this.stale ||= !this.#edits
      .splice(0)
      .every((edit) => edit && grid?.set(edit.cell, edit.filled));
    return !this.stale;
  }

  /** No body may use it any more. */
  destroy(): void {
    this.#stopListening?.();
    this.shape?.destroy();
    for (const grid of this.#grids) grid.release();
  }
}
