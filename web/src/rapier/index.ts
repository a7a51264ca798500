// Lets characters meet a Rapier world: its colliders are mirrored, and impulses go back.
import RAPIER from '@dimforge/rapier3d-compat';
import type { Body } from '../body.js';
import type { Character } from '../character.js';
import type { World } from '../world.js';
import { type Anchor, type Description, isRigidBody, Mirror, type Worlds } from './mirror.js';
import type { Skipped } from './skipped.js';
import { StandIn } from './stand-in.js';

export type { Description, Skipped };

export interface RapierOptions {
  /**
   * Asked once for each collider; false leaves it out. The solid colliders of a rigid body that can
   * move become one body, which the first of them describes. Default: all are mirrored, plainly.
   */
  describe?: (collider: RAPIER.Collider) => Description | false;
  /** Whether characters push, hit and weigh on dynamic bodies. Default true. */
  impulses?: boolean;
  /**
   * Whether each sync looks for changes to fixed colliders. Default true. With thousands of them,
   * turn it off and call `refresh` after changing one. New and removed ones are always noticed.
   */
  watchFixed?: boolean;
}

interface Known {
  description: Description | false;
  parent: RAPIER.RigidBody | null;
  /** Null while it is disabled or left out. */
  anchor: Anchor | null;
  fixedSensor: boolean;
  /** Whether to work out those two again in the next sync. */
  watched: boolean;
}

/** In a world from a snapshot, `parent` gives the first body for a collider that has none. */
function parentOf(collider: RAPIER.Collider): RAPIER.RigidBody | null {
  return collider.translationWrtParent() ? collider.parent() : null;
}

function anchorOf(collider: RAPIER.Collider, parent: RAPIER.RigidBody | null): Anchor | null {
  if (!collider.isEnabled() || parent?.isEnabled() === false) return null;
  return parent && !parent.isFixed() && !collider.isSensor() ? parent : collider;
}

export class RapierAdapter {
  readonly #options: Required<Omit<RapierOptions, 'impulses'>>;
  readonly #worlds: Worlds;
  readonly #mirrors = new Map<Anchor, Mirror>();
  readonly #standIns = new Map<Character, StandIn>();
  readonly #byBody = new WeakMap<Body, Mirror>();
  readonly #fixedSensors = new Set<RAPIER.Collider>();
  readonly #known = new WeakMap<RAPIER.Collider, Known>();

  constructor(
    readonly world: World,
    readonly physics: RAPIER.World,
    { describe = () => ({}), impulses = true, watchFixed = true }: RapierOptions = {},
  ) {
    this.#options = { describe, watchFixed };
    this.#worlds = { world, physics, impulses };
    this.sync();
  }

  /** The colliders that the latest sync could not mirror. Everything else goes on without them. */
  get skipped(): Skipped[] {
    return [...this.#mirrors.values()].flatMap((mirror) => mirror.skipped);
  }

  /**
   * One tick of both: Rapier steps, its motions are reported, and the characters move. `events` and
   * `hooks` are for Rapier's step.
   */
  step(dt: number, events?: RAPIER.EventQueue, hooks?: RAPIER.PhysicsHooks): void {
    if (!(dt >= 0 && dt <= 1)) throw new RangeError(`dt must be from 0 to 1 s, not ${dt}`);
    if (dt > 0) {
      this.physics.timestep = dt;
      // The game may have teleported or thrown a character since the last tick.
      this.#placeStandIns();
      this.physics.step(events, hooks);
    }
    this.sync();
    this.world.step(dt);
    this.syncStandIns();
  }

  /** For a loop of your own: call it after Rapier's step and before the world's. */
  sync(): void {
    const groups = new Map<
      Anchor,
      { colliders: RAPIER.Collider[]; description: Description; watched: boolean }
    >();
    this.#fixedSensors.clear();
    this.physics.forEachCollider((collider) => {
      const known = this.#know(collider);
      const { description, watched } = known;
      if (watched) {
        known.anchor = description ? anchorOf(collider, known.parent) : null;
        known.fixedSensor = collider.isSensor() && known.parent?.isFixed() !== false;
        known.watched = this.#options.watchFixed || known.parent?.isFixed() === false;
      }
      if (known.fixedSensor) this.#fixedSensors.add(collider);
      if (!description || !known.anchor) return;
      const group = groups.get(known.anchor);
      if (group) group.colliders.push(collider);
      else groups.set(known.anchor, { colliders: [collider], description, watched });
    });

    for (const [anchor, mirror] of this.#mirrors) {
      if (groups.has(anchor)) continue;
      mirror.destroy();
      this.#mirrors.delete(anchor);
    }
    for (const [anchor, { colliders, description, watched }] of groups) {
      let mirror = this.#mirrors.get(anchor);
      if (!mirror) {
        mirror = new Mirror(this.#worlds, anchor, description);
        this.#mirrors.set(anchor, mirror);
      }
      if (watched || mirror.colliders.length === 0) mirror.follow(colliders);
      if (mirror.body) this.#byBody.set(mirror.body, mirror);
    }
  }

  #know(collider: RAPIER.Collider): Known {
    let known = this.#known.get(collider);
    if (!known) {
      known = {
        description: this.#options.describe(collider),
        parent: parentOf(collider),
        anchor: null,
        fixedSensor: false,
        watched: true,
      };
      this.#known.set(collider, known);
    }
    return known;
  }

  #mirrorOf(collider: RAPIER.Collider): Mirror | undefined {
    const anchor = this.#known.get(collider)?.anchor;
    return anchor ? this.#mirrors.get(anchor) : undefined;
  }

  /** For a loop of your own: call it after the world's step. */
  syncStandIns(): void {
    this.#placeStandIns();
    if (this.#standIns.size > 0) this.physics.propagateModifiedBodyPositionsToColliders();
  }

  #placeStandIns(): void {
    for (const standIn of this.#standIns.values()) {
      if (this.world.characters.find(standIn.character.id)) standIn.follow();
      else this.removeStandIn(standIn.character);
    }
  }

  /** Reads a collider again after a change that `sync` cannot see: its size, offset or axis locks. */
  refresh(collider: RAPIER.Collider): void {
    // Only the game's object has a polyline's vertices.
    if (collider.shapeType() !== RAPIER.ShapeType.Polyline) collider.clearShapeCache();
    this.#know(collider).watched = true;
    this.#mirrorOf(collider)?.forget(collider);
  }

  /** Says that it was put somewhere else, so that it carries and hits nobody on the way. */
  teleported(thing: RAPIER.RigidBody | RAPIER.Collider): void {
    const colliders = isRigidBody(thing)
      ? Array.from({ length: thing.numColliders() }, (_, i) => thing.collider(i))
      : [thing];
    for (const collider of colliders) {
      this.#know(collider).watched = true;
      const mirror = this.#mirrorOf(collider);
      if (mirror) mirror.teleported = true;
    }
  }

  /** The body that mirrors a collider, as of the latest sync. */
  bodyOf(collider: RAPIER.Collider): Body | null {
    return this.#mirrorOf(collider)?.body ?? null;
  }

  /** The colliders behind a body from a hit or an event; none if it is not a mirror. */
  collidersOf(body: Body): readonly RAPIER.Collider[] {
    return this.#byBody.get(body)?.colliders ?? [];
  }

  /** Gives a character a capsule in Rapier that its queries and sensors find. It pushes nothing. */
  addStandIn(character: Character): RAPIER.Collider {
    const standIn =
      this.#standIns.get(character) ?? new StandIn(this.physics, character, this.#fixedSensors);
    this.#standIns.set(character, standIn);
    this.#known.set(standIn.collider, {
      description: false,
      parent: null,
      anchor: null,
      fixedSensor: false,
      watched: false,
    });
    return standIn.collider;
  }

  removeStandIn(character: Character): void {
    const standIn = this.#standIns.get(character);
    if (standIn) this.physics.removeRigidBody(standIn.body);
    this.#standIns.delete(character);
  }

  /** Takes the mirrors out of Amble's world and the stand-ins out of Rapier's. */
  destroy(): void {
    for (const character of this.#standIns.keys()) this.removeStandIn(character);
    for (const mirror of this.#mirrors.values()) mirror.destroy();
    this.#mirrors.clear();
  }
}
