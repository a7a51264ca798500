import { c, view } from './binding/core.js';
import { scoped } from './binding/scratch.js';
import type { Character } from './character.js';
import * as abi from './generated/abi.js';
import { type Hit, readHit } from './reports.js';
import type { World } from './world.js';

/** In the order in which a tick calls them. */
export const hookNames = [
  'beforeUpdate',
  'onGroundHit',
  'afterGroundUpdate',
  'updateRotation',
  'updateVelocity',
  'onCollide',
  'afterUpdate',
] as const;

export type HookName = (typeof hookNames)[number];

export interface Tick extends Pick<abi.Tick, 'dt' | 'replay'> {
  character: Character;
  /** For onGroundHit and onCollide; else null. */
  hit: Hit | null;
  /**
   * In updateRotation and updateVelocity, runs what that hook replaced: the character's mode. In a
   * mode's turn and update, runs the walker.
   */
  runWalker: () => void;
}

export type Hook = (tick: Tick) => void;

/** Each defaults to null, which for updateRotation and updateVelocity means its mode's. */
export type Hooks = Partial<Record<HookName, Hook | null>>;

type Walker = abi.Exports['amble_walker_update_velocity'];

export function walkerFor(name: HookName): Walker | undefined {
  if (name === 'updateRotation') return c.amble_walker_update_rotation;
  return name === 'updateVelocity' ? c.amble_walker_update_velocity : undefined;
}

export function hookHandler(world: World, hook: Hook, walker?: Walker): (at: number) => void {
  return (at) => {
    const { dt, replay, hit, character: id } = abi.tick.read(view(), at);
    const character = world.characters.find(id);
    if (!character) return;
    let running = true;
    const runWalker = (): void => {
      if (!running || !walker) {
        throw new Error(
          "runWalker works only during updateRotation or updateVelocity, or a mode's turn or update",
        );
      }
      scoped(() => walker(0, at));
    };
    try {
      hook({ dt, replay, character, runWalker, hit: hit ? readHit(world, hit) : null });
    } finally {
      running = false;
    }
  };
}
