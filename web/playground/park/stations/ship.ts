import { PlaneGeometry } from 'three';
import { palette } from '../../view/palette.js';
import { box, cylinder, flight, hull, type Triple, turned } from '../pieces.js';
import type { StationPlan } from '../yard.js';

const ROLL = 12; // degrees each way

/** The outline of the hull at a height, with the bow towards -X. */
function outline(y: number, scale: number): Triple[] {
  const side = [
    [-9, 0],
    [-6.5, 1.9],
    [-3, 2.8],
    [4, 2.8],
    [7, 2.2],
  ] as const;
  return side.flatMap(([x, z]): Triple[] => [
    [x * scale, y, z * scale * scale],
    [x * scale, y, -z * scale * scale],
  ]);
}

export const ship: StationPlan = {
  id: 'ship',
  title: 'Rolling ship',
  hint: 'The deck rolls, pitches and heaves. You stay upright, and on the same plank.',
  start: [-2, 1.4, 5.5],
  nameAt: [4, 0, 6.5],
  view: { yaw: -0.3, pitch: 0.26, distance: 11 },
  build(yard) {
    yard.decal(new PlaneGeometry(22, 16), [0, 0, -3], palette.water);
    const piles = [-3.4, -0.6].flatMap((x) =>
      [2.4, 6.6].map((z) => cylinder(0.16, 1.8, [x, 0, z], palette.darkWood)),
    );
    yard.add(
      [
        box([3, 0.2, 5], [-2, 1.2, 4.5], palette.wood),
        ...piles,
        ...flight(3, 6, 0.2, 0.3, [-2, 0, 7], palette.wood),
      ],
      { name: 'jetty' },
    );

    const sail = (corners: [number, number][]): Triple[] =>
      corners.flatMap(([x, y]): Triple[] => [
        [x, y, -0.02],
        [x, y, 0.02],
      ]);
    yard.add(
      [
        hull([...outline(-0.15, 1), ...outline(-2.2, 0.78)], [0, 0, 0], palette.slate),
        hull([...outline(0, 1.01), ...outline(-0.15, 1.01)], [0, 0, 0], palette.wood),
        box([7, 0.6, 0.15], [0.5, 0, -2.7], palette.white),
        box([4, 0.6, 0.15], [2, 0, 2.7], palette.white),
        box([2.6, 1.2, 3.4], [5.2, 0, 0], palette.white),
        box([2.8, 0.1, 3.6], [5.2, 1.2, 0], palette.danger),
        ...[0.26, 0.52, 0.78, 1.04].map((height, i) =>
          box([0.35, height, 1.4], [2.675 + 0.35 * i, 0, 0], palette.darkWood),
        ),
        cylinder(0.14, 6.6, [-2.5, 0, 0], palette.darkWood),
        hull(
          sail([
            [0.2, 2.3],
            [4.8, 2.3],
            [0.2, 6.4],
          ]),
          [-2.5, 0, 0],
          palette.white,
        ),
        hull(
          sail([
            [-0.25, 2.3],
            [-4.6, 2.1],
            [-0.25, 5.9],
          ]),
          [-2.5, 0, 0],
          palette.danger,
        ),
      ],
      {
        name: 'ship',
        at: [0, 1.4, -1],
        script: (time) => ({
          offset: [0, 0.15 * Math.sin(1.3 * time), 0],
          rotation: turned([1, 0, 0], ROLL * Math.sin(0.9 * time)).multiply(
            turned([0, 0, 1], 3 * Math.sin(0.6 * time)),
          ),
        }),
      },
    );
    yard.label(`rolls ±${ROLL}°`, [5.2, 3.6, -1]);
  },
};
