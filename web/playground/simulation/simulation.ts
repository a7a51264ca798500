import {
  type Body,
  Character,
  type CharacterChanges,
  type CharacterOptions,
  type CharacterState,
  type Command,
  type Pose,
  type World,
  type WorldEvent,
} from 'amble';
import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Activity, Level, Part, Stagehand, Station } from '../level.js';
import { Connection, type NetworkSettings } from './connection.js';
import { listLent, withLent } from './lending.js';
import { LooseParts } from './loose-parts.js';
import { Stage } from './stage.js';
import { TICK } from './tick.js';

export interface Driver {
  takeCommand: () => Command;
  onEvent: (event: WorldEvent) => void;
  tune: Stagehand['tune'];
}

/** The player as it is drawn: in the network view, the client's idea of it. */
export interface ShownPlayer extends Pick<
  CharacterState,
  'shape' | 'radius' | 'height' | 'length'
> {
  pose: Pose;
  /** The one that it walks in, which is at the end of its latest tick. */
  world: World;
  /** The bodies in that world that a script moves. */
  movers: Body[];
  /** m that the ground has yet to go between the moment drawn and the end of that tick. */
  groundLead: Vector3;
}

function matrixOf({ position, rotation: { x, y, z, w } }: Pose): Matrix4 {
  return new Matrix4()
    .makeRotationFromQuaternion(new Quaternion(x, y, z, w))
    .setPosition(position.x, position.y, position.z);
}

/** A level at play, at a fixed tick. It knows nothing of the page. */
export class Simulation {
  readonly stage: Stage;
  /** With a connection, the server's. */
  player: Character;
  connection: Connection | null = null;
  /** The station that the player is at, or was at last. */
  station: Station;
  /** Since the latest start. */
  ticks = 0;
  /** Whether the picture is of the end of the latest tick, and not of the clock's moment within it. */
  showsLatestTick = false;
  /** ms in Amble's steps, and how many those were, since the reader last cleared them. */
  readonly cost = { milliseconds: 0, steps: 0 };
  readonly #loose: LooseParts;
  #activity: Activity | undefined;
  /** The player's own, without what the station lends. */
  #settings: CharacterChanges = {};
  #unspent = 0;
  readonly #footBefore = new Vector3();
  /** The mover that the player is on, or has jumped from. */
  #carrier: Part | undefined;

  constructor(
    readonly level: Level,
    readonly driver: Driver,
  ) {
    this.stage = new Stage(level);
    this.#loose = new LooseParts(this.stage.world, level.parts);
    this.station = level.stations[0];
    this.player = new Character(this.stage.world, { position: this.station.start });
  }

  get characterCount(): number {
    return 1 + (this.#activity?.characters ?? 0);
  }

  /** What the station adds to the figures in the corner. */
  get stationReadings(): [name: string, value: string][] {
    const inForce = withLent(this.station, this.#settings);
    const lent = listLent(this.station, this.#settings).map(
      ({ name, cName, unit }): [string, string] => [
        `Lent ${cName.replaceAll('_', ' ')}`,
        `${Number(inForce[name])} ${unit}`,
      ],
    );
    return this.#activity?.read ? [...lent, this.#activity.read()] : lent;
  }

  /** Starts afresh at a station, with a new player and, if there are settings, a new connection. */
  start(station: Station, settings: CharacterChanges, network: NetworkSettings | null): void {
    const { yaw } = station.view;
    const facing = { x: -Math.sin(yaw), y: 0, z: -Math.cos(yaw) };
    const options: CharacterOptions = {
      ...withLent(station, settings),
      position: station.start,
      facing,
    };
    this.#settings = settings;
    this.#footBefore.copy(station.start);
    this.connection?.destroy();
    this.connection = null;
    this.player.destroy();
    this.#loose.reset();
    this.#enter(station);
    // One tick leads up to time 0, so that movers have their speed, and the player can share it.
    this.ticks = -1;
    this.stage.runScripts(-TICK, 'teleport');
    this.#tickBodies();
    this.stage.world.step(TICK);
    this.player = new Character(this.stage.world, options);
    const { position, groundVelocity } = this.player.getState();
    this.player.setVelocity(groundVelocity);
    this.#footBefore.copy(position);
    this.#carrier = undefined;
    if (network) {
      const serverSide = { stage: this.stage, loose: this.#loose, player: this.player };
      this.connection = new Connection(serverSide, options, network);
    }
  }

  /** Changes the player at both ends of a connection or, if either refuses, at neither. */
  configure(settings: CharacterChanges): void {
    const changes = withLent(this.station, settings);
    const before = this.player.getSettings();
    this.player.configure(changes);
    try {
      this.connection?.player.configure(changes);
    } catch (error) {
      this.player.configure(before);
      throw error;
    }
    this.#settings = settings;
  }

  #enter(station: Station): void {
    this.#activity?.stop?.();
    this.station = station;
    this.#activity = station.begin?.({
      world: this.stage.world,
      launch: (part, velocity) => this.#loose.launch(part, velocity),
      locate: (part) => this.#loose.locate(part),
      tune: this.driver.tune,
    });
  }

  #tickBodies(): void {
    const time = ++this.ticks * TICK;
    this.#activity?.tick(this.#footBefore);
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
    this.#footBefore.copy(this.player.getState().position);
    this.#tickBodies();
    if (this.connection) {
      this.connection.tickServer(() => this.#step());
    } else {
      this.player.setCommand(this.driver.takeCommand());
      this.stage.applyRules(this.player);
      this.#step();
    }
    this.stage.world.getEvents(this.player).forEach(this.driver.onEvent);

    const { body } = this.player.getGround();
    if (body) this.#carrier = [...this.stage.movers].find(([, mover]) => mover === body)?.[0];

    const { x, z } = this.player.getState().position;
    const reached = this.level.stations.find(
      ({ center, radius }) => Math.max(Math.abs(x - center.x), Math.abs(z - center.z)) < radius,
    );
    if (!reached || reached === this.station) return;
    this.#enter(reached);
    this.configure(this.#settings);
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
    return this.showsLatestTick ? 1 : Math.min(1, this.#unspent / TICK);
  }

  /** The same for the world that is drawn, which with a connection is the client's. */
  get #shownAlpha(): number {
    return this.connection && !this.showsLatestTick ? this.connection.alpha : this.#alpha;
  }

  get #ownTime(): number {
    return Math.max(0, this.ticks - 1 + this.#alpha) * TICK;
  }

  get #shownTime(): number {
    return this.connection?.timeAt(this.#shownAlpha) ?? this.#ownTime;
  }

  /** The player as this world has it, with steps smoothed; with a connection, the server's word. */
  get playerPose(): Pose {
    return this.player.getDrawPose(this.#alpha);
  }

  /** Where its foot really is at that moment. */
  get playerFoot(): Vector3 {
    return this.#footBefore.clone().lerp(this.player.getState().position, this.#alpha);
  }

  /** Takes those two along with the player's mover, from this world's time to the time drawn. */
  get carryToShownTime(): Matrix4 {
    const script = this.#carrier?.script;
    if (!script) return new Matrix4();
    return matrixOf(script(this.#shownTime)).multiply(matrixOf(script(this.#ownTime)).invert());
  }

  get shownPlayer(): ShownPlayer {
    const state = this.player.getState();
    const { world, movers } = (this.connection ?? this).stage;
    const view = this.connection?.viewAt(this.#shownAlpha);
    return {
      pose: view?.pose ?? this.playerPose,
      shape: state.shape,
      radius: state.radius,
      height: (view ?? state).height,
      length: state.length,
      world,
      movers: [...movers.values()],
      groundLead: new Vector3()
        .copy(state.groundVelocity)
        .multiplyScalar((1 - this.#shownAlpha) * TICK),
    };
  }

  /** Poses the level's objects between the latest two ticks. */
  draw(eye: Vector3): void {
    const time = this.#shownTime;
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
