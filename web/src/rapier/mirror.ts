import type RAPIER from '@dimforge/rapier3d-compat';
import { Body, type BodyOptions } from '../body.js';
import type { Pose } from '../generated/abi.js';
import type { Impulse } from '../reports.js';
import type { Shape } from '../shape.js';
import type { World } from '../world.js';
import { massOf } from './mass.js';
import { combine, convertShape } from './shapes.js';

/** What Rapier cannot say about a collider. */
export type Description = Pick<
  BodyOptions,
  'layers' | 'material' | 'surfaceVelocity' | 'filter' | 'userData'
>;

/** A rigid body stands for its solid colliders if it moves; any other collider stands alone. */
export type Anchor = RAPIER.RigidBody | RAPIER.Collider;

export const isRigidBody = (anchor: Anchor): anchor is RAPIER.RigidBody => 'bodyType' in anchor;

function shapeOf(world: World, anchor: Anchor, colliders: RAPIER.Collider[]): Shape {
  if (!isRigidBody(anchor)) return convertShape(world, anchor.shape);
  const children = colliders.map((collider) => ({
    position: collider.translationWrtParent() ?? undefined,
    rotation: collider.rotationWrtParent() ?? undefined,
    shape: convertShape(world, collider.shape),
  }));
  const [only, ...others] = children;
  const offset = only && { ...only.position, turn: only.rotation?.w === 1 ? 0 : 1 };
  const centred = offset && Object.values(offset).every((value) => value === 0);
  return only && centred && others.length === 0 ? only.shape : combine(world, children);
}

function giveImpulse(body: RAPIER.RigidBody, { impulse, point, shift }: Impulse): void {
  body.applyImpulseAtPoint(impulse, point, true);
  if (shift.x === 0 && shift.y === 0 && shift.z === 0) return;
  const { x, y, z } = body.translation();
  body.setTranslation({ x: x + shift.x, y: y + shift.y, z: z + shift.z }, true);
}

/** Whatever a mirror has to be made again for. */
function traitsOf(anchor: Anchor, colliders: RAPIER.Collider[]): unknown[] {
  const own = isRigidBody(anchor) ? [anchor.bodyType(), anchor.mass()] : [anchor.isSensor()];
  return [...own, ...colliders.map((collider) => collider.shape)];
}

/** One body of Amble's that follows one thing in Rapier. */
export class Mirror {
  readonly body: Body;
  /** The next change of pose is a jump, and not travel. */
  teleported = false;
  #traits: unknown[] = [];
  #pose: Pose;
  #resting = false;

  constructor(
    world: World,
    readonly anchor: Anchor,
    public colliders: RAPIER.Collider[],
    description: Description,
    readonly givesImpulses: boolean,
  ) {
    this.#pose = { position: anchor.translation(), rotation: anchor.rotation() };
    const options = this.#options(world);
    try {
      this.body = new Body(world, { ...description, ...options, ...this.#pose });
    } finally {
      options.shape.destroy();
    }
  }

  #options(world: World): BodyOptions {
    const { anchor, colliders } = this;
    const options: BodyOptions = {
      shape: shapeOf(world, anchor, colliders),
      kind: 'static',
      sensor: !isRigidBody(anchor) && anchor.isSensor(),
      takeImpulse: null,
    };
    if (isRigidBody(anchor) && anchor.isDynamic()) {
      Object.assign(options, massOf(anchor), { kind: 'dynamic' });
      if (this.givesImpulses) options.takeImpulse = (impulse) => giveImpulse(anchor, impulse);
    }
    this.#traits = traitsOf(anchor, colliders);
    return options;
  }

  /** Reads shapes and mass again. The body stays the same one, so its riders keep their ground. */
  rebuild(): void {
    const options = this.#options(this.body.world);
    try {
      this.body.configure(options);
    } finally {
      options.shape.destroy();
    }
    this.#resting = false;
  }

  follow(colliders: RAPIER.Collider[]): void {
    const { anchor } = this;
    const traits = traitsOf(anchor, colliders);
    this.colliders = colliders;
    if (
      traits.length !== this.#traits.length ||
      traits.some((trait, i) => trait !== this.#traits[i])
    ) {
      this.rebuild();
    }

    const pose = { position: anchor.translation(), rotation: anchor.rotation() };
    const moved = !samePose(pose, this.#pose);
    this.#pose = pose;
    if (this.teleported) this.body.teleport(pose.position, pose.rotation);
    this.teleported = false;

    if (!isRigidBody(anchor) || !anchor.isDynamic()) {
      if (moved) this.body.move(pose.position, pose.rotation);
      return;
    }
    // A body that falls asleep reports once more, to say that it has stopped.
    const resting = anchor.isSleeping() && !moved;
    if (!resting || !this.#resting) {
      this.body.setMotion({
        ...pose,
        linearVelocity: anchor.linvel(),
        angularVelocity: anchor.angvel(),
      });
    }
    this.#resting = resting;
  }
}

function samePose({ position: p, rotation: q }: Pose, { position: r, rotation: s }: Pose): boolean {
  return (
    p.x === r.x &&
    p.y === r.y &&
    p.z === r.z &&
    q.x === s.x &&
    q.y === s.y &&
    q.z === s.z &&
    q.w === s.w
  );
}
