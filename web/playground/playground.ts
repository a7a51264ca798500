import type { Command } from 'amble';
import { Raycaster, type Vector2, Vector3 } from 'three';
import { Controls } from './input/controls.js';
import { listenForGestures } from './input/gestures.js';
import type { Level, Station } from './level.js';
import { findFloorAlong } from './levels/find-start.js';
import { createPark } from './park/park.js';
import type { NetworkSettings } from './simulation/connection.js';
import { Simulation } from './simulation/simulation.js';
import { TICK } from './simulation/tick.js';
import { linkTo } from './tuning/address.js';
import {
  CROUCH_PACE,
  crouchHeight,
  defaultTuning,
  settingsOf,
  type Tuning,
} from './tuning/tuning.js';
import { element } from './ui/dom.js';
import { Hud } from './ui/hud.js';
import { attempt, showMessage } from './ui/message.js';
import { Readings } from './ui/readings.js';
import { FollowCamera } from './view/follow-camera.js';
import { legendOf, type Overlays, PlayerView } from './view/player-view.js';
import { Scenery } from './view/scenery.js';

/** s; after a longer frame the game slows down, and does not fall further behind. */
const LONGEST_FRAME = 0.1;

/** Joins the input, the simulation and the view. The menu and the panel drive it from outside. */
export class Playground {
  readonly park = createPark();
  readonly camera = new FollowCamera();
  readonly playerView = new PlayerView();
  /** What a key or a gamepad's button does, by its code. */
  readonly shortcuts = new Map<string, () => void>();
  readonly overlays: Overlays = {
    contacts: true,
    groundNormal: true,
    velocity: true,
    capsule: false,
    events: true,
    readings: true,
  };
  simulation: Simulation;

  readonly #scenery: Scenery;
  readonly #hud = new Hud();
  readonly #readings = new Readings();
  readonly #controls: Controls;
  readonly #watchers: (() => void)[] = [];
  #tuning: Tuning;
  #network: NetworkSettings = { mode: 'predict', roundTrip: 150, jitter: 20, loss: 5 };
  #networked = false;
  #paused = false;
  #stale = true;

  constructor(quality: 'high' | 'low', tuning: Tuning) {
    const canvas = element('view', HTMLCanvasElement);
    this.#tuning = tuning;
    this.#scenery = new Scenery(canvas, quality);
    this.#scenery.scene.add(this.playerView, this.park.object);
    const turn = (right: number, down: number): void => {
      this.camera.turn(right, down);
      if (right || down) this.redraw();
    };
    this.#controls = new Controls(
      { pad: element('touch-pad', HTMLElement), stick: element('stick', HTMLElement) },
      { press: (code) => this.shortcuts.get(code)?.(), turn },
    );
    listenForGestures(canvas, {
      turn,
      zoom: (factor) => {
        this.camera.scaleDistance(factor);
        this.redraw();
      },
      point: (at) => this.#startAt(at),
    });
    this.simulation = this.#simulate(this.park);
  }

  #simulate(level: Level): Simulation {
    const simulation = new Simulation(level, {
      takeCommand: () => this.#takeCommand(),
      onEvent: (event) => {
        if (this.overlays.events) this.#hud.addEvent(event, this.simulation.ticks * TICK);
      },
      tune: (changes) => attempt('Could not change', () => this.tune(changes)),
    });
    simulation.showsLatestTick = this.#paused;
    return simulation;
  }

  /** Input is relative to the camera, and laid square to the character's own up. */
  #takeCommand(): Command {
    const { walk, running, crouching } = this.#controls;
    const { player, connection } = this.simulation;
    const state = (connection?.player ?? player).getState();
    const up = new Vector3().copy(state.up);
    const diving = crouching && state.mode === 'swim';
    const forward = this.camera.forward
      .clone()
      .applyQuaternion(this.camera.quaternion.clone().setFromUnitVectors(this.camera.up, up));
    const speed = this.#tuning[running ? 'run' : 'walk'] * (crouching ? CROUCH_PACE : 1);
    return {
      move: forward
        .clone()
        .cross(up)
        .multiplyScalar(walk.x * speed)
        .addScaledVector(forward, -walk.y * speed)
        .addScaledVector(up, diving ? -speed : 0)
        .clampLength(0, speed),
      look: forward,
      height: crouching && !diving ? crouchHeight(this.#tuning) : 0,
      ...this.#controls.takeJump(),
    };
  }

  /** Calls `watcher` now, and after each change of place, tuning, network or pause. */
  watch(watcher: () => void): void {
    this.#watchers.push(watcher);
    watcher();
  }

  #changed(): void {
    for (const watcher of this.#watchers) watcher();
    this.redraw();
  }

  get isInPark(): boolean {
    return this.simulation.level === this.park;
  }

  /** An address that opens the playground at this station, with this tuning. */
  get link(): string {
    return linkTo(this.isInPark ? this.simulation.station.id : null, this.#tuning);
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = this.simulation.showsLatestTick = paused;
    this.#changed();
  }

  get tuning(): Readonly<Tuning> {
    return this.#tuning;
  }

  /** Acts at once. If the library refuses, it throws and nothing has changed. */
  tune(changes: Partial<Tuning>): void {
    const tuning = { ...this.#tuning, ...changes };
    this.simulation.configure(settingsOf(tuning));
    this.#tuning = tuning;
    this.#changed();
  }

  resetTuning(): void {
    try {
      this.tune(defaultTuning());
    } catch {
      // A small player can be where one of the default size does not fit.
      this.#tuning = defaultTuning();
      this.restart();
    }
  }

  get network(): Readonly<NetworkSettings> {
    return this.#network;
  }

  configureNetwork(changes: Partial<NetworkSettings>): void {
    const network = { ...this.#network, ...changes };
    this.simulation.connection?.configure(network);
    this.#network = network;
    this.#changed();
  }

  toggleNetwork(): void {
    this.#networked = !this.#networked;
    this.restart();
  }

  /** Starts at a station of the park, or of another level. */
  visit(station: Station, level = this.park): void {
    if (level !== this.simulation.level) {
      const next = this.#simulate(level);
      this.#scenery.scene.remove(this.simulation.level.object).add(level.object);
      this.simulation.destroy();
      this.simulation = next;
    }
    const network = this.#networked ? this.#network : null;
    this.simulation.start(station, settingsOf(this.#tuning), network);
    this.camera.reset(station.view);
    this.#hud.clearEvents();
    this.#readings.reset(this.simulation);
    this.#update(0);
    this.#changed();
  }

  restart(): void {
    this.visit(this.simulation.station, this.simulation.level);
  }

  /** Moves the start of a level that has none of its own to the floor at a point of the view. */
  #startAt(point: Vector2): void {
    if (this.isInPark) return;
    const { stage, station } = this.simulation;
    const caster = new Raycaster();
    caster.setFromCamera(point, this.camera);
    const floor = findFloorAlong(stage.world, caster.ray, this.camera.far, this.#tuning);
    showMessage(floor ? '' : 'There is no floor with room to stand in that direction.');
    if (!floor) return;
    station.start = floor;
    station.view = this.camera.orbit;
    this.restart();
  }

  /** Runs so many ticks at once, whether or not it is paused. */
  step(ticks = 1): void {
    for (let i = 0; i < ticks; i++) {
      this.#controls.poll(TICK);
      this.#update(TICK);
    }
  }

  #update(elapsed: number, cameraElapsed = elapsed): void {
    const { simulation } = this;
    const { station } = simulation;
    simulation.advance(elapsed);
    this.camera.follow(simulation.shownPlayer, cameraElapsed);
    this.redraw();
    if (simulation.station !== station) this.#changed();
    if (elapsed > 0 && simulation.player.getState().position.y < simulation.level.lowest)
      this.restart();
  }

  /** While it is paused, a frame is drawn only when asked for. */
  redraw(): void {
    this.#stale = true;
  }

  frame(seconds: number): void {
    const elapsed = Math.min(seconds, LONGEST_FRAME);
    this.#controls.poll(elapsed);
    if (this.#paused && !this.#stale) return;
    this.#update(this.#paused ? 0 : elapsed, elapsed);
    this.#stale = false;
    this.pose();
    this.#scenery.render(this.camera);
  }

  /** Brings the scene and the page's figures to the moment shown. */
  pose(): void {
    const { simulation, overlays, camera } = this;
    simulation.draw(camera.position);
    this.playerView.show(simulation, overlays, camera.isCrowded);
    this.#hud.show({
      title: simulation.station.title,
      hint: simulation.station.hint,
      readings: overlays.readings ? this.#readings.read(simulation) : [],
      legend: legendOf(overlays),
      time: simulation.ticks * TICK,
    });
  }
}
