// What the two ends of a connection are given alike.
import { register } from '../binding/callbacks.js';
import { c, callbackPointers, check, view } from '../binding/core.js';
import { putDef } from '../binding/scratch.js';
import { Character } from '../character.js';
import * as abi from '../generated/abi.js';
import { idOf } from '../handle.js';
import type { World } from '../world.js';

export const ALL_LAYERS = 2n ** 64n - 1n;

/** A replicated, dynamic body that the client predicts. */
export interface NetBodyStep {
  readonly id: number;
  /** As the tick before left it, with the characters' impulses. Replace it with the next one. */
  motion: abi.BodyMotion;
}

/** Give both ends the same values. */
export interface NetOptions extends Partial<
  Omit<abi.NetDef, 'context' | 'beforeTick' | 'onCorrection' | 'priority' | 'stepBodies'>
> {
  /** Runs before each tick of a networked character, replays included. Default none. */
  beforeTick?: (character: Character, id: number, tick: number) => void;
  /** Runs as the server decides on a correction, and as the client takes it. Default none. */
  onCorrection?: (reason: abi.NetReason, id: number, tick: number) => void;
  /** How much a character within `relevanceRadius` matters to a client: 1 is usual, and 0 hides it. */
  priority?: (client: number, id: number, distance: number) => number;
  /** On the client, steps the game's own bodies by one tick, replays included. Default: they slide. */
  stepBodies?: (bodies: NetBodyStep[], tick: number) => void;
}

export interface NetCharacterOptions extends Partial<Omit<abi.NetCharacterDef, 'character'>> {
  /** The network id, from 1. */
  id: number;
  /** It is made `manual`: the server or client ticks it. */
  character: Character;
}

function askToStep(step: NetOptions['stepBodies'], tick: number, at: number, count: number): void {
  const address = (i: number) => at + i * abi.netBodyStep.size;
  const bodies = Array.from({ length: count }, (_, i) => {
    const { id, motion } = abi.netBodyStep.read(view(), address(i));
    return { id, motion };
  });
  step?.([...bodies], tick);
  for (const [i, { motion }] of bodies.entries())
    abi.netBodyStep.patch(view(), address(i), { motion });
}

export function putNetDef(world: World, options: NetOptions): number {
  const { beforeTick, onCorrection, priority, stepBodies, ...rest } = options;
  const context = register({
    beforeTick(id, handle, tick) {
      const character = world.characters.find(abi.characterId.read(view(), handle));
      if (character) beforeTick?.(character, id, tick >>> 0);
    },
    onCorrection: (id, reason, tick) =>
      onCorrection?.(abi.netReason.toWord(reason), id, tick >>> 0),
    priority,
    stepBodies: (tick, at, count) => askToStep(stepBodies, tick >>> 0, at, count),
  });
  world.contexts.add(context);
  return putDef<abi.NetDef>(abi.netDef, c.amble_net_def_init, rest, {
    context,
    beforeTick: beforeTick ? callbackPointers().beforeTick : 0,
    onCorrection: onCorrection ? callbackPointers().onCorrection : 0,
    priority: priority ? callbackPointers().priority : 0,
    stepBodies: stepBodies ? callbackPointers().stepBodies : 0,
  });
}

export function putNetCharacter(world: World, options: NetCharacterOptions): number {
  const character = idOf(options.character, Character, world, 'character');
  return putDef(abi.netCharacterDef, c.amble_net_character_def_init, { ...options, character });
}

const refusals = [
  abi.AMBLE_ERROR_CORRUPT_DATA,
  abi.AMBLE_ERROR_DECLARATION_MISMATCH,
  abi.AMBLE_ERROR_NEWER_VERSION,
  abi.AMBLE_ERROR_OLDER_VERSION,
  abi.AMBLE_ERROR_PACKET_REJECTED,
];

/** A refused packet is part of everyday life on a network, so it is no exception. */
export function wasAccepted(result: number): boolean {
  if (refusals.includes(result)) return false;
  check(result);
  return true;
}
