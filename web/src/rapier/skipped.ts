import RAPIER from '@dimforge/rapier3d-compat';
import { AmbleError } from '../error.js';

/** A collider that cannot be mirrored. Characters pass through it. */
export interface Skipped {
  collider: RAPIER.Collider;
  /** Its kind of shape and what is wrong, such as "TriMesh: a soft body is not supported". */
  reason: string;
}

/** A call from inside the world's step is the caller's mistake, and no collider's. */
export function isBusy(error: Error): boolean {
  return error instanceof AmbleError && error.code === 'AMBLE_ERROR_BUSY';
}

export function skip(collider: RAPIER.Collider, why: string): Skipped {
  return { collider, reason: `${RAPIER.ShapeType[collider.shapeType()]}: ${why}` };
}
