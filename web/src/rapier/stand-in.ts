import RAPIER from '@dimforge/rapier3d-compat';
import type { Character } from '../character.js';
import type { Quat, Vec3 } from '../generated/abi.js';

function rotate({ x, y, z, w }: Quat, v: Vec3): Vec3 {
  const t = { x: 2 * (y * v.z - z * v.y), y: 2 * (z * v.x - x * v.z), z: 2 * (x * v.y - y * v.x) };
  return {
    x: v.x + w * t.x + y * t.z - z * t.y,
    y: v.y + w * t.y + z * t.x - x * t.z,
    z: v.z + w * t.z + x * t.y - y * t.x,
  };
}

/**
 * A character's capsule in Rapier, for its queries and sensors. It is in no solver group, because
 * a kinematic capsule that pushes has endless strength and shoves crates through walls.
 */
export class StandIn {
  readonly body: RAPIER.RigidBody;
  readonly collider: RAPIER.Collider;
  readonly #centerOffset: Vec3;
  #radius = 0;
  #height = 0;

  constructor(
    physics: RAPIER.World,
    readonly character: Character,
  ) {
    this.#centerOffset = character.getSettings().centerOffset;
    this.body = physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased());
    const capsule = RAPIER.ColliderDesc.capsule(1, 1)
      .setSolverGroups(0)
      .setActiveCollisionTypes(RAPIER.ActiveCollisionTypes.ALL);
    this.collider = physics.createCollider(capsule, this.body);
    this.follow();
  }

  follow(): void {
    const { position, rotation, radius, height } = this.character.getState();
    if (radius !== this.#radius || height !== this.#height) {
      this.collider.setShape(new RAPIER.Capsule(height / 2 - radius, radius));
      [this.#radius, this.#height] = [radius, height];
    }
    const { x, y, z } = rotate(rotation, {
      ...this.#centerOffset,
      y: this.#centerOffset.y + height / 2,
    });
    this.body.setTranslation({ x: position.x + x, y: position.y + y, z: position.z + z }, false);
    this.body.setRotation(rotation, false);
  }
}
