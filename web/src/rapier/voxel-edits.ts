// Rapier does not say which voxel changed, and reading a large grid again takes longer than a tick.
// So a collider of voxels gets its own `setVoxel` and `setShape`, which also tell the listeners.
import type RAPIER from '@dimforge/rapier3d-compat';
import type { Vec3 } from '../generated/abi.js';

/** Null stands for a whole new shape. */
export type VoxelEdit = { cell: Vec3; filled: boolean } | null;

type Listener = (edit: VoxelEdit) => void;

const listenersByCollider = new WeakMap<RAPIER.Collider, Set<Listener>>();

function intercept(collider: RAPIER.Collider): Set<Listener> {
  const listeners = new Set<Listener>();
  const [setVoxel, setShape] = [collider.setVoxel.bind(collider), collider.setShape.bind(collider)];
  collider.setVoxel = (x, y, z, filled) => {
    setVoxel(x, y, z, filled);
    // WebAssembly cuts the coordinates to integers in the same way.
    for (const listener of listeners) listener({ cell: { x: x | 0, y: y | 0, z: z | 0 }, filled });
  };
  collider.setShape = (shape) => {
    setShape(shape);
    for (const listener of listeners) listener(null);
  };
  listenersByCollider.set(collider, listeners);
  return listeners;
}

/** Returns the function that stops it. */
export function listenForEdits(collider: RAPIER.Collider, listener: Listener): () => void {
  const listeners = listenersByCollider.get(collider) ?? intercept(collider);
  listeners.add(listener);
  return () => listeners.delete(listener);
}
