import type RAPIER from '@dimforge/rapier3d-compat';
import { Body, type BodyOptions } from '../body.js';
import { AmbleError } from '../error.js';
import type { Pose } from '../generated/abi.js';
import type { Impulse } from '../reports.js';
import { type CompoundChild, Shape } from '../shape.js';
import type { World } from '../world.js';
import { massOf } from './mass.js';
import { Piece } from './piece.js';
import { isBusy, skip, type Skipped } from './skipped.js';

/** What Rapier cannot say about a collider. */
export type Description = Pick<
  BodyOptions,
  'layers' | 'material' | 'surfaceVelocity' | 'filter' | 'userData'
>;

/** A rigid body stands for its solid colliders if it moves; any other collider stands alone. */
export type Anchor = RAPIER.RigidBody | RAPIER.Collider;

export const isRigidBody = (anchor: Anchor): anchor is RAPIER.RigidBody => 'bodyType' in anchor;

const ORIGIN: Pose = { position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } };

/** What all the mirrors of one adapter share. */
export interface Worlds {
  world: World;
  physics: RAPIER.World;
  /** Whether impulses go back to Rapier. */
  impulses: boolean;
}

function poseOn(anchor: Anchor, collider: RAPIER.Collider): Pose {
  if (!isRigidBody(anchor)) return ORIGIN;
  return {
    position: collider.translationWrtParent() ?? ORIGIN.position,
    rotation: collider.rotationWrtParent() ?? ORIGIN.rotation,
  };
}

function giveImpulse(body: RAPIER.RigidBody, { impulse, point, shift }: Impulse): void {
  body.applyImpulseAtPoint(impulse, point, true);
  if (shift.x === 0 && shift.y === 0 && shift.z === 0) return;
  const position = body.translation();
  const freedom = body.effectiveInvMass();
  for (const axis of ['x', 'y', 'z'] as const) {
    if (freedom[axis] > 0) position[axis] += shift[axis];
  }
  body.setTranslation(position, true);
}

/** Whatever else than its shapes a body has to be defined again for. */
function traitsOf(anchor: Anchor): unknown[] {
  return isRigidBody(anchor) ? [anchor.bodyType(), anchor.mass()] : [anchor.isSensor()];
}

/** One body of Amble's that follows one thing in Rapier. */
export class Mirror {
  /** Null while nothing of it can be mirrored. */
  body: Body | null = null;
  colliders: RAPIER.Collider[] = [];
  /** The next change of pose is a jump, and not travel. */
  teleported = false;
  #pieces = new Map<RAPIER.Collider, Piece>();
  /** Why Amble refused the body as a whole, such as for a position that is not a number. */
  #refusal: string | null = null;
  #traits: unknown[] = [];
  #pose = ORIGIN;
  #resting = false;

  constructor(
    readonly worlds: Worlds,
    readonly anchor: Anchor,
    readonly description: Description,
  ) {}

  get skipped(): Skipped[] {
    const refusal = this.#refusal;
    return [...this.#pieces.values()].flatMap(
      ({ collider, skipped }) => skipped ?? (refusal === null ? [] : skip(collider, refusal)),
    );
  }

  /** Has the next `follow` read the collider again. */
  forget(collider: RAPIER.Collider): void {
    const piece = this.#pieces.get(collider);
    if (piece) piece.stale = true;
  }

  follow(colliders: RAPIER.Collider[]): void {
    const { world, physics } = this.worlds;
    const before = this.#pieces;
    const isKept = (collider: RAPIER.Collider): boolean => before.get(collider)?.catchUp() ?? false;
    const reshaped = colliders.length !== before.size || !colliders.every(isKept);
    this.colliders = colliders;
    if (reshaped) {
      this.#pieces = new Map();
      for (const collider of colliders) {
        const kept = isKept(collider) ? before.get(collider) : undefined;
        this.#pieces.set(collider, kept ?? new Piece(world, physics, collider));
      }
    }
    try {
      const traits = traitsOf(this.anchor);
      if (reshaped || !this.body || traits.some((trait, i) => trait !== this.#traits[i])) {
        this.#define();
        this.#traits = traitsOf(this.anchor);
      }
      if (this.body) this.#move(this.body);
      this.#refusal = null;
    } catch (error) {
      if (!(error instanceof AmbleError) || isBusy(error)) throw error;
      this.#refusal = error.message;
      this.#dropBody();
    }
    if (!reshaped) return;
    for (const [collider, piece] of before) {
      if (this.#pieces.get(collider) !== piece) piece.destroy();
    }
  }

  destroy(): void {
    this.#dropBody();
    for (const piece of this.#pieces.values()) piece.destroy();
  }

  #dropBody(): void {
    this.body?.destroy();
    this.body = null;
  }

  /** A body that it has already stays the same one, so its riders keep their ground. */
  #define(): void {
    const { anchor } = this;
    const children: (CompoundChild & Pose)[] = [...this.#pieces.values()].flatMap(
      ({ collider, shape }) => (shape ? { shape, ...poseOn(anchor, collider) } : []),
    );
    const [first] = children;
    if (!first) {
      this.#dropBody();
      return;
    }
    const isPlain = children.length === 1 && samePose(first, ORIGIN);
    const shape = isPlain ? first.shape : Shape.compound(this.worlds.world, children);
    try {
      const options = this.#options(shape);
      if (this.body) this.body.configure(options);
      else {
        this.#pose = { position: anchor.translation(), rotation: anchor.rotation() };
        this.body = new Body(this.worlds.world, { ...this.description, ...options, ...this.#pose });
      }
    } finally {
      if (!isPlain) shape.destroy();
    }
    this.#resting = false;
  }

  #options(shape: Shape): BodyOptions {
    const { anchor } = this;
    const options: BodyOptions = {
      shape,
      kind: 'static',
      sensor: !isRigidBody(anchor) && anchor.isSensor(),
      takeImpulse: null,
    };
    if (isRigidBody(anchor) && anchor.isDynamic()) {
      Object.assign(options, massOf(anchor), { kind: 'dynamic' });
      if (this.worlds.impulses) options.takeImpulse = (impulse) => giveImpulse(anchor, impulse);
    }
    return options;
  }

  #move(body: Body): void {
    const { anchor } = this;
    const pose = { position: anchor.translation(), rotation: anchor.rotation() };
    const moved = !samePose(pose, this.#pose);
    this.#pose = pose;
    if (this.teleported) body.teleport(pose.position, pose.rotation);
    this.teleported = false;

    if (!isRigidBody(anchor) || !anchor.isDynamic()) {
      if (moved) body.move(pose.position, pose.rotation);
      return;
    }
    // A body that falls asleep reports once more, to say that it has stopped.
    const resting = anchor.isSleeping() && !moved;
    if (!resting || !this.#resting) {
      body.setMotion({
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
