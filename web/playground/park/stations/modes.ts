// Stations for the ways of moving that the library has besides walking.
import { palette } from '../../view/palette.js';
import { box, flight, ramp, type Triple } from '../pieces.js';
import { glaze, type StationPlan, type Yard } from '../yard.js';

const RUNG_PITCH = 0.3; // m

/** On a wall that faces +Z. The volume makes that wall climbable, and the rungs are for show. */
function addLadder(yard: Yard, height: number, [x, y, z]: Triple): void {
  const volume = box([1, height, 0.5], [x, y, z + 0.25], palette.mover);
  yard.add([volume], { name: 'ladder', surface: { volume: 'ladder' } }).object.visible = false;
  yard.decorate([
    ...[-0.45, 0.45].map((side) =>
      box([0.08, height + 0.4, 0.08], [x + side, y, z], palette.darkWood),
    ),
    ...Array.from({ length: Math.floor(height / RUNG_PITCH) }, (_, i) =>
      box([0.9, 0.06, 0.06], [x, y + RUNG_PITCH * (i + 0.7), z], palette.wood),
    ),
  ]);
}

const POOL = { side: 10, depth: 3, deck: 3.3 }; // m

export const pool: StationPlan = {
  id: 'pool',
  title: 'Pool',
  hint: 'You float with three quarters of you under water. Crouch to dive, and let go to rise. Leave by a jump, the ladder or the ramp.',
  start: [-1, POOL.deck, 4],
  nameAt: [0, 0, 9.5],
  view: { pitch: 0.5, distance: 8 },
  build(yard) {
    const { side, depth, deck } = POOL;
    const [near, far] = [2, 2 - side];
    const middle = (near + far) / 2;
    yard.add(
      [
        box([side + 4, deck, 5], [0, 0, near + 2.5], palette.stone),
        box([side + 4, deck, 2], [0, 0, far - 1], palette.stone),
        ...[-1, 1].map((x) => box([2, deck, side], [x * (side / 2 + 1), 0, middle], palette.stone)),
        box([2, deck, 2], [side / 2 + 3, 0, -1], palette.stone),
      ],
      { name: 'deck' },
    );
    yard.add(flight(2, 18, deck / 18, 0.3, [side / 2 + 3, 0, 0], palette.teal), { name: 'stairs' });
    yard.add([ramp([3, deck, 8], [side / 2 - 1.5, 0, far], palette.white)], { name: 'ramp' });
    addLadder(yard, deck, [-1, 0, far]);
    // A little into the walls, with which its sides would otherwise flicker.
    const water = box([side + 0.2, depth + 0.1, side + 0.2], [0, -0.1, middle], palette.water);
    glaze(yard.add([water], { name: 'water', surface: { volume: 'water' } }), 0.6);
    yard.label(`${depth} m deep`, [-3.5, deck + 0.6, far]);
  },
};

export const climbing: StationPlan = {
  id: 'climbing',
  title: 'Climbing',
  hint: 'Walk at the ladder to climb it, and jump to let go. Jump at a ledge to mantle: you reach your jump height plus the mantle height.',
  start: [0, 0, 4],
  view: { pitch: 0.2, distance: 10 },
  lends: { mantleHeight: 1.2 },
  build(yard) {
    const [tower, wall] = [5, -2];
    yard.add([box([3, tower, 4], [0, 0, wall - 2], palette.stone)], { name: 'tower' });
    addLadder(yard, tower, [0, 0, wall]);
    yard.label(`${tower} m`, [-1.2, tower + 0.5, wall]);
    const ledges = [
      [-5.5, 1.6, palette.teal],
      [-3, 2.4, palette.blue],
      [3, 2.6, palette.danger],
    ] as const;
    for (const [x, height, color] of ledges) {
      yard.add([box([2, height, 4], [x, 0, wall - 2], color)], { name: `${height} m ledge` });
      yard.label(`${height} m`, [x, height + 0.5, wall]);
    }
  },
};
