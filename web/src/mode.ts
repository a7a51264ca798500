// Movement modes, which JavaScript knows by name.
import { register, release } from './binding/callbacks.js';
import { number, uint32 } from './binding/codec.js';
import { c, callbackPointers, check, readString } from './binding/core.js';
import { put, putDef, putString, reserve, take } from './binding/scratch.js';
import type { Body } from './body.js';
import type { Character } from './character.js';
import * as abi from './generated/abi.js';
import { type Hook, hookHandler } from './hooks.js';
import type { World } from './world.js';

/** One that is built in, or the name of one that the game has added. */
export type ModeName = abi.Mode | (string & {});

/** Its functions are hooks. They serve every character, so keep what they remember in `Fields`. */
export interface ModeOptions extends Partial<Pick<abi.ModeDef, 'motion' | 'gravityScale'>> {
  /** Saved states and packets know the mode by it. */
  name: string;
  enter?: Hook;
  /** Sets the facing; by default as the walker does. */
  turn?: Hook;
  /** Sets the velocity. */
  update?: Hook;
  leave?: Hook;
}

export interface Ledge extends Omit<abi.Ledge, 'body'> {
  body: Body | null;
}

const imports = {
  enter: 'enterMode',
  turn: 'turnInMode',
  update: 'updateMode',
  leave: 'leaveMode',
} as const;

export function addMode(
  world: World,
  { name, enter, turn, update, leave, ...rest }: ModeOptions,
): void {
  const hooks = { enter, turn, update, leave };
  const walkers = { turn: c.amble_walker_update_rotation, update: c.amble_walker_update_velocity };
  const handlers: Parameters<typeof register>[0] = {};
  const pointers: Partial<abi.ModeDef> = {};
  for (const key of ['enter', 'turn', 'update', 'leave'] as const) {
    const hook = hooks[key];
    if (hook === undefined) continue;
    if (typeof hook !== 'function') throw new TypeError(`${key} must be a function`);
    const walker = key === 'turn' || key === 'update' ? walkers[key] : undefined;
    handlers[imports[key]] = hookHandler(world, hook, walker);
    pointers[key] = callbackPointers()[imports[key]];
  }
  const context = register(handlers);
  try {
    world.change((w) => {
      const own = { ...pointers, context, name: putString(name, 'name') };
      const def = putDef<abi.ModeDef>(abi.modeDef, c.amble_mode_def_init, rest, own);
      return c.amble_world_add_mode(w, def, reserve(uint32.size));
    });
  } catch (error) {
    release(context);
    throw error;
  }
  world.contexts.add(context);
}

export function modeNumber(world: World, name: ModeName): number {
  return take(uint32, (at) =>
    check(c.amble_world_find_mode(world.pointer, putString(name, 'mode'), at)),
  );
}

export function modeName(world: World, mode: number): ModeName {
  let name = world.modeNames.get(mode);
  if (name === undefined) {
    name = readString(c.amble_world_get_mode_name(world.pointer, mode));
    world.modeNames.set(mode, name);
  }
  return name;
}

export function findLedge(
  character: Character,
  direction: abi.Vec3,
  reach: number,
  maxHeight: number,
): Ledge | null {
  let found = 0;
  const ledge = take(abi.ledge, (at, size) => {
    found = take(uint32, (foundAt) =>
      character.ask((w, id) => {
        const way = put(abi.vec3, direction, 'direction');
        const limits = [number(reach, 'reach'), number(maxHeight, 'maxHeight')] as const;
        return c.amble_character_find_ledge(w, id, way, ...limits, at, size, foundAt);
      }),
    );
  });
  return found === 0 ? null : { ...ledge, body: character.world.bodies.find(ledge.body) };
}
