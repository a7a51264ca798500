import { c, view } from './binding/core.js';
import type { Character } from './character.js';
import * as abi from './generated/abi.js';
import { type Hit, readHit } from './reports.js';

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
  /** In updateRotation and updateVelocity, runs the walker's hook that this one replaced. */
  runWalker: () => void;
}

export type Hook = (tick: Tick) => void;

/** Each defaults to null, which for updateRotation and updateVelocity means the walker's. */
export type Hooks = Partial<Record<HookName, Hook | null>>;

export function hookHandler(
  character: Character,
  name: HookName,
  hook: Hook,
): (at: number) => void {
  return (at) => {
    const { dt, replay, hit } = abi.tick.read(view(), at);
    let running = true;
    const runWalker = (): void => {
      if (running && name === 'updateRotation') c.amble_walker_update_rotation(0, at);
      else if (running && name === 'updateVelocity') c.amble_walker_update_velocity(0, at);
      else throw new Error('runWalker works only during updateRotation or updateVelocity');
    };
    try {
      hook({ dt, replay, character, runWalker, hit: hit ? readHit(character.world, hit) : null });
    } finally {
      running = false;
    }
  };
}
