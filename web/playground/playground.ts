import type { CharacterSettings, Command } from 'amble';
import { Vector3 } from 'three';
import { Controls } from './input/controls.js';
import type { Level, Station } from './level.js';
import { createDroppedLevel, type Placement } from './levels/dropped-level.js';
import { disposeModel, mainFile, type Model, readModel } from './levels/read-model.js';
import { createPark } from './park/park.js';
import type { NetworkSettings } from './simulation/connection.js';
import { Simulation } from './simulation/simulation.js';
import { TICK } from './simulation/tick.js';
import { element, Hud, showError, showMessage } from './ui/hud.js';
import { createMenus, pressShortcut } from './ui/menus.js';
import { Panel } from './ui/panel.js';
import { Readings } from './ui/readings.js';
import { FollowCamera } from './view/follow-camera.js';
import { type Overlays, PlayerView, shownPlayer } from './view/player-view.js';
import { Scenery } from './view/scenery.js';

/** s; after a longer frame the game slows down, and does not fall further behind. */
const LONGEST_FRAME = 0.1;

/** Joins the simulation, the view and the page. */
export class Playground {
  readonly park = createPark();
  readonly camera = new FollowCamera();
  readonly hud = new Hud();
  readonly settings: CharacterSettings;
  /** m/s, m/s, and the share of its height that a crouch keeps. */
  readonly gait = { walk: 4, run: 8, crouch: 0.6 };
  readonly network: NetworkSettings = { mode: 'predict', roundTrip: 150, jitter: 20, loss: 5 };
  readonly placement: Placement = { scale: 1, up: 'y' };
  readonly overlays: Overlays = {
    contacts: true,
    groundNormal: true,
    velocity: true,
    capsule: false,
    events: true,
    readings: true,
  };
  simulation: Simulation;
  paused = false;

  readonly #scenery: Scenery;
  readonly #playerView = new PlayerView();
  readonly #readings = new Readings();
  readonly #controls: Controls;
  readonly #panel: Panel;
  #networked = false;
  #dropped: { model: Model; placement: Placement } | null = null;
  #latestOpening = 0;
  #stale = true;

  constructor(quality: 'high' | 'low') {
    const canvas = element('view', HTMLCanvasElement);
    this.#scenery = new Scenery(canvas, quality);
    this.#scenery.scene.add(this.#playerView, this.park.object);
    this.#controls = new Controls(canvas, {
      press: (code) => pressShortcut(this, code),
      turn: (right, down) => {
        this.camera.turn(right, down);
        if (right || down) this.redraw();
      },
      zoom: (factor) => {
        this.camera.scaleDistance(factor);
        this.redraw();
      },
    });
    this.simulation = this.#simulate(this.park);
    this.settings = this.simulation.player.getSettings();
    this.#panel = new Panel(this);
    createMenus(this);
  }

  #simulate(level: Level): Simulation {
    return new Simulation(level, {
      takeCommand: () => this.#takeCommand(),
      onEvent: (event) => {
        if (this.overlays.events) this.hud.addEvent(event, this.simulation.ticks * TICK);
      },
    });
  }

  /** Input is relative to the camera, and laid square to the character's own up. */
  #takeCommand(): Command {
    const { walk, running, crouching } = this.#controls;
    const { player, connection } = this.simulation;
    const up = new Vector3().copy((connection?.player ?? player).getState().up);
    const forward = this.camera.forward
      .clone()
      .applyQuaternion(this.camera.quaternion.clone().setFromUnitVectors(this.camera.up, up));
    const speed = (running ? this.gait.run : this.gait.walk) * (crouching ? 0.5 : 1);
    const { height, radius } = this.settings;
    return {
      move: forward
        .clone()
        .cross(up)
        .multiplyScalar(walk.x * speed)
        .addScaledVector(forward, -walk.y * speed),
      look: forward,
      height: crouching ? Math.max(height * this.gait.crouch, 2 * radius) : 0,
      ...this.#controls.takeJump(),
    };
  }

  get isOnModel(): boolean {
    return this.simulation.level !== this.park;
  }

  /** Starts at a station of the park, or of another level. */
  visit(station: Station, level = this.park): void {
    if (level !== this.simulation.level) {
      const next = this.#simulate(level);
      this.#scenery.scene.remove(this.simulation.level.object).add(level.object);
      this.simulation.destroy();
      this.simulation = next;
    }
    this.simulation.start(station, this.settings, this.#networked ? this.network : null);
    this.camera.reset(station.view);
    this.hud.clearEvents();
    this.#readings.reset(this.simulation);
    this.#panel.refresh();
    this.#update(0);
  }

  restart(): void {
    this.visit(this.simulation.station, this.simulation.level);
  }

  toggleNetwork(): void {
    this.#networked = !this.#networked;
    this.restart();
  }

  #visitModel(model: Model, placement: Placement): void {
    const level = createDroppedLevel(model, placement);
    if (this.#dropped && this.#dropped.model !== model) disposeModel(this.#dropped.model);
    this.#dropped = { model, placement: { ...placement } };
    Object.assign(this.placement, placement);
    this.visit(level.stations[0], level);
    showMessage('');
  }

  /** Walks on the first model among the files. If that fails, it says why and changes nothing. */
  async open(files: File[]): Promise<void> {
    const file = mainFile(files);
    if (!file) return;
    const opening = ++this.#latestOpening;
    showMessage(`Opening ${file.name}…`);
    try {
      const model = await readModel(file, files);
      if (opening === this.#latestOpening) this.#visitModel(model, { scale: 1, up: 'y' });
    } catch (error) {
      showError(`Could not open ${file.name}`, error);
    }
  }

  /** Takes up a change to `placement`. */
  placeModel(): void {
    if (!this.#dropped) return;
    try {
      this.#visitModel(this.#dropped.model, this.placement);
    } catch (error) {
      showError('Could not place the level', error);
      Object.assign(this.placement, this.#dropped.placement);
      this.#panel.refresh();
    }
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
    simulation.advance(elapsed);
    const { pose, height } = shownPlayer(simulation);
    this.camera.follow(
      (simulation.connection ?? simulation).stage.world,
      pose,
      height,
      cameraElapsed,
    );
    this.redraw();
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
    if (this.paused && !this.#stale) return;
    this.#update(this.paused ? 0 : elapsed, elapsed);
    this.#stale = false;

    const { simulation, overlays, camera } = this;
    simulation.draw(camera.position);
    this.#playerView.show(simulation, overlays, camera.isCrowded);
    this.hud.show(
      simulation.station,
      overlays.readings ? this.#readings.read(simulation) : [],
      simulation.ticks * TICK,
    );
    this.#scenery.render(camera);
  }
}
