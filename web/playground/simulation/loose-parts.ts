import RAPIER from '@dimforge/rapier3d-compat';
import type { Body, Pose, Vec3, World } from 'amble';
import { RapierAdapter } from 'amble/rapier';
import { Quaternion } from 'three';
import type { Part } from '../level.js';
import { TICK } from './tick.js';

const STILL = { x: 0, y: 0, z: 0 };

function describeBody(part: Part): RAPIER.RigidBodyDesc {
  if (part.script) return RAPIER.RigidBodyDesc.kinematicPositionBased();
  if (part.mass === undefined) return RAPIER.RigidBodyDesc.fixed();
  const desc = RAPIER.RigidBodyDesc.dynamic().setAngularDamping(0.3).setCcdEnabled(true);
  return part.hinge
    ? desc.lockTranslations().enabledRotations(part.hinge === 'x', false, part.hinge === 'z')
    : desc;
}

const poseOf = (body: RAPIER.RigidBody): Pose => ({
  position: body.translation(),
  rotation: body.rotation(),
});

/** The parts with mass, in Rapier, together with all that they can bump into. */
export class LooseParts {
  readonly #physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  readonly #scripted = new Map<Part, RAPIER.RigidBody>();
  readonly #loose = new Map<Part, { body: RAPIER.RigidBody; before: Pose }>();
  readonly #adapter: RapierAdapter;

  constructor(world: World, parts: Part[]) {
    for (const part of parts.filter(({ surface }) => !surface.volume)) {
      const { position, rotation } = part.script?.(0) ?? part.start;
      const desc = describeBody(part)
        .setTranslation(position.x, position.y, position.z)
        .setRotation(rotation)
        .setUserData(part.name);
      const body = this.#physics.createRigidBody(desc);
      for (const piece of part.pieces) {
        const collider = piece.solid
          .collider()
          .setTranslation(...piece.position.toArray())
          .setRotation(piece.rotation)
          .setFriction(0.5);
        if (part.mass !== undefined) collider.setMass(part.mass / part.pieces.length);
        this.#physics.createCollider(collider, body);
      }
      if (part.script) this.#scripted.set(part, body);
      if (part.mass !== undefined) this.#loose.set(part, { body, before: poseOf(body) });
    }
    this.#adapter = this.#mirror(world, true);
  }

  /** Only the loose parts: a stage has the others already, and in double precision. */
  #mirror(world: World, impulses: boolean): RapierAdapter {
    return new RapierAdapter(world, this.#physics, {
      impulses,
      describe: (collider) =>
        collider.parent()?.isDynamic() ? { userData: collider.parent()?.userData } : false,
    });
  }

  #bodiesIn(adapter: RapierAdapter): Map<Part, Body> {
    const bodies = new Map<Part, Body>();
    for (const [part, { body }] of this.#loose) {
      const mirror = adapter.bodyOf(body.collider(0));
      if (mirror) bodies.set(part, mirror);
    }
    return bodies;
  }

  get bodies(): Map<Part, Body> {
    return this.#bodiesIn(this.#adapter);
  }

  /** Copies them, as they are now, into a client's world. */
  copyTo(world: World): Map<Part, Body> {
    return this.#bodiesIn(this.#mirror(world, false));
  }

  step(time: number): void {
    for (const [part, body] of this.#scripted) {
      const { position, rotation } = part.script?.(time) ?? part.start;
      body.setNextKinematicTranslation(position);
      body.setNextKinematicRotation(rotation);
    }
    for (const loose of this.#loose.values()) loose.before = poseOf(loose.body);
    this.#physics.timestep = TICK;
    this.#physics.step();
    this.#adapter.sync();
  }

  launch(part: Part, velocity: Vec3): void {
    const body = this.#loose.get(part)?.body;
    if (!body) return;
    body.setTranslation(part.start.position, true);
    body.setRotation(part.start.rotation, true);
    body.setLinvel(velocity, true);
    body.setAngvel(STILL, true);
    this.#adapter.teleported(body);
  }

  locate(part: Part): Vec3 {
    return this.#loose.get(part)?.body.translation() ?? part.start.position;
  }

  reset(): void {
    for (const part of this.#loose.keys()) this.launch(part, STILL);
  }

  draw(alpha: number): void {
    const toThree = ({ rotation: { x, y, z, w } }: Pose): Quaternion => new Quaternion(x, y, z, w);
    for (const [{ object }, { body, before }] of this.#loose) {
      const now = poseOf(body);
      object.position.copy(before.position).lerp(now.position, alpha);
      object.quaternion.slerpQuaternions(toThree(before), toThree(now), alpha);
    }
  }

  destroy(): void {
    this.#physics.free();
  }
}
