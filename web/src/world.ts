import { type Handlers, register, release } from './binding/callbacks.js';
import { number, uint32, uint64, unsigned, unsignedBig } from './binding/codec.js';
import { c, callbackPointers, check, view } from './binding/core.js';
import { put, putBytes, putDef, reserve, scoped, take } from './binding/scratch.js';
import type { Body } from './body.js';
import type { Character } from './character.js';
import { AmbleError } from './error.js';
import * as abi from './generated/abi.js';
import { HandleTable } from './handle.js';
import { addMode, type ModeOptions } from './mode.js';
import { findAll, findOne, type QueryOptions } from './query.js';
import { type Hit, readEvent, type WorldEvent } from './reports.js';
import { type Difference, findDifferences, saveState } from './state.js';

export type WorldOptions = Partial<Pick<abi.WorldDef, 'gravity' | 'simd'>>;

/** Returns the acceleration in m/s² at a position. */
export type GravityField = (position: abi.Vec3, character: Character | null) => abi.Vec3;

/** Holds shapes, bodies and characters, and steps them together. Destroy it to free its memory. */
export class World {
  /** @internal */
  readonly bodies = new HandleTable<Body>();
  /** @internal */
  readonly characters = new HandleTable<Character>();
  /** @internal Callback contexts to release with the world. */
  readonly contexts = new Set<number>();
  /** @internal Servers, clients and links, which must go before the world does. */
  readonly dependents = new Set<{ destroy(): void }>();
  /** @internal Those that have been read so far. */
  readonly modeNames = new Map<number, string>();
  readonly #handlers: Handlers = {};
  readonly #context: number;
  #pointer: number;

  constructor({ gravity, simd, ...unknown }: WorldOptions = {}) {
    const [stray] = Object.keys(unknown);
    if (stray) throw new TypeError(`there is no option named "${stray}"`);
    this.#pointer = take(uint32, (at) =>
      check(
        c.amble_world_create(putDef(abi.worldDef, c.amble_world_def_init, { gravity, simd }), at),
      ),
    );
    this.#context = register(this.#handlers);
    this.contexts.add(this.#context);
  }

  /** @internal */
  get pointer(): number {
    if (this.#pointer) return this.#pointer;
    throw new AmbleError('AMBLE_ERROR_STALE_HANDLE', 'the world was destroyed');
  }

  /** @internal Runs a C function that may change the world, and throws if it is refused. */
  change(call: (world: number) => number): void {
    scoped(() => check(call(this.pointer), this.#pointer));
  }

  /** The instruction set in use. */
  get simd(): abi.Simd {
    return abi.simd.toWord(c.amble_world_get_simd(this.pointer));
  }

  /** Advances by `dt` seconds. Call it after the game has moved its bodies for this tick. */
  step(dt: number): void {
    this.change((w) => c.amble_world_step(w, number(dt, 'dt')));
  }

  /** The step's first half, after which characters have found their ground and ridden it. */
  beginStep(dt: number): void {
    this.change((w) => c.amble_world_begin_step(w, number(dt, 'dt')));
  }

  finishStep(): void {
    this.change(c.amble_world_finish_step);
  }

  /** What has happened since the latest step began: to everyone, or to one character. */
  getEvents(character?: Character): WorldEvent[] {
    return scoped(() => {
      const { size } = abi.event;
      const read = (events: number, capacity: number): number =>
        take(uint32, (at) =>
          check(c.amble_world_get_events(this.pointer, events, size, capacity, at)),
        );
      const count = read(0, 0);
      const first = reserve(count * size);
      read(first, count);
      const subject = first + abi.event.offsetOf('character');
      const events: WorldEvent[] = [];
      for (let i = 0; i < count; i++) {
        if (
          character &&
          this.characters.find(abi.characterId.read(view(), subject + i * size)) !== character
        )
          continue;
        events.push(readEvent(this, first + i * size));
      }
      return events;
    });
  }

  /** For a game that moves characters without stepping the world. */
  clearEvents(): void {
    this.change(c.amble_world_clear_events);
  }

  /** In m/s². This, `setPointGravity` and `setGravityField` replace one another. */
  setGravity(acceleration: abi.Vec3): void {
    this.change((w) => c.amble_world_set_gravity(w, put(abi.vec3, acceleration, 'acceleration')));
  }

  setPointGravity(center: abi.Vec3, strength: number): void {
    this.change((w) =>
      c.amble_world_set_point_gravity(
        w,
        put(abi.vec3, center, 'center'),
        number(strength, 'strength'),
      ),
    );
  }

  setGravityField(field: GravityField): void {
    this.change((w) =>
      c.amble_world_set_gravity_field(w, callbackPointers().gravity, this.#context),
    );
    this.#handlers.gravity = (id, position, result) => {
      const character = this.characters.find(abi.characterId.read(view(), id));
      const acceleration = field(abi.vec3.read(view(), position), character);
      abi.vec3.write(view(), result, acceleration, 'gravity');
    };
  }

  /** How well feet hold on a material: from 0 through 0.1 (ice) to 1, the default. */
  setMaterialGrip(material: number, grip: number): void {
    this.change((w) =>
      c.amble_world_set_material_grip(w, unsigned(material, 'material'), number(grip, 'grip')),
    );
  }

  /** Adds a way of moving, which `character.setMode` then takes by its name. */
  addMode(options: ModeOptions): void {
    addMode(this, options);
  }

  /** The body with that `key` among its options. */
  findBody(key: bigint): Body | null {
    return this.bodies.find(this.#findId(c.amble_world_find_body, key));
  }

  findCharacter(key: bigint): Character | null {
    return this.characters.find(this.#findId(c.amble_world_find_character, key));
  }

  #findId(find: abi.Exports['amble_world_find_body'], key: bigint): abi.BodyId {
    return take(abi.bodyId, (at) => check(find(this.pointer, unsignedBig(key, 'key'), at)));
  }

  /** The first thing met on the way from `origin` to `origin + travel`. */
  castRay(origin: abi.Vec3, travel: abi.Vec3, options: QueryOptions = {}): Hit | null {
    return findOne(this, options, (...rest) =>
      c.amble_world_cast_ray(
        this.pointer,
        put(abi.vec3, origin, 'origin'),
        put(abi.vec3, travel, 'travel'),
        ...rest,
      ),
    );
  }

  /** The same for a capsule, which with `a` equal to `b` is a sphere. */
  castCapsule(capsule: abi.Capsule, travel: abi.Vec3, options: QueryOptions = {}): Hit | null {
    return findOne(this, options, (...rest) =>
      c.amble_world_cast_capsule(
        this.pointer,
        put(abi.capsule, capsule, 'capsule'),
        put(abi.vec3, travel, 'travel'),
        ...rest,
      ),
    );
  }

  /** The deepest hit on each thing that the capsule overlaps. */
  findOverlaps(capsule: abi.Capsule, options: QueryOptions = {}): Hit[] {
    return findAll(this, options, (...rest) =>
      c.amble_world_find_overlaps(this.pointer, put(abi.capsule, capsule, 'capsule'), ...rest),
    );
  }

  /** The deepest overlap of all. Its normal times its distance leads out of that piece. */
  findPenetration(capsule: abi.Capsule, options: QueryOptions = {}): Hit | null {
    return findOne(this, options, (...rest) =>
      c.amble_world_find_penetration(this.pointer, put(abi.capsule, capsule, 'capsule'), ...rest),
    );
  }

  /** As `castCapsule`, for a box. */
  castBox(box: abi.Box, travel: abi.Vec3, options: QueryOptions = {}): Hit | null {
    return findOne(this, options, (...rest) =>
      c.amble_world_cast_box(
        this.pointer,
        put(abi.box, box, 'box'),
        put(abi.vec3, travel, 'travel'),
        ...rest,
      ),
    );
  }

  findBoxOverlaps(box: abi.Box, options: QueryOptions = {}): Hit[] {
    return findAll(this, options, (...rest) =>
      c.amble_world_find_box_overlaps(this.pointer, put(abi.box, box, 'box'), ...rest),
    );
  }

  findBoxPenetration(box: abi.Box, options: QueryOptions = {}): Hit | null {
    return findOne(this, options, (...rest) =>
      c.amble_world_find_box_penetration(this.pointer, put(abi.box, box, 'box'), ...rest),
    );
  }

  /** The work done so far, for profiling. It depends on caches, so steer no game by it. */
  getCounters(): abi.Counters {
    return take(abi.counters, (at, size) =>
      check(c.amble_world_get_counters(this.pointer, at, size)),
    );
  }

  /** Frees what characters remember of their surroundings. It changes speed, never results. */
  dropCaches(): void {
    this.change(c.amble_world_drop_caches);
  }

  /** Gravity, every character, every body that moves or has a key, and `extra` bytes of the game's own. */
  save(extra?: Uint8Array): Uint8Array {
    return saveState(extra, (...rest) => check(c.amble_world_save(this.pointer, ...rest)));
  }

  /** Needs the same characters and saved bodies: with the same keys, or else created in the same order. */
  restore(state: Uint8Array): void {
    this.change((w) => c.amble_world_restore(w, putBytes(state), state.byteLength));
  }

  /** Restores the objects that the state and the world both have, and leaves the extra ones alone. */
  restoreMatching(state: Uint8Array): void {
    this.change((w) => c.amble_world_restore_matching(w, putBytes(state), state.byteLength));
  }

  /** What keeps `restore` from working: missing objects, then extra ones. */
  findDifferences(state: Uint8Array): Difference[] {
    return findDifferences(this, state);
  }

  hash(): bigint {
    return take(uint64, (at) => check(c.amble_world_hash(this.pointer, at)));
  }

  /** Frees everything in the world. */
  destroy(): void {
    for (const dependent of this.dependents) dependent.destroy();
    check(c.amble_world_destroy(this.pointer));
    this.#pointer = 0;
    this.contexts.forEach(release);
    this.contexts.clear();
  }
}
