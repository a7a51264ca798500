import RAPIER from '@dimforge/rapier3d-compat';
import type { Character, Outlook } from '../character.js';

const { ALL, KINEMATIC_FIXED } = RAPIER.ActiveCollisionTypes;

/** Rapier's capsules run along Y, and one that lies runs along its character's Z. */
const LYING = { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 };
const UPRIGHT = { x: 0, y: 0, z: 0, w: 1 };

function shapeOf({ shape, radius, height, length }: Outlook): RAPIER.Shape {
  if (shape === 'box') return new RAPIER.Cuboid(radius, height / 2, radius);
  if (shape === 'cylinder') return new RAPIER.Cylinder(height / 2, radius);
  return new RAPIER.Capsule((length || height) / 2 - radius, radius);
}

/**
 * A character's shape in Rapier, for its queries and sensors. It is in no solver group, because
 * a kinematic capsule that pushes has endless strength and shoves crates through walls.
 */
export class StandIn {
  readonly body: RAPIER.RigidBody;
  readonly collider: RAPIER.Collider;
  #shaped: Outlook | undefined;
  #meetsFixed = true;

  constructor(
    readonly physics: RAPIER.World,
    readonly character: Character,
    /** The adapter keeps it up to date. */
    readonly fixedSensors: ReadonlySet<RAPIER.Collider>,
  ) {
    this.body = physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased());
    const capsule = RAPIER.ColliderDesc.capsule(1, 1)
      .setSolverGroups(0)
      .setActiveCollisionTypes(ALL);
    this.collider = physics.createCollider(capsule, this.body);
    this.follow();
  }

  /**
   * Rapier's queries find a collider by where it was as the latest step ended. So each step carries
   * the collider on to where the character is heading, and this then puts it right. Sensors see it
   * where it is as a step begins.
   */
  follow(): void {
    const outlook = this.character.getOutlook(0);
    const { position: center, rotation } = outlook.pose;
    const { velocity } = this.character.getState();
    this.#takeShape(outlook);
    const dt = this.physics.timestep;
    this.body.setTranslation(center, false);
    this.body.setRotation(rotation, false);
    this.body.setNextKinematicTranslation({
      x: center.x + velocity.x * dt,
      y: center.y + velocity.y * dt,
      z: center.z + velocity.z * dt,
    });
    this.#meetFixedIf(this.#isNearFixedSensor(outlook));
  }

  #takeShape(outlook: Outlook): void {
    const sizes = ['shape', 'radius', 'height', 'length'] as const;
    if (sizes.every((name) => outlook[name] === this.#shaped?.[name])) return;
    this.#shaped = outlook;
    this.collider.setShape(shapeOf(outlook));
    this.collider.setRotationWrtParent(outlook.length > 0 ? LYING : UPRIGHT);
  }

  #isNearFixedSensor({ pose, radius, height, length }: Outlook): boolean {
    if (this.fixedSensors.size === 0) return false;
    // As far as a box's corner, whichever way it is turned.
    const half = Math.hypot(Math.max(height, length) / 2, radius, radius);
    const reach = { x: half, y: half, z: half };
    let found = false;
    this.physics.collidersWithAabbIntersectingAabb(pose.position, reach, (collider) => {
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
