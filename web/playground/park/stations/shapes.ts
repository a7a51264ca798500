import type { CharacterSettings } from 'amble';
import { CircleGeometry, Quaternion } from 'three';
import { Avatar } from '../../view/avatar.js';
import { palette } from '../../view/palette.js';
import { box, flight, turned } from '../pieces.js';
import type { StationPlan, Yard } from '../yard.js';

type Choice = Pick<CharacterSettings, 'shape' | 'length'>;

const PAD_RADIUS = 0.8; // m
const PLINTH = 0.4; // m high
/** m; more than a dog's height and width, and less than its length or a crouch. */
const GAP = 0.8;

const choices: [name: string, color: number, Choice][] = [
  ['capsule', palette.green, { shape: 'capsule', length: 0 }],
  ['cylinder', palette.teal, { shape: 'cylinder', length: 0 }],
  ['box', palette.blue, { shape: 'box', length: 0 }],
  ['dog', palette.violet, { shape: 'capsule', length: 1.2 }],
];

function addStatue(yard: Yard, x: number, z: number, color: number, choice: Choice): number {
  const lies = choice.length > 0;
  const height = lies ? 0.6 : 1.8;
  yard.add([box([1.3, PLINTH, 0.9], [x, 0, z], palette.stone)], { name: 'plinth' });
  const statue = new Avatar(color);
  const rotation = lies ? turned([0, 1, 0], -65) : new Quaternion();
  statue.show(
    { position: yard.toWorld([x, PLINTH, z]), rotation },
    { ...choice, radius: 0.3, height },
  );
  yard.object.add(statue);
  return PLINTH + height;
}

function addObstacles(yard: Yard): void {
  yard.add(
    [
      box([3, 1, 3], [-6, 0, -5.5], palette.stone),
      ...flight(3, 4, 0.25, 0.4, [-6, 0, -4], palette.teal),
    ],
    { name: 'deck' },
  );
  yard.label('edge', [-6, 1.6, -5.5]);

  const [x, z] = [6, -5];
  const walls = [-1, 1].map((side) =>
    box([0.2, GAP, 4], [x + side * (GAP / 2 + 0.1), 0, z], palette.violet),
  );
  yard.add([...walls, box([GAP + 0.4, 0.2, 0.3], [x, GAP, z + 1.85], palette.violet)], {
    name: 'run',
  });
  yard.label(`${GAP} × ${GAP} m`, [x, 1.6, z + 1.85]);
}

export const shapes: StationPlan = {
  id: 'shapes',
  title: 'Shapes',
  hint: 'Step on a pad to take its shape. A flat base stays level at an edge. Only the dog fits under the bar, and it is too long to turn round in there.',
  start: [0, 0, 6],
  view: { pitch: 0.36, distance: 9 },
  build(yard) {
    const pads = choices.map(([name, color, choice], i) => {
      const x = 2.2 * i - 3.3;
      yard.decal(new CircleGeometry(PAD_RADIUS, 48), [x, 0, 2], color);
      yard.label(name, [x, addStatue(yard, x, 0, color, choice) + 0.45, 0]);
      return { middle: yard.toWorld([x, 0, 2]), choice };
    });
    addObstacles(yard);
    yard.begin = ({ tune }) => {
      let underfoot: Choice | undefined;
      return {
        tick(foot) {
          const choice = pads.find(({ middle }) => middle.distanceTo(foot) < PAD_RADIUS)?.choice;
          if (choice && choice !== underfoot) tune(choice);
          underfoot = choice;
        },
      };
    };
  },
};
