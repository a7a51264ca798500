import {
  Character,
  type CharacterChanges,
  type CharacterOptions,
  type Command,
  type Pose,
  type WorldEvent,
} from 'amble';
import type { Vector3 } from 'three';
import type { Activity, Level, Station } from '../level.js';
import { Connection, type NetworkSettings } from './connection.js';
import { LooseParts } from './loose-parts.js';
import { Stage } from './stage.js';
import { TICK } from './tick.js';

export interface Driver {
  takeCommand: () => Command;
  onEvent: (event: WorldEvent) => void;
}

/** A level at play, at a fixed tick. It knows nothing of the page. */
export class Simulation {
  readonly stage: Stage;
  /** With a connection, the server's. */
  player: Character;
  connection: Connection | null = null;
  /** The station that the player is at, or was at last. */
  station: Station;
  ticks = 0;
  /** ms in Amble's steps, and how many those were, since the reader last cleared them. */
  readonly cost = { milliseconds: 0, steps: 0 };
  readonly #loose: LooseParts;
  #activity: Activity | undefined;
  #unspent = 0;

  constructor(
    readonly level: Level,
    readonly driver: Driver,
  ) {
    this.stage = new Stage(level, 0);
    this.#loose = new LooseParts(this.stage.world, level.parts);
    this.station = level.stations[0];
    this.player = new Character(this.stage.world, { position: this.station.start });
  }

  get characterCount(): number {
    return 1 + (this.#activity?.characters ?? 0);
  }

  /** Starts afresh at a station, with a new player and, if there are settings, a new connection. */
  start(station: Station, settings: CharacterChanges, network: NetworkSettings | null): void {
    const { yaw } = station.view;
    const facing = { x: -Math.sin(yaw), y: 0, z: -Math.cos(yaw) };
    const options: CharacterOptions = { ...settings, position: station.start, facing };
    this.connection?.destroy();
    this.connection = null;
    this.player.destroy();
    this.#loose.reset();
    this.#enter(station);
    this.#tickBodies();
    this.stage.world.step(TICK);
    this.player = new Character(this.stage.world, options);
    if (network) {
      const serverSide = { stage: this.stage, loose: this.#loose, player: this.player };
      this.connection = new Connection(serverSide, options, this.ticks * TICK, network);
    }
  }

  configure(changes: CharacterChanges): void {
    this.player.configure(changes);
    this.connection?.player.configure(changes);
  }

  #enter(station: Station): void {
    this.#activity?.stop?.();
    this.station = station;
    this.#activity = station.begin?.({
      world: this.stage.world,
      launch: (part, velocity) => this.#loose.launch(part, velocity),
    });
  }

  #tickBodies(): void {
    const time = ++this.ticks * TICK;
    this.#activity?.tick();
    this.stage.runScripts(time);
    this.#loose.step(time);
  }

  #step(): void {
    const before = performance.now();
    this.stage.world.step(TICK);
    this.cost.milliseconds += performance.now() - before;
    this.cost.steps++;
  }

  #tick(): void {
    this.#tickBodies();
    if (this.connection) {
      this.connection.tickServer(() => this.#step());
    } else {
      this.player.setCommand(this.driver.takeCommand());
      this.stage.applyRules(this.player);
      this.#step();
    }
    this.stage.world.getEvents(this.player).forEach(this.driver.onEvent);

    const { x, z } = this.player.getState().position;
    const reached = this.level.stations.find(
      ({ center, radius }) => Math.max(Math.abs(x - center.x), Math.abs(z - center.z)) < radius,
    );
    if (reached && reached !== this.station) this.#enter(reached);
  }

  /** Time passes in slices of at most a tick, so that a slow frame does not bunch packets up. */
  advance(elapsed: number): void {
    for (let left = elapsed; left > 0; left -= TICK) {
      const slice = Math.min(left, TICK);
      this.#unspent += slice;
      if (this.#unspent >= TICK) {
        this.#unspent -= TICK;
        this.#tick();
      }
      this.connection?.advanceClient(slice, this.driver.takeCommand);
    }
  }

  get #alpha(): number {
    return Math.min(1, this.#unspent / TICK);
  }

  /** The player as this world has it; with a connection, that is the server's word. */
  get playerPose(): Pose {
    return this.player.getDrawPose(this.#alpha);
  }

  /** Poses the level's objects between the latest two ticks. */
  draw(eye: Vector3): void {
    const time = this.connection?.drawTime ?? (this.ticks - 1 + this.#alpha) * TICK;
    for (const { script, object } of this.stage.movers.keys()) {
      const pose = script?.(time);
      if (!pose) continue;
      object.position.copy(pose.position);
      object.quaternion.set(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
    }
    this.#loose.draw(this.#alpha);
    this.#activity?.draw?.(this.#alpha);
    this.level.animate?.(time, eye);
  }

  destroy(): void {
    this.#activity?.stop?.();
    this.connection?.destroy();
    this.#loose.destroy();
    this.stage.world.destroy();
  }
}
