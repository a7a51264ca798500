import { type Body, Character, type CharacterOptions, type Command } from 'amble';
import {
  NetClient,
  NetLink,
  type NetMode,
  type NetOptions,
  type NetReason,
  NetServer,
  type NetView,
} from 'amble/net';
import type { Part } from '../level.js';
import type { LooseParts } from './loose-parts.js';
import { Stage } from './stage.js';
import { TICK } from './tick.js';

export interface NetworkSettings {
  mode: NetMode;
  /** ms */
  roundTrip: number;
  /** ms */
  jitter: number;
  /** Per cent. */
  loss: number;
}

/** The number of the one client, and the network id of its character. */
const PLAYER = 1;
/** m/s; the most that the panel's speeds allow. */
export const MAX_MOVE_SPEED = 20;

/** Makes a stage the server, and runs a client in a second world at the end of a simulated link. */
export class Connection {
  readonly stage: Stage;
  readonly player: Character;
  readonly server: NetServer;
  readonly client: NetClient;
  latestReason: NetReason | null = null;
  readonly #up: NetLink;
  readonly #down: NetLink;
  #mode: NetMode;
  #now = 0;
  #alpha = 0;
  #scriptedTick = 0;

  /** The server's stage must be at time 0. */
  constructor(
    serverSide: { stage: Stage; loose: LooseParts; player: Character },
    playerOptions: CharacterOptions,
    settings: NetworkSettings,
  ) {
    this.stage = new Stage(serverSide.stage.level);
    this.player = new Character(this.stage.world, playerOptions);
    const shared: NetOptions = {
      tickRate: 1 / TICK,
      beforeTick: (character) => this.stage.applyRules(character),
    };
    this.server = new NetServer(serverSide.stage.world, shared);
    this.client = new NetClient(this.stage.world, {
      ...shared,
      onCorrection: (reason) => {
        if (reason !== 'switch') this.latestReason = reason;
      },
    });
    this.#up = new NetLink(this.stage.world, 1);
    this.#down = new NetLink(this.stage.world, 2);

    this.#mode = settings.mode;
    this.server.addClient(PLAYER);
    const join = (
      end: NetServer | NetClient,
      character: Character,
      movers: Map<Part, Body>,
      loose: Map<Part, Body>,
    ): void => {
      end.addCharacter({
        id: PLAYER,
        character,
        owner: PLAYER,
        mode: this.#mode,
        maxMoveSpeed: MAX_MOVE_SPEED,
      });
      let id = 0;
      for (const body of movers.values()) end.addBody(++id, body, 'scripted');
      for (const body of loose.values()) end.addBody(++id, body, 'replicated');
    };
    join(this.server, serverSide.player, serverSide.stage.movers, serverSide.loose.bodies);
    join(this.client, this.player, this.stage.movers, serverSide.loose.copyTo(this.stage.world));
    this.configure(settings);
  }

  configure({ mode, roundTrip, jitter, loss }: NetworkSettings): void {
    const delay = roundTrip / 2000;
    for (const link of [this.#up, this.#down])
      link.setConditions({ delay, jitter: Math.min(delay, jitter / 1000), loss: loss / 100 });
    if (mode !== this.#mode) this.server.setAuthority(PLAYER, PLAYER, mode);
    this.#mode = mode;
  }

  /** Wraps one step of the server's world. */
  tickServer(step: () => void): void {
    for (const packet of this.#up.receive(this.#now)) this.server.receive(PLAYER, packet);
    step();
    this.server.tick();
    this.#down.send(this.#now, this.server.write(PLAYER));
  }

  advanceClient(elapsed: number, takeCommand: () => Command): void {
    this.#now += elapsed;
    for (const packet of this.#down.receive(this.#now)) this.client.receive(packet);
    const { ticksDue, alpha } = this.client.advance(elapsed);
    this.#alpha = alpha;
    for (let i = 0; i < ticksDue; i++) {
      const { latestTick } = this.client;
      if (latestTick !== this.#scriptedTick) this.stage.runScripts(latestTick * TICK, 'teleport');
      this.#scriptedTick = latestTick + 1;
      this.client.setCommand(PLAYER, takeCommand());
      this.stage.runScripts(this.#scriptedTick * TICK);
      this.stage.world.step(TICK);
      this.client.tick();
      this.#up.send(this.#now, this.client.write());
    }
  }

  /** How far (0 to 1) the client's clock is through its latest tick. */
  get alpha(): number {
    return this.#alpha;
  }

  /** Seconds of the level's scripts, `alpha` of the way through the client's latest tick. */
  timeAt(alpha: number): number {
    return Math.max(0, this.#scriptedTick - 1 + alpha) * TICK;
  }

  viewAt(alpha: number): NetView {
    return this.client.getView(PLAYER, alpha);
  }

  get corrections(): number {
    return Number(this.server.getStats(PLAYER).corrections);
  }

  destroy(): void {
    this.server.destroy();
    this.stage.world.destroy();
  }
}
