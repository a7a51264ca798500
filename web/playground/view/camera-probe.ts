import type { Body, Capsule, QueryOptions } from 'amble';
import { Vector3 } from 'three';
import type { ShownPlayer } from '../simulation/simulation.js';

const RADIUS = 0.2; // m; holds the near plane's corners
const MAX_ESCAPE = 8; // m
/** Along the axes and all the diagonals. */
const WAYS_OUT = [0, -1, 1]
  .flatMap((x) =>
    [0, -1, 1].flatMap((z) => [0, -1, 1].map((y) => new Vector3(x, y, z).normalize())),
  )
  .slice(1);

/**
 * Finds room for a camera round the player. A mover that is crushing the player may hold the very
 * point that the camera looks at, so the camera looks through it, from outside.
 */
export class CameraProbe {
  readonly #crushers: (Body | null)[];

  constructor(
    readonly player: ShownPlayer,
    up: Vector3,
  ) {
    const { pose, radius, height, world, groundLead } = player;
    const onAxis = (along: number): Vector3 =>
      groundLead.clone().add(pose.position).addScaledVector(up, along);
    const core = { a: onAxis(height / 2), b: onAxis(height - radius), radius: 0.8 * radius };
    const moves = (body: Body | null): boolean => body !== null && player.movers.includes(body);
    this.#crushers = world
      .findOverlaps(core)
      .map(({ body }) => body)
      .filter(moves);
  }

  #ballAt(place: Vector3): Capsule {
    const center = place.clone().add(this.player.groundLead);
    return { a: center, b: center, radius: RADIUS };
  }

  #only(crushers: boolean): QueryOptions {
    if (this.#crushers.length === 0) return {};
    return { filter: ({ body }) => this.#crushers.includes(body) === crushers };
  }

  /** How many metres of `travel` are free. */
  room(from: Vector3, travel: Vector3): number {
    const hit = this.player.world.castCapsule(this.#ballAt(from), travel, this.#only(false));
    return hit?.distance ?? travel.length();
  }

  /** Moves a place that is in a crusher to a free one nearby, without passing through anything else. */
  leaveCrushers(place: Vector3): void {
    const isClear = (at: Vector3): boolean =>
      !this.player.world.findPenetration(this.#ballAt(at), this.#only(true));
    if (this.#crushers.length === 0 || isClear(place)) return;
    for (let reach = RADIUS / 2; reach < MAX_ESCAPE; reach *= 2) {
      for (const way of WAYS_OUT) {
        const room = this.room(place, way.clone().multiplyScalar(reach));
        const next = place.clone().addScaledVector(way, room);
        if (isClear(next)) return void place.copy(next);
      }
    }
  }
}
