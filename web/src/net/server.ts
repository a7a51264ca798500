import { uint32, unsigned } from '../binding/codec.js';
import { c, view } from '../binding/core.js';
import { getBytes, put, putBytes, reserve, scoped, take } from '../binding/scratch.js';
import { Body } from '../body.js';
import * as abi from '../generated/abi.js';
import { idOf } from '../handle.js';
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

/** Each tick: `receive` packets, step the world, `tick`, then `write` to each client. */
export class NetServer extends Resource {
  readonly #maxClients: number;

  constructor(world: World, options: NetOptions = {}) {
    super(
      world,
      (w, at) => c.amble_net_server_create(w, putNetDef(world, options), at),
      c.amble_net_server_destroy,
    );
    this.#maxClients = options.maxClients ?? take(abi.netDef, c.amble_net_def_init).maxClients;
  }

  /** The latest tick that has run. The first is `startTick` + 1. */
  get latestTick(): number {
    return c.amble_net_server_get_tick(this.pointer) >>> 0;
  }

  /** `client` is a number of the game's choice, from 1 to `maxClients`. */
  addClient(client: number): void {
    this.call((server) => c.amble_net_server_add_client(server, unsigned(client, 'client')));
  }

  removeClient(client: number): void {
    this.call((server) => c.amble_net_server_remove_client(server, unsigned(client, 'client')));
  }

  addCharacter(options: NetCharacterOptions): void {
    this.call((server) =>
      c.amble_net_server_add_character(server, putNetCharacter(this.world, options)),
    );
  }

  removeCharacter(id: number): void {
    this.call((server) => c.amble_net_server_remove_character(server, unsigned(id, 'id')));
  }

  addBody(id: number, body: Body, mode: abi.NetBodyMode): void {
    this.call((server) => {
      const handle = put(abi.bodyId, idOf(body, Body, this.world, 'body'), 'body');
      return c.amble_net_server_add_body(
        server,
        unsigned(id, 'id'),
        handle,
        abi.netBodyMode.toNumber(mode, 'mode'),
      );
    });
  }

  removeBody(id: number): void {
    this.call((server) => c.amble_net_server_remove_body(server, unsigned(id, 'id')));
  }

  /** Characters on `alias` ride the body with this id: for a mirror that an adapter may replace. */
  addBodyAlias(id: number, alias: Body): void {
    const handle = idOf(alias, Body, this.world, 'alias');
    this.call((server) =>
      c.amble_net_server_add_body_alias(
        server,
        unsigned(id, 'id'),
        put(abi.bodyId, handle, 'alias'),
      ),
    );
  }

  /** Changes who owns a character (0 is nobody) and its mode, from the end of the next tick. */
  setAuthority(id: number, owner: number, mode: abi.NetMode): void {
    this.call((server) =>
      c.amble_net_server_set_authority(
        server,
        unsigned(id, 'id'),
        unsigned(owner, 'owner'),
        abi.netMode.toNumber(mode, 'mode'),
      ),
    );
  }

  /** In m/s. Like `teleport`, it takes effect exactly once on both ends, in any mode. */
  push(id: number, velocityChange: abi.Vec3): void {
    this.call((server) =>
      c.amble_net_server_push(
        server,
        unsigned(id, 'id'),
        put(abi.vec3, velocityChange, 'velocityChange'),
      ),
    );
  }

  teleport(id: number, position: abi.Vec3): void {
    this.call((server) =>
      c.amble_net_server_teleport(server, unsigned(id, 'id'), put(abi.vec3, position, 'position')),
    );
  }

  /** False if the packet was refused, which is counted and changes nothing else. */
  receive(client: number, packet: Uint8Array): boolean {
    return scoped(() =>
      wasAccepted(
        c.amble_net_server_receive(
          this.pointer,
          unsigned(client, 'client'),
          putBytes(packet),
          packet.byteLength,
        ),
      ),
    );
  }

  tick(): void {
    this.call(c.amble_net_server_tick);
  }

  /** The packet to send, or null if none is due. */
  write(client: number): Uint8Array | null {
    return this.takePacket((server, ...rest) =>
      c.amble_net_server_write(server, unsigned(client, 'client'), ...rest),
    );
  }

  /** The packets that are due, by client. */
  writeAll(): Map<number, Uint8Array> {
    return scoped(() => {
      const count = this.#maxClients;
      const capacity = count * abi.AMBLE_NET_MAX_PACKET;
      const [packets, sizes] = [reserve(capacity), reserve(count * uint32.size)];
      this.call((server) => c.amble_net_server_write_all(server, packets, capacity, sizes, count));
      const due = new Map<number, Uint8Array>();
      for (let i = 0; i < count; i++) {
        const size = uint32.read(view(), sizes + i * uint32.size);
        if (size > 0) due.set(i + 1, getBytes(packets + i * abi.AMBLE_NET_MAX_PACKET, size));
      }
      return due;
    });
  }

  /** Where a client looks from while it owns no character. */
  setViewpoint(client: number, position: abi.Vec3): void {
    this.call((server) =>
      c.amble_net_server_set_viewpoint(
        server,
        unsigned(client, 'client'),
        put(abi.vec3, position, 'position'),
      ),
    );
  }

  /** The first other character on the ray as that client saw them, or null. It ignores the level. */
  castRay(
    client: number,
    moment: abi.NetMoment,
    origin: abi.Vec3,
    displacement: abi.Vec3,
    mask = ALL_LAYERS,
  ): abi.NetHit | null {
    const hit = take(abi.netHit, (...rest) =>
      this.call((server) =>
        c.amble_net_server_cast_ray(
          server,
          unsigned(client, 'client'),
          put(abi.netMoment, moment, 'moment'),
          abi.netMoment.size,
          put(abi.vec3, origin, 'origin'),
          put(abi.vec3, displacement, 'displacement'),
          mask,
          ...rest,
        ),
      ),
    );
    return hit.id === 0 ? null : hit;
  }

  /** A character's state and waiting input, for another server's `importCharacter`. */
  exportCharacter(id: number): Uint8Array {
    const data = this.takePacket((server, ...rest) =>
      c.amble_net_server_export_character(server, unsigned(id, 'id'), ...rest),
    );
    return data ?? new Uint8Array();
  }

  importCharacter(id: number, data: Uint8Array): void {
    this.call((server) =>
      c.amble_net_server_import_character(
        server,
        unsigned(id, 'id'),
        putBytes(data),
        data.byteLength,
      ),
    );
  }

  getStats(client: number): abi.NetStats {
    return take(abi.netStats, (...rest) =>
      this.call((server) =>
        c.amble_net_server_get_stats(server, unsigned(client, 'client'), ...rest),
      ),
    );
  }
}
