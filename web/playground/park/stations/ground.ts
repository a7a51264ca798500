// Stations where nothing moves but the player.
import { MathUtils } from 'three';
import { palette } from '../../view/palette.js';
import { box, cylinder, flight, ramp } from '../pieces.js';
import type { StationPlan } from '../yard.js';

export const ICE = { material: 1, grip: 0.1 };

const passable = [palette.teal, palette.blue, palette.violet];

export const stairs: StationPlan = {
  id: 'stairs',
  title: 'Stairs',
  hint: 'Steps up to the step height, 0.35 m by default, are taken at full speed. The labels give rise × tread.',
  start: [-2, 0, 6],
  view: { yaw: -0.2 },
  build(yard) {
    const height = 1.8;
    yard.add([box([16, height, 4], [0, 0, -4], palette.stone)], { name: 'landing' });
    const sizes = [
      [0.12, 0.35],
      [0.18, 0.28],
      [0.3, 0.5],
      [0.45, 0.6],
    ] as const;
    sizes.forEach(([rise, tread], i) => {
      const x = 4 * i - 6;
      yard.add(
        flight(
          3,
          Math.round(height / rise),
          rise,
          tread,
          [x, 0, -2],
          passable[i] ?? palette.danger,
        ),
        { name: 'stairs' },
      );
      yard.label(`${rise.toFixed(2)} × ${tread.toFixed(2)} m`, [x, height + 0.6, -2.4]);
    });
  },
};

export const slopes: StationPlan = {
  id: 'slopes',
  title: 'Slopes',
  hint: 'You stand still on anything up to the slope limit, 50° by default, and slide off the rest.',
  start: [0, 0, 6],
  view: { yaw: 0.03, distance: 11 },
  build(yard) {
    const height = 2.4;
    yard.add([box([17, height, 3], [0, 0, -5.5], palette.stone)], { name: 'landing' });
    [15, 30, 45, 55, 70].forEach((degrees, i) => {
      const x = 3.5 * i - 7;
      const length = height / Math.tan(MathUtils.degToRad(degrees));
      yard.add([ramp([3, height, length], [x, 0, -4], passable[i] ?? palette.danger)], {
        name: `${degrees}° slope`,
      });
      yard.label(`${degrees}°`, [x, height + 0.5, -4.4]);
    });
  },
};

export const ledges: StationPlan = {
  id: 'ledges',
  title: 'Ledges and doors',
  hint: 'You are 1.8 m tall. Crouch to pass under: you stand up again only when there is room.',
  start: [-1, 0, 7],
  view: { yaw: -0.1, distance: 12 },
  build(yard) {
    const [wall, depth, z] = [3, 2, -3];
    yard.add(
      [-9, -6, -3, 0].map((x) => box([1.4, wall, depth], [x, 0, z], palette.stone)),
      { name: 'wall' },
    );
    [1.85, 1.75, 1.2].forEach((height, i) => {
      const x = 3 * i - 7.5;
      yard.add([box([1.6, wall - height, depth], [x, height, z], passable[i] ?? palette.danger)], {
        name: 'lintel',
      });
      yard.label(`${height.toFixed(2)} m`, [x, height + 0.45, z + 1.4]);
    });

    [0.34, 0.37].forEach((height, i) => {
      const x = 2.4 + 2.6 * i;
      yard.add([box([2, height, 2], [x, 0, 3], i ? palette.danger : palette.teal)], {
        name: 'block',
      });
      yard.label(`${height} m`, [x, height + 0.45, 3]);
    });
    [1, 2, 3].forEach((height, i) => {
      yard.add([box([2.4, height, 2], [7, 0, 1 - 2 * i], palette.blue)], { name: 'ledge' });
      yard.label(`${height} m`, [7, height + 0.4, 1.4 - 2 * i]);
    });
    yard.add([box([5.1, 0.2, 0.2], [3.25, 2.8, z], palette.slate)], { name: 'beam' });
    yard.label('0.2 m beam', [3.25, 3.5, z]);
  },
};

export const ice: StationPlan = {
  id: 'ice',
  title: 'Ice',
  hint: 'A material with a tenth of the grip: you are slow to start, to turn and to stop.',
  start: [0, 0, 7.5],
  build(yard) {
    const surface = { material: ICE.material };
    yard.add(
      [
        box([18, 0.06, 14], [0, 0, -1], palette.ice),
        ramp([5, 1.2, 5], [5.5, 0.06, -6], palette.ice),
      ],
      { name: 'ice', surface },
    );
    yard.add(
      [
        box([5, 1.26, 2], [5.5, 0, -7], palette.stone),
        box([18.8, 0.6, 0.4], [0, 0, -8.2], palette.blue),
        ...[-9.2, 9.2].map((x) => box([0.4, 0.6, 14], [x, 0, -1], palette.blue)),
        ...[2, -1.5, -5].map((z, i) =>
          cylinder(0.3, 1.3, [-2 - 2 * (i % 2) - i / 2, 0, z], palette.danger),
        ),
      ],
      { name: 'rink' },
    );
    yard.label(`grip ${ICE.grip}`, [2, 0.7, 3]);
  },
};
