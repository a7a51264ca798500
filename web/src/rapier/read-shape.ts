// A collider's `shape` is the object that the game made it from, whose arrays and sizes the game may
// have used again since. What Rapier collides with is its own copy.
import RAPIER from '@dimforge/rapier3d-compat';
import type { Vec3 } from '../generated/abi.js';
import { rotate, toPoints } from './vectors.js';

/** A share of a point's coordinates that is more than floats can lose. */
const ROUNDING = 1e-5;

function liesOn(collider: RAPIER.Collider, local: Vec3): boolean {
  const [origin, arm] = [collider.translation(), rotate(collider.rotation(), local)];
  const [x, y, z] = [origin.x + arm.x, origin.y + arm.y, origin.z + arm.z];
  const nearest = collider.projectPoint({ x, y, z }, false)?.point;
  const size = 1 + Math.hypot(x, y, z) + Math.hypot(arm.x, arm.y, arm.z);
  return !!nearest && Math.hypot(nearest.x - x, nearest.y - y, nearest.z - z) <= ROUNDING * size;
}

/** Rapier does not give these back, so the game's are checked against the collider. */
function polylineVertices(collider: RAPIER.Collider, indices: Uint32Array): Float32Array {
  const { vertices = new Float32Array() } = collider.shape as Partial<RAPIER.Polyline>;
  const points = toPoints(vertices);
  if (indices.every((index) => points[index] && liesOn(collider, points[index]))) return vertices;
  throw new RangeError(
    'Rapier does not give its vertices back, and the array that held them is gone or has changed',
  );
}

export function readShape(physics: RAPIER.World, collider: RAPIER.Collider): RAPIER.Shape {
  if (collider.isDeformable()) throw new TypeError('a soft body is not supported');
  const shape = RAPIER.Shape.fromRaw(physics.colliders.raw, collider.handle);
  if (shape instanceof RAPIER.Polyline) shape.vertices = polylineVertices(collider, shape.indices);
  return shape;
}
