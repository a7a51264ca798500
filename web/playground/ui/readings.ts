import { MathUtils, Vector3 } from 'three';
import type { Simulation } from '../simulation/simulation.js';

/** Browsers coarsen their clocks, so the cost of a step is a mean over at least this many. */
const STEPS_PER_MEAN = 60;

const speed = (velocity: Vector3): string => `${velocity.length().toFixed(1)} m/s`;

/** The figures in the corner. */
export class Readings {
  #stepCost = '…';

  reset({ cost }: Simulation): void {
    this.#stepCost = '…';
    cost.milliseconds = cost.steps = 0;
  }

  #measure({ cost }: Simulation): string {
    if (cost.steps >= STEPS_PER_MEAN) {
      this.#stepCost = `${Math.round((1000 * cost.milliseconds) / cost.steps).toLocaleString('en')} µs`;
      cost.milliseconds = cost.steps = 0;
    }
    return this.#stepCost;
  }

  read(simulation: Simulation): [string, string][] {
    const { player, connection, characterCount } = simulation;
    const { velocity, groundVelocity, ground, up, crushed, mode } = player.getState();
    const slope = MathUtils.radToDeg(
      new Vector3().copy(up).angleTo(new Vector3().copy(player.getGround().normal)),
    );
    const rows: [string, string][] = [
      [
        'Ground',
        crushed ? 'crushed' : ground === 'air' ? ground : `${ground}, ${slope.toFixed(0)}°`,
      ],
      ['Speed', speed(new Vector3().copy(velocity))],
      ['World step', this.#measure(simulation)],
    ];
    if (new Vector3().copy(groundVelocity).length() > 0.05)
      rows.splice(2, 0, [
        'Over the ground',
        speed(new Vector3().copy(velocity).sub(groundVelocity)),
      ]);
    if (mode !== 'walk') rows.unshift(['Mode', mode]);
    rows.push(...simulation.stationReadings);
    if (characterCount > 1) rows.push(['Characters', characterCount.toLocaleString('en')]);
    if (connection) {
      const { corrections, latestReason, client } = connection;
      rows.push(
        ['Round trip', `${Math.round(1000 * client.getStats().roundTrip)} ms`],
        ['Corrections', latestReason ? `${corrections} (${latestReason})` : String(corrections)],
      );
    }
    return rows;
  }
}
