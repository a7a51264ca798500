import { uint32 } from '../binding/codec.js';
import { check } from '../binding/core.js';
import { getBytes, reserve, scoped, take } from '../binding/scratch.js';
import { AmbleError } from '../error.js';
import { AMBLE_NET_MAX_PACKET } from '../generated/abi.js';
import type { World } from '../world.js';

/** A server, client or link. It lives in a world, and is destroyed with it at the latest. */
export abstract class Resource {
  #pointer: number;
  readonly #free: (pointer: number) => number;

  /** @internal */
  protected constructor(
    readonly world: World,
    create: (world: number, result: number) => number,
    free: (pointer: number) => number,
  ) {
    this.#pointer = take(uint32, (at) => world.change((w) => create(w, at)));
    this.#free = free;
    world.dependents.add(this);
  }

  /** @internal */
  protected get pointer(): number {
    if (this.#pointer) return this.#pointer;
    throw new AmbleError('AMBLE_ERROR_STALE_HANDLE', 'the server, client or link was destroyed');
  }

  /** @internal */
  protected call(call: (pointer: number) => number): void {
    scoped(() => check(call(this.pointer)));
  }

  /** @internal */
  protected takePacket(
    write: (pointer: number, packet: number, capacity: number, size: number) => number,
  ): Uint8Array | null {
    return scoped(() => {
      const packet = reserve(AMBLE_NET_MAX_PACKET);
      const size = take(uint32, (at) =>
        check(write(this.pointer, packet, AMBLE_NET_MAX_PACKET, at)),
      );
      return size > 0 ? getBytes(packet, size) : null;
    });
  }

  destroy(): void {
    this.call(this.#free);
    this.#pointer = 0;
    this.world.dependents.delete(this);
  }
}
