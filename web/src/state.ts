// Saved states, whose bytes are the same as those of the native library.
import { uint32 } from './binding/codec.js';
import { c, check, view } from './binding/core.js';
import { getBytes, putBytes, reserve, scoped, take } from './binding/scratch.js';
import type { Body } from './body.js';
import type { Character } from './character.js';
import * as abi from './generated/abi.js';
import type { World } from './world.js';

type Save = (
  extra: number,
  extraSize: number,
  buffer: number,
  capacity: number,
  size: number,
) => void;

export function saveState(extra: Uint8Array | undefined, save: Save): Uint8Array {
  return scoped(() => {
    const [extraAt, extraSize] = [putBytes(extra), extra?.byteLength ?? 0];
    const size = take(uint32, (at) => save(extraAt, extraSize, 0, 0, at));
    const buffer = reserve(size);
    return getBytes(
      buffer,
      take(uint32, (at) => save(extraAt, extraSize, buffer, size, at)),
    );
  });
}

/** The game's own bytes inside a saved state of either kind. */
export function readExtra(state: Uint8Array): Uint8Array {
  return scoped(() => {
    const [extra, size] = [reserve(uint32.size), reserve(uint32.size)];
    check(c.amble_state_get_extra(putBytes(state), state.byteLength, extra, size));
    return getBytes(uint32.read(view(), extra), uint32.read(view(), size));
  });
}

/** An object that only a saved state has, or only the world. */
export interface Difference extends Pick<abi.Difference, 'key' | 'missing'> {
  kind: 'body' | 'character';
  /** Null if it is missing. */
  object: Body | Character | null;
}

export function findDifferences(world: World, state: Uint8Array): Difference[] {
  return scoped(() => {
    const [data, { size }] = [putBytes(state), abi.difference];
    const find = (first: number, capacity: number): number =>
      take(uint32, (at) =>
        check(
          c.amble_world_find_differences(
            world.pointer,
            data,
            state.byteLength,
            first,
            size,
            capacity,
            at,
          ),
        ),
      );
    const count = find(0, 0);
    const first = reserve(count * size);
    return Array.from({ length: find(first, count) }, (_, i) => {
      const { key, missing, body, character } = abi.difference.read(view(), first + i * size);
      const object = missing ? null : (world.bodies.find(body) ?? world.characters.find(character));
      return { key, missing, kind: body.generation > 0 ? 'body' : 'character', object };
    });
  });
}
