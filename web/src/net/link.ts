import { number } from '../binding/codec.js';
import { c } from '../binding/core.js';
import { putBytes } from '../binding/scratch.js';
import type { World } from '../world.js';
import { Resource } from './resource.js';

export interface LinkConditions {
  /** s, one way; default 0. */
  delay?: number;
  /** s by which the delay varies either way, which reorders packets; default 0. */
  jitter?: number;
  /** The share, 0 to 1, that never arrives; default 0. */
  loss?: number;
}

/** A simulated link, one way. The same seed and calls give the same packets at the same times. */
export class NetLink extends Resource {
  constructor(world: World, seed = 1) {
    super(world, (w, at) => c.amble_net_link_create(w, BigInt(seed), at), c.amble_net_link_destroy);
  }

  setConditions({ delay = 0, jitter = 0, loss = 0 }: LinkConditions): void {
    this.call((link) =>
      c.amble_net_link_set_conditions(
        link,
        number(delay, 'delay'),
        number(jitter, 'jitter'),
        number(loss, 'loss'),
      ),
    );
  }

  /** `now` is in seconds, on any clock. Sending null does nothing. */
  send(now: number, packet: Uint8Array | null): void {
    if (!packet) return;
    this.call((link) =>
      c.amble_net_link_send(link, number(now, 'now'), putBytes(packet), packet.byteLength),
    );
  }

  /** The packets that have arrived by `now`. */
  receive(now: number): Uint8Array[] {
    const packets: Uint8Array[] = [];
    for (;;) {
      const packet = this.takePacket((link, ...rest) =>
        c.amble_net_link_receive(link, number(now, 'now'), ...rest),
      );
      if (!packet) return packets;
      packets.push(packet);
    }
  }
}
