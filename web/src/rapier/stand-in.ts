import RAPIER from '@dimforge/rapier3d-compat';
import type { Character } from '../character.js';
import type { Vec3 } from '../generated/abi.js';
import { rotate } from './vectors.js';

const { ALL, KINEMATIC_FIXED } = RAPIER.ActiveCollisionTypes;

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
  #meetsFixed = true;

  constructor(
    readonly physics: RAPIER.World,
    readonly character: Character,
    /** The adapter keeps it up to date. */
    readonly fixedSensors: ReadonlySet<RAPIER.Collider>,
  ) {
    this.#centerOffset = character.getSettings().centerOffset;
    this.body = physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased());
    const capsule = RAPIER.ColliderDesc.capsule(1, 1)
      .setSolverGroups(0)
      .setActiveCollisionTypes(ALL);
    this.collider = physics.createCollider(capsule, this.body);
    this.follow();
  }

  /**
   * Rapier's queries find a collider by where it was as the latest step ended. So each step carries
   * the capsule on to where the character is heading, and this then puts it right. Sensors see it
   * where it is as a step begins.
   */
  follow(): void {
    const { position, velocity, rotation, radius, height } = this.character.getState();
    if (radius !== this.#radius || height !== this.#height) {
      this.collider.setShape(new RAPIER.Capsule(height / 2 - radius, radius));
      [this.#radius, this.#height] = [radius, height];
    }
    const { x, y, z } = rotate(rotation, {
      ...this.#centerOffset,
      y: this.#centerOffset.y + height / 2,
    });
    const center = { x: position.x + x, y: position.y + y, z: position.z + z };
    const dt = this.physics.timestep;
    this.body.setTranslation(center, false);
    this.body.setRotation(rotation, false);
    this.body.setNextKinematicTranslation({
      x: center.x + velocity.x * dt,
      y: center.y + velocity.y * dt,
      z: center.z + velocity.z * dt,
    });
    this.#meetFixedIf(this.#isNearFixedSensor(center));
  }

  #isNearFixedSensor(center: Vec3): boolean {
    if (this.fixedSensors.size === 0) return false;
    const reach = { x: this.#height / 2, y: this.#height / 2, z: this.#height / 2 };
    let found = false;
    this.physics.collidersWithAabbIntersectingAabb(center, reach, (collider) => {
      found ||= this.fixedSensors.has(collider);
      return !found;
    });
    return found;
  }

  /**
   * Contacts with the level cost more than the character does, and nothing responds to them. Rapier
   * has one switch for fixed solids and fixed sensors, so it is on only near such a sensor.
   */
  #meetFixedIf(near: boolean): void {
    if (near === this.#meetsFixed) return;
    this.#meetsFixed = near;
    const others = this.collider.activeCollisionTypes() & ~KINEMATIC_FIXED;
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- they are flags
    this.collider.setActiveCollisionTypes(near ? others | KINEMATIC_FIXED : others);
  }
}
