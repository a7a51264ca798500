// Room for the arguments of C calls. It is a stack, because hooks make calls within calls.
import { AMBLE_ERROR_OUT_OF_MEMORY } from '../generated/abi.js';
import { rethrowFailure } from './callbacks.js';
import type { Codec, StructCodec } from './codec.js';
import { c, check, view } from './core.js';

const STACK_BYTES = 1 << 18;
const MAX_BYTES = 2 ** 31;

let stack = 0;
let used = 0;
const largeBlocks: number[] = [];

function allocate(size: number): number {
  const at = size < MAX_BYTES ? c.amble_web_allocate(size) : 0;
  if (!at) check(AMBLE_ERROR_OUT_OF_MEMORY);
  return at;
}

/** Runs `call`, and takes back what it reserved. Every use of the core goes through here. */
export function scoped<T>(call: () => T): T {
  const usedBefore = used;
  const blocksBefore = largeBlocks.length;
  try {
    return call();
  } finally {
    used = usedBefore;
    while (largeBlocks.length > blocksBefore) c.amble_web_free(largeBlocks.pop() ?? 0);
    rethrowFailure();
  }
}

export function reserve(size: number): number {
  stack ||= allocate(STACK_BYTES);
  if (used + size > STACK_BYTES) {
    const at = allocate(size);
    largeBlocks.push(at);
    return at;
  }
  const at = stack + used;
  used += Math.ceil(size / 8) * 8;
  return at;
}

export function put<T>(codec: Codec<T>, value: T, name: string): number {
  const at = reserve(codec.size);
  codec.write(view(), at, value, name);
  return at;
}

/** Null for no data. */
export function putBytes(data: ArrayBufferView | undefined): number {
  if (!data) return 0;
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const at = reserve(bytes.length);
  new Uint8Array(c.memory.buffer).set(bytes, at);
  return at;
}

export function putString(text: unknown, name: string): number {
  if (typeof text !== 'string' || text.includes('\0')) {
    throw new TypeError(`${name} must be a string with no null character`);
  }
  return putBytes(new TextEncoder().encode(`${text}\0`));
}

export function clear(at: number, size: number): void {
  new Uint8Array(c.memory.buffer, at, size).fill(0);
}

export function getBytes(at: number, size: number): Uint8Array {
  return new Uint8Array(c.memory.buffer, at, size).slice();
}

type Fill = (at: number, size: number) => void;

/** A struct that `fill` starts, with `values` written over it. */
export function putDef<T>(codec: StructCodec<T>, fill: Fill, ...values: Partial<T>[]): number {
  const at = reserve(codec.size);
  fill(at, codec.size);
  for (const each of values) codec.patch(view(), at, each);
  return at;
}

/** What `fill` writes. */
export function take<T>(codec: Codec<T>, fill: Fill): T {
  return scoped(() => {
    const at = reserve(codec.size);
    fill(at, codec.size);
    return codec.read(view(), at);
  });
}
