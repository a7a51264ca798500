import { Draw } from 'amble';
import { Group } from 'three';
import type { Simulation } from '../simulation/simulation.js';
import { Avatar } from './avatar.js';
import { createLabel } from './label.js';
import { OverlayLines } from './overlay-lines.js';
import { palette } from './palette.js';

export interface Overlays {
  contacts: boolean;
  groundNormal: boolean;
  velocity: boolean;
  capsule: boolean;
  events: boolean;
  readings: boolean;
}

/** The colours are those that the library draws in. */
const lineOverlays = [
  { name: 'contacts', flag: Draw.contacts, text: 'contacts', colors: [0xff4fd8] },
  { name: 'groundNormal', flag: Draw.ground, text: 'ground normal', colors: [0xffffff] },
  { name: 'velocity', flag: Draw.velocity, text: 'velocity × 0.25 s', colors: [0x3aa0ff] },
  {
    name: 'capsule',
    flag: Draw.capsule,
    text: 'capsule: stable, sliding, air',
    colors: [0x4cd964, 0xffc53d, 0xff6a5a],
  },
] as const;

/** What each colour on the player means; nothing if it has no lines. */
export function legendOf(overlays: Overlays): { text: string; colors: number[] }[] {
  const lines = lineOverlays
    .filter(({ name }) => overlays[name])
    .map(({ text, colors }) => ({ text, colors: [...colors] }));
  return lines.length > 0 ? [...lines, { text: 'body, smoothed', colors: [palette.player] }] : [];
}

/** The player, its overlays and, in the network view, the server's character beside it. */
export class PlayerView extends Group {
  readonly avatar = new Avatar(palette.player);
  readonly ghost = new Avatar(palette.server, 0.45);
  readonly lines = new OverlayLines();
  /** What comes from the simulation's own world, which in the network view is the server's. */
  readonly #simulated = new Group();
  readonly #clientTag = createLabel('client', 0.26, '#e8551f');
  readonly #serverTag = createLabel('server', 0.26, '#2f6bff');

  constructor() {
    super();
    // A little larger, or the two would flicker through each other when they agree.
    this.ghost.scale.set(1.06, 1.01, 1.06);
    this.#simulated.add(this.ghost.add(this.#serverTag), this.lines).matrixAutoUpdate = false;
    this.add(this.avatar.add(this.#clientTag), this.#simulated);
  }

  show(simulation: Simulation, overlays: Overlays, hidden: boolean): void {
    const { player, playerPose, connection } = simulation;
    const state = player.getState();
    const shown = simulation.shownPlayer;
    this.avatar.show(shown.pose, shown);
    this.avatar.skin.color.setHex(state.crushed ? 0xb3001b : palette.player);
    this.avatar.visible = !hidden;
    this.ghost.show(playerPose, state);
    this.ghost.visible = this.#clientTag.visible = connection !== null;
    this.#clientTag.position.y = shown.height + 0.22;
    this.#serverTag.position.y = state.height + 0.5;

    const flags = lineOverlays.reduce(
      (all, { name, flag }) => all | (overlays[name] ? flag : 0),
      0,
    );
    this.lines.show(player, flags, simulation.playerFoot);
    this.#simulated.matrix.copy(simulation.carryToShownTime);
    this.#simulated.matrixWorldNeedsUpdate = true;
  }
}
