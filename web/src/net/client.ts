import { type Codec, float64, number, uint32, unsigned } from '../binding/codec.js';
import { c, view } from '../binding/core.js';
import { put, putBytes, reserve, scoped, take } from '../binding/scratch.js';
import { Body } from '../body.js';
import { type Command, putCommand } from '../character.js';
import * as abi from '../generated/abi.js';
import { idOf } from '../handle.js';
import { modeName, type ModeName } from '../mode.js';
import type { World } from '../world.js';
import {
  ALL_LAYERS,
  type NetCharacterOptions,
  type NetOptions,
  putNetCharacter,
  putNetDef,
  wasAccepted,
} from './options.js';
import { Resource } from './resource.js';

export interface NetView extends Omit<abi.NetView, 'movementMode'> {
  movementMode: ModeName;
}

/**
 * Each frame: `receive` packets and `advance`. For each tick that is due: `setCommand`, step the
 * world, `tick` and `write`. Then draw from `getView`.
 */
export class NetClient extends Resource {
  constructor(world: World, options: NetOptions = {}) {
    super(
      world,
      (w, at) => c.amble_net_client_create(w, putNetDef(world, options), at),
      c.amble_net_client_destroy,
    );
  }

  /** The latest tick that has run, in the server's numbers and ahead of it. */
  get latestTick(): number {
    return c.amble_net_client_get_tick(this.pointer) >>> 0;
  }

  addCharacter(options: NetCharacterOptions): void {
    this.call((client) =>
      c.amble_net_client_add_character(client, putNetCharacter(this.world, options)),
    );
  }

  removeCharacter(id: number): void {
    this.call((client) => c.amble_net_client_remove_character(client, unsigned(id, 'id')));
  }

  addBody(id: number, body: Body, mode: abi.NetBodyMode): void {
    const modeNumber = abi.netBodyMode.toNumber(mode, 'mode');
    const handle = idOf(body, Body, this.world, 'body');
    this.call((client) =>
      c.amble_net_client_add_body(
        client,
        unsigned(id, 'id'),
        put(abi.bodyId, handle, 'body'),
        modeNumber,
      ),
    );
  }

  removeBody(id: number): void {
    this.call((client) => c.amble_net_client_remove_body(client, unsigned(id, 'id')));
  }

  /** False if the packet was refused, which is counted and changes nothing else. */
  receive(packet: Uint8Array): boolean {
    return scoped(() =>
      wasAccepted(c.amble_net_client_receive(this.pointer, putBytes(packet), packet.byteLength)),
    );
  }

  /** After `elapsed` seconds: how many ticks to run, and how far (0 to 1) into the next it is. */
  advance(elapsed: number): { ticksDue: number; alpha: number } {
    return scoped(() => {
      const [ticksDue, alpha] = [reserve(uint32.size), reserve(float64.size)];
      this.call((client) =>
        c.amble_net_client_advance(client, number(elapsed, 'elapsed'), ticksDue, alpha),
      );
      return { ticksDue: uint32.read(view(), ticksDue), alpha: float64.read(view(), alpha) };
    });
  }

  setCommand(id: number, command: Command): void {
    this.call((client) =>
      c.amble_net_client_set_command(
        client,
        unsigned(id, 'id'),
        putCommand(command),
        abi.command.size,
      ),
    );
  }

  tick(): void {
    this.call(c.amble_net_client_tick);
  }

  /** The packet to send, or null if none is due. */
  write(): Uint8Array | null {
    return this.takePacket(c.amble_net_client_write);
  }

  /** A character as it should be shown, `alpha` (0 to 1) of the way through the latest tick. */
  getView(id: number, alpha = 1): NetView {
    const shown = take(abi.netView, (...rest) =>
      this.call((client) =>
        c.amble_net_client_get_view(client, unsigned(id, 'id'), number(alpha, 'alpha'), ...rest),
      ),
    );
    return { ...shown, movementMode: modeName(this.world, shown.movementMode) };
  }

  /** A body as it should be shown: news of a replicated one fades in, as it does for its riders. */
  getBodyView(id: number, alpha = 1): abi.Pose {
    return take(abi.pose, (at) =>
      this.call((client) =>
        c.amble_net_client_get_body_view(client, unsigned(id, 'id'), number(alpha, 'alpha'), at),
      ),
    );
  }

  /** The moment that the views show. It has no target. */
  getMoment(alpha = 1): abi.NetMoment {
    return take(abi.netMoment, (...rest) =>
      this.call((client) => c.amble_net_client_get_moment(client, number(alpha, 'alpha'), ...rest)),
    );
  }

  /** The moment, and where this ray's target is drawn. Send it with a shot, for `castRay`. */
  aimRay(origin: abi.Vec3, displacement: abi.Vec3, alpha = 1, mask = ALL_LAYERS): abi.NetMoment {
    return take(abi.netMoment, (...rest) =>
      this.call((client) =>
        c.amble_net_client_aim_ray(
          client,
          number(alpha, 'alpha'),
          put(abi.vec3, origin, 'origin'),
          put(abi.vec3, displacement, 'displacement'),
          mask,
          ...rest,
        ),
      ),
    );
  }

  /** What the server has begun or ceased to tell of since the last call. */
  takeChanges(): abi.NetChange[] {
    return this.#takeAll(abi.netChange, c.amble_net_client_next_change);
  }

  /** The jumps, landings and knock-backs that other characters' views have reached since the last call. */
  takeEvents(): abi.NetEvent[] {
    return this.#takeAll(abi.netEvent, c.amble_net_client_next_event);
  }

  #takeAll<T extends { id: number }>(
    codec: Codec<T>,
    next: (client: number, at: number, size: number) => number,
  ): T[] {
    const all: T[] = [];
    for (;;) {
      const one = take(codec, (...rest) => this.call((client) => next(client, ...rest)));
      if (one.id === 0) return all;
      all.push(one);
    }
  }

  /** From now on its packets come from, and go to, another server with the same tick numbers. */
  changeServer(): void {
    this.call(c.amble_net_client_change_server);
  }

  getStats(): abi.NetStats {
    return take(abi.netStats, (...rest) =>
      this.call((client) => c.amble_net_client_get_stats(client, ...rest)),
    );
  }
}
