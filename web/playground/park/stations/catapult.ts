import { CircleGeometry, MathUtils, Vector3 } from 'three';
import type { Piece } from '../../level.js';
import { palette } from '../../view/palette.js';
import { box, cylinder, hull, type Triple, turned } from '../pieces.js';
import { glaze, type PartOptions, type StationPlan } from '../yard.js';

const GRAVITY = 9.81; // m/s²
/** m. The arm lies along +Z from its pivot, which is level with its upper face. */
const ARM = { width: 1.8, thickness: 0.2, length: 6.9, seat: 6, pivotZ: 2 };
const SWING = 35; // degrees, on which a rider still stands
/** s into each round. */
const TIMES = { fire: 3, stop: 3.6, lower: 4.4, end: 7 };
/** rad/s as it stops. It speeds up evenly, so that is twice its mean. */
const RATE = (2 * MathUtils.degToRad(SWING)) / (TIMES.stop - TIMES.fire);

function angleAt(time: number): number {
  const { fire, stop, lower, end } = TIMES;
  const now = MathUtils.euclideanModulo(time, end);
  const raised = MathUtils.clamp((now - fire) / (stop - fire), 0, 1) ** 2;
  return SWING * (raised - MathUtils.smoothstep(now, lower, end));
}

/** The z at which a ball as wide as the default capsule would come down from the seat. */
function landingZ(): number {
  const radius = 0.3;
  const { y, z } = new Vector3(0, radius, ARM.seat).applyQuaternion(turned([1, 0, 0], -SWING));
  const [rise, onward] = [RATE * z, RATE * y];
  const height = ARM.thickness + y - radius;
  return ARM.pivotZ + z - (onward * (rise + Math.sqrt(rise ** 2 + 2 * GRAVITY * height))) / GRAVITY;
}

/** Fills the space under the raised arm, so that it cannot come down on anyone. */
function guard(): Piece {
  const corners = [-1, 1].flatMap((side): Triple[] => {
    const x = side * (ARM.width / 2 - 0.005);
    const rim = Array.from({ length: SWING + 3 }, (_, i): Triple => {
      const angle = MathUtils.degToRad(i + 1);
      return [x, -ARM.length * Math.sin(angle), ARM.length * Math.cos(angle)];
    });
    return [[x, -0.1, 0], ...rim];
  });
  return hull(corners, [0, 0, 0], palette.ice);
}

function frame(): Piece[] {
  return [-1, 1].flatMap((side) => {
    const x = side * (ARM.width / 2 + 0.2);
    const upright = [-0.15, 0.15].flatMap((across): Triple[] => [
      [across, 0, -1],
      [across, 0, 3.6],
      [across, 2.2, 2.4],
      [across, 2.2, 2.9],
    ]);
    const wheels = [-0.3, 3].map((z) => ({
      ...cylinder(0.6, 0.2, [x + side * 0.25, 0.5, ARM.pivotZ + z], palette.slate),
      rotation: turned([0, 0, 1], 90),
    }));
    return [hull(upright, [x, 0, ARM.pivotZ], palette.darkWood), ...wheels];
  });
}

export const catapult: StationPlan = {
  id: 'catapult',
  title: 'Catapult',
  hint: `Stand on the red seat. Every ${TIMES.end} s the arm swings and stops dead. That is more than your ground hold, so you fly on to the target.`,
  start: [0, 0, 10],
  nameAt: [0, 0, 11.2],
  view: { yaw: 0.25, pitch: 0.4, distance: 10 },
  lends: { groundHold: 2 },
  build(yard) {
    const { width, thickness, length, seat, pivotZ } = ARM;
    const swinging = (name: string): PartOptions => ({
      name,
      at: [0, thickness, pivotZ],
      script: (time) => ({ rotation: turned([1, 0, 0], -angleAt(time)) }),
    });
    const beam = length - 2 * (length - seat);
    const arm = [
      box([width, thickness, beam], [0, -thickness, beam / 2], palette.mover),
      box([width, thickness, length - beam], [0, -thickness, seat], palette.danger),
    ];
    yard.add(arm, swinging('arm'));
    glaze(yard.add([guard()], swinging('guard')), 0.2);
    yard.add(frame(), { name: 'frame' });
    yard.label(`${(RATE * seat).toFixed(0)} m/s`, [2.2, 1, pivotZ + seat]);
    [3, 2, 1].forEach((radius, i) =>
      yard.decal(
        new CircleGeometry(radius, 64),
        [0, 0, landingZ()],
        i % 2 ? palette.white : palette.danger,
      ),
    );
  },
};
