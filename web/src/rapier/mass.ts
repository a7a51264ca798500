import type RAPIER from '@dimforge/rapier3d-compat';
import type { BodyOptions } from '../body.js';
import type { Quat, Vec3 } from '../generated/abi.js';

/** The body's own axes, in the world's. */
function axesOf({ x, y, z, w }: Quat): Vec3[] {
  return [
    { x: 1 - 2 * (y * y + z * z), y: 2 * (x * y + z * w), z: 2 * (x * z - y * w) },
    { x: 2 * (x * y - z * w), y: 1 - 2 * (x * x + z * z), z: 2 * (y * z + x * w) },
    { x: 2 * (x * z + y * w), y: 2 * (y * z - x * w), z: 1 - 2 * (x * x + y * y) },
  ];
}

/** Uses Rapier's effective values, so that a body with locked axes is met as one on a hinge. */
export function massOf(
  body: RAPIER.RigidBody,
): Pick<BodyOptions, 'mass' | 'centerOfMass' | 'inverseInertia'> {
  // Rapier would otherwise leave a new body's mass until its next step.
  body.recomputeMassPropertiesFromColliders();
  const { x, y, z } = body.effectiveInvMass();
  const inverseMass = Math.max(x, y, z);
  const { m11, m12, m13, m22, m23, m33 } = body.effectiveWorldInvInertia();
  const between = (a: Vec3, b: Vec3): number =>
    m11 * (a.x * b.x) +
    m22 * (a.y * b.y) +
    m33 * (a.z * b.z) +
    m12 * (a.x * b.y + a.y * b.x) +
    m13 * (a.x * b.z + a.z * b.x) +
    m23 * (a.y * b.z + a.z * b.y);
  const axes = axesOf(body.rotation());
  return {
    mass: inverseMass > 0 ? 1 / inverseMass : 0,
    centerOfMass: body.localCom(),
    inverseInertia: axes.flatMap((a, row) =>
      axes.map((b, column) => (row === column ? Math.max(0, between(a, b)) : between(a, b))),
    ),
  };
}
