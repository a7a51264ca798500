// Saved states, whose bytes are the same as those of the native library.
import { uint32 } from './binding/codec.js';
import { c, check, view } from './binding/core.js';
import { getBytes, putBytes, reserve, scoped, take } from './binding/scratch.js';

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
