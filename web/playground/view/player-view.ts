import { Draw, type Pose } from 'amble';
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

/** The player as it is shown: in the network view, the client's idea of it. */
export function shownPlayer(simulation: Simulation): { pose: Pose; height: number } {
  return (
    simulation.connection?.view ?? {
      pose: simulation.playerPose,
      height: simulation.player.getState().height,
    }
  );
}

/** The player, its overlays and, in the network view, the server's character beside it. */
export class PlayerView extends Group {
  readonly #avatar = new Avatar(palette.player);
  readonly #ghost = new Avatar(palette.server, 0.45);
  readonly #lines = new OverlayLines();
  readonly #clientTag = createLabel('client', 0.26, '#e8551f');
  readonly #serverTag = createLabel('server', 0.26, '#2f6bff');

  constructor() {
    super();
    // A little larger, or the two would flicker through each other when they agree.
    this.#ghost.scale.set(1.06, 1.01, 1.06);
    this.add(this.#avatar.add(this.#clientTag), this.#ghost.add(this.#serverTag), this.#lines);
  }

  show(simulation: Simulation, overlays: Overlays, hidden: boolean): void {
    const { player, playerPose, connection } = simulation;
    const state = player.getState();
    const { pose, height } = shownPlayer(simulation);
    this.#avatar.show(pose, state.radius, Math.max(height, 2 * state.radius));
    this.#avatar.skin.color.setHex(state.crushed ? 0xb3001b : palette.player);
    this.#avatar.visible = !hidden;
    this.#ghost.show(playerPose, state.radius, state.height);
    this.#ghost.visible = this.#clientTag.visible = connection !== null;
    this.#clientTag.position.y = height + 0.22;
    this.#serverTag.position.y = state.height + 0.5;

    const flags =
      (overlays.contacts ? Draw.contacts : 0) |
      (overlays.groundNormal ? Draw.ground : 0) |
      (overlays.velocity ? Draw.velocity : 0) |
      (overlays.capsule ? Draw.capsule : 0);
    this.#lines.show(player, flags, playerPose.position);
  }
}
