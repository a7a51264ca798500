import { register, release } from './binding/callbacks.js';
import { float64, number, uint64, unsigned } from './binding/codec.js';
import { c, callbackPointers, view } from './binding/core.js';
import { clear, put, putBytes, putDef, take } from './binding/scratch.js';
import { Body } from './body.js';
import {
  type Declaration,
  declare,
  type FieldList,
  type Fields,
  type FieldValues,
} from './fields.js';
import * as abi from './generated/abi.js';
import { Handle, idOrNull } from './handle.js';
import { hookHandler, hookNames, type Hooks, walkerFor } from './hooks.js';
import { findLedge, type Ledge, modeName, type ModeName, modeNumber } from './mode.js';
import { move, type MoveOptions, type MoveReport } from './move.js';
import { type Filter, filterHandler, type Ground, withObjects } from './reports.js';
import { type CharacterSettings, pickSettings } from './settings.js';
import { saveState } from './state.js';
import type { World } from './world.js';

export interface CharacterChanges
  extends Partial<CharacterSettings & Pick<abi.CharacterDef, 'key'>>, Hooks {
  /** Default none. */
  filter?: Filter | null;
}

export interface CharacterOptions
  extends CharacterChanges, Partial<Pick<abi.CharacterDef, 'position' | 'up' | 'facing'>> {
  /** Default undefined. */
  userData?: unknown;
}

/** What is left out is zero or false. Giving `rootMotion` is enough to use it. */
export type Command = Partial<Omit<abi.Command, 'useRootMotion'>>;

export interface CharacterState extends Omit<abi.CharacterState, 'mode'> {
  mode: ModeName;
}

export interface Outlook extends Omit<abi.Outlook, 'shape'> {
  shape: abi.CharacterShape;
}

export interface TimedMoveOptions extends Partial<Omit<abi.TimedMoveDef, 'body'>> {
  /** Default null. The point of the path 'to' moves with it. */
  body?: Body | null;
}

/** Flags for `debugDraw`. */
export const Draw = {
  capsule: abi.AMBLE_DRAW_CAPSULE,
  ground: abi.AMBLE_DRAW_GROUND,
  velocity: abi.AMBLE_DRAW_VELOCITY,
  contacts: abi.AMBLE_DRAW_CONTACTS,
  all: abi.AMBLE_DRAW_ALL,
} as const;

/** `color` is 0xRRGGBB. */
export type DrawLine = (from: abi.Vec3, to: abi.Vec3, color: number) => void;

export function putCommand(command: Command): number {
  return putDef<abi.Command>(abi.command, clear, command, {
    useRootMotion: command.rootMotion !== undefined,
  });
}

export function withModeName(world: World, state: abi.CharacterState): CharacterState {
  return { ...state, mode: modeName(world, state.mode) };
}

const tickFlags = (replay: boolean): number => (replay ? abi.AMBLE_TICK_REPLAY : 0);

/** A shape with mass. Its position is its foot; in its own frame +Y is up, +Z forward. */
export class Character extends Handle {
  readonly #declared: Partial<Record<abi.FieldSet, Declaration>> = {};

  constructor(world: World, { userData, ...options }: CharacterOptions = {}) {
    super(world);
    this.userData = userData;
    // Creation already asks the filter.
    this.#adoptCallbacks(options);
    this.create(
      (w, id) => {
        const def = putDef(abi.characterDef, c.amble_character_def_init, this.#fields(options));
        return c.amble_character_create(w, def, id);
      },
      () => world.characters.add(this),
    );
  }

  #fields(changes: CharacterChanges): Partial<abi.CharacterDef> {
    const fields = { ...changes, context: this.context } as Partial<abi.CharacterDef>;
    for (const name of [...hookNames, 'filter'] as const) {
      const callback: unknown = changes[name];
      if (callback === null)
        fields[name] = take(abi.characterDef, c.amble_character_def_init)[name];
      else if (typeof callback === 'function') fields[name] = callbackPointers()[name];
      else if (callback !== undefined) throw new TypeError(`${name} must be a function`);
    }
    return fields;
  }

  #adoptCallbacks(changes: CharacterChanges): void {
    if (changes.filter) this.handlers.filter = filterHandler(this.world, changes.filter);
    for (const name of hookNames) {
      const hook = changes[name];
      if (hook) this.handlers[name] = hookHandler(this.world, hook, walkerFor(name));
    }
  }

  readonly #readDef = (at: number, size: number): void =>
    this.ask((w, id) => c.amble_character_get_def(w, id, at, size));

  #setVector(call: abi.Exports['amble_character_teleport'], value: abi.Vec3, name: string): void {
    this.change((w, id) => call(w, id, put(abi.vec3, value, name)));
  }

  /** Changes the settings and hooks that are given. A size or shape that does not fit is refused. */
  configure(changes: CharacterChanges): void {
    this.change((w, id) =>
      c.amble_character_set_def(
        w,
        id,
        putDef(abi.characterDef, this.#readDef, this.#fields(changes)),
      ),
    );
    this.#adoptCallbacks(changes);
  }

  getSettings(): CharacterSettings {
    return pickSettings(take(abi.characterDef, this.#readDef));
  }

  getState(): CharacterState {
    const state = take(abi.characterState, (at, size) =>
      this.ask((w, id) => c.amble_character_get_state(w, id, at, size)),
    );
    return withModeName(this.world, state);
  }

  /** Where its shape is, and where a step of `dt` seconds can look, for an engine's adapter. */
  getOutlook(dt: number): Outlook {
    const outlook = take(abi.outlook, (at, size) =>
      this.ask((w, id) => c.amble_character_get_outlook(w, id, number(dt, 'dt'), at, size)),
    );
    return { ...outlook, shape: abi.characterShape.toWord(outlook.shape) };
  }

  getGround(): Ground {
    const ground = take(abi.ground, (at, size) =>
      this.ask((w, id) => c.amble_character_get_ground(w, id, at, size)),
    );
    return withObjects(this.world, ground);
  }

  /** The pose to draw, `alpha` (0 to 1) of the way through the latest tick, with steps smoothed. */
  getDrawPose(alpha = 1): abi.Pose {
    return take(abi.pose, (at) =>
      this.ask((w, id) => c.amble_character_get_draw_pose(w, id, number(alpha, 'alpha'), at)),
    );
  }

  debugDraw(flags: number, drawLine: DrawLine): void {
    const context = register({
      drawLine: (from, to, color) =>
        drawLine(abi.vec3.read(view(), from), abi.vec3.read(view(), to), color),
    });
    try {
      this.ask((w, id) =>
        c.amble_character_debug_draw(w, id, flags, callbackPointers().drawLine, context),
      );
    } finally {
      release(context);
    }
  }

  /** Steers the walker. Jumps and root motion act once; the rest holds until the next command. */
  setCommand(command: Command): void {
    this.change((w, id) =>
      c.amble_walker_set_command(w, id, putCommand(command), abi.command.size),
    );
  }

  getCommand(): abi.Command {
    return take(abi.command, (at, size) =>
      this.ask((w, id) => c.amble_walker_get_command(w, id, at, size)),
    );
  }

  /** For a game that owns velocity: moves a `manual` character by `displacement` metres, safely. */
  move(displacement: abi.Vec3, options: MoveOptions = {}): MoveReport {
    return move(this, displacement, options);
  }

  /** One tick of a `manual` character. A replay raises no event and gives no impulse. */
  tick(dt: number, { replay = false } = {}): void {
    this.change((w, id) => c.amble_character_tick(w, id, number(dt, 'dt'), tickFlags(replay)));
  }

  /** The same tick in its two phases. After the first it has found its ground and ridden it. */
  beginTick(dt: number, { replay = false } = {}): void {
    this.change((w, id) =>
      c.amble_character_begin_tick(w, id, number(dt, 'dt'), tickFlags(replay)),
    );
  }

  finishTick(): void {
    this.change(c.amble_character_finish_tick);
  }

  /** Puts it at the nearest free place to `position`. Velocity is kept. */
  teleport(position: abi.Vec3): void {
    this.#setVector(c.amble_character_teleport, position, 'position');
  }

  /** The same, or throws AMBLE_ERROR_NO_ROOM if that place is more than `distance` metres away. */
  teleportWithin(position: abi.Vec3, distance: number): void {
    this.change((w, id) =>
      c.amble_character_teleport_within(
        w,
        id,
        put(abi.vec3, position, 'position'),
        number(distance, 'distance'),
      ),
    );
  }

  /** In m/s and world axes. Call `leaveGround` as well to take off. */
  setVelocity(velocity: abi.Vec3): void {
    this.#setVector(c.amble_character_set_velocity, velocity, 'velocity');
  }

  leaveGround(): void {
    this.change(c.amble_character_leave_ground);
  }

  /** Takes off with this velocity, in m/s relative to its ground. No press or release can slow it. */
  launch(velocity: abi.Vec3): void {
    this.#setVector(c.amble_character_launch, velocity, 'velocity');
  }

  /** In the next move it falls through one-way bodies. */
  dropThrough(): void {
    this.change(c.amble_character_drop_through);
  }

  setFacing(facing: abi.Vec3): void {
    this.#setVector(c.amble_character_set_facing, facing, 'facing');
  }

  /** Sets up apart from gravity, as magnetic boots do. Zero makes it follow gravity again. */
  setUp(up: abi.Vec3): void {
    this.#setVector(c.amble_character_set_up, up, 'up');
  }

  /** Changes its size about its `resizeAnchor`, or throws AMBLE_ERROR_NO_ROOM. */
  resize(radius: number, height: number): void {
    this.change((w, id) =>
      c.amble_character_resize(w, id, number(radius, 'radius'), number(height, 'height')),
    );
  }

  /** In N, m/s², N s or m/s, by mode. These add up, and act in the next tick. */
  addForce(amount: abi.Vec3, mode: abi.ForceMode = 'force'): void {
    this.change((w, id) =>
      c.amble_character_add_force(
        w,
        id,
        put(abi.vec3, amount, 'amount'),
        abi.forceMode.toNumber(mode, 'mode'),
      ),
    );
  }

  /** Its own gravity, in m/s², until `useWorldGravity`. */
  setGravity(acceleration: abi.Vec3): void {
    this.#setVector(c.amble_character_set_gravity, acceleration, 'acceleration');
  }

  setPointGravity(center: abi.Vec3, strength: number): void {
    this.change((w, id) =>
      c.amble_character_set_point_gravity(
        w,
        id,
        put(abi.vec3, center, 'center'),
        number(strength, 'strength'),
      ),
    );
  }

  useWorldGravity(): void {
    this.change(c.amble_character_use_world_gravity);
  }

  getWalkerState(): abi.WalkerState {
    return take(abi.walkerState, (at, size) =>
      this.ask((w, id) => c.amble_walker_get_state(w, id, at, size)),
    );
  }

  /** Changes the counts that are given, as to grant a jump off a wall. */
  setWalkerState(changes: Partial<abi.WalkerState>): void {
    this.change((w, id) => {
      const state = putDef(abi.walkerState, clear, this.getWalkerState(), changes);
      return c.amble_walker_set_state(w, id, state, abi.walkerState.size);
    });
  }

  /** Makes the velocity that the game has just set a jump, with its event. */
  reportJump(): void {
    this.change(c.amble_walker_report_jump);
  }

  /** The change is made just before a mode next sets the velocity. */
  setMode(mode: ModeName): void {
    this.change((w, id) => c.amble_character_set_mode(w, id, modeNumber(this.world, mode)));
  }

  /** Leaves the ground and rides a body nearby, until it lands, changes mode or is given null. */
  holdOn(body: Body | null): void {
    const handle = idOrNull(body, Body, this.world, 'body');
    this.change((w, id) => c.amble_character_hold_on(w, id, put(abi.bodyId, handle, 'body')));
  }

  /** A top within `reach` metres of the capsule that way, and at most `maxHeight` above its foot. */
  findLedge(direction: abi.Vec3, reach: number, maxHeight: number): Ledge | null {
    return findLedge(this, direction, reach, maxHeight);
  }

  /** Takes it along a straight path over whatever mode it is in: a dash, a lunge, a pull. */
  startTimedMove({ body = null, ...options }: TimedMoveOptions): void {
    const fields = { ...options, body: idOrNull(body, Body, this.world, 'body') };
    this.change((w, id) =>
      c.amble_timed_move_start(
        w,
        id,
        putDef(abi.timedMoveDef, c.amble_timed_move_def_init, fields),
      ),
    );
  }

  /** Ends the move with that tag now, at its `endSpeed`. A tag of 0 stands for all. */
  stopTimedMove(tag = 0): void {
    this.change((w, id) => c.amble_timed_move_stop(w, id, unsigned(tag, 'tag')));
  }

  /** Seconds until that move, or the last of all, ends; 0 if there is none, 1e30 if it has no end. */
  getTimedMoveTimeLeft(tag = 0): number {
    return take(float64, (at) =>
      this.ask((w, id) => c.amble_timed_move_get_time_left(w, id, unsigned(tag, 'tag'), at)),
    );
  }

  /** Gives it these fields at their initial values, in place of any earlier input, or earlier state. */
  declare(fields: Fields): void {
    this.#declared[fields.set] = declare(this, fields);
  }

  getFields<List extends FieldList>(fields: Fields<List>): FieldValues<List> {
    return take(this.#valuesOf(fields), this.#fieldReader(fields)) as FieldValues<List>;
  }

  /** Changes those that are given. If one is refused, the error names it and none changes. */
  setFields<List extends FieldList>(
    fields: Fields<List>,
    changes: Partial<FieldValues<List>>,
  ): void {
    const [values, set] = [this.#valuesOf(fields), abi.fieldSet.toNumber(fields.set, 'set')];
    this.change((w, id) => {
      const changed = putDef(values, this.#fieldReader(fields), changes);
      return c.amble_character_set_fields(w, id, set, changed, values.size);
    });
  }

  #valuesOf(fields: Fields): Declaration['values'] {
    const declared = this.#declared[fields.set];
    if (declared?.fields === fields) return declared.values;
    throw new TypeError('the character has not declared these fields');
  }

  #fieldReader(fields: Fields): (at: number, size: number) => void {
    const set = abi.fieldSet.toNumber(fields.set, 'set');
    return (at, size) => this.ask((w, id) => c.amble_character_get_fields(w, id, set, at, size));
  }

  /** All that changes from tick to tick, and `extra` bytes of the game's own. */
  save(extra?: Uint8Array): Uint8Array {
    return saveState(extra, (...rest) =>
      this.ask((w, id) => c.amble_character_save(w, id, ...rest)),
    );
  }

  restore(state: Uint8Array): void {
    this.change((w, id) => c.amble_character_restore(w, id, putBytes(state), state.byteLength));
  }

  hash(): bigint {
    return take(uint64, (at) => this.ask((w, id) => c.amble_character_hash(w, id, at)));
  }

  destroy(): void {
    this.change(c.amble_character_destroy);
    this.world.characters.remove(this);
    this.releaseContext();
  }
}
