import { IcosahedronGeometry, PlaneGeometry, RingGeometry, Vector3 } from 'three';
import type { Part } from '../../level.js';
import { palette } from '../../view/palette.js';
import { ball, box, cylinder } from '../pieces.js';
import { createMesh, glaze, type StationPlan, type Yard } from '../yard.js';

const BALL = { radius: 0.11, mass: 0.43, z: 2 }; // m, kg, m
const PITCH = { width: 16, length: 18 }; // m
const GOAL = { width: 5, height: 2, depth: 1.5 }; // m
const LINE = 0.12; // m wide
const STILL = { x: 0, y: 0, z: 0 };

function addBall(yard: Yard): Part {
  const { radius, mass, z } = BALL;
  const part = yard.add([ball(radius, [0, -radius, 0], palette.white)], {
    name: 'football',
    mass,
    at: [0, radius, z],
  });
  // Dark balls that just break its surface, so that it can be seen to roll.
  const corners = new IcosahedronGeometry(0.33 * radius).getAttribute('position');
  const patches = Array.from({ length: corners.count }, (_, i) => ({
    ...ball(0.695 * radius, [0, 0, 0], palette.ink),
    position: new Vector3().fromBufferAttribute(corners, i),
  }));
  const distinct = new Map(patches.map((patch) => [String(patch.position.toArray()), patch]));
  part.object.add(createMesh([...distinct.values()]));
  return part;
}

function addGoal(yard: Yard): void {
  const { width, height, depth } = GOAL;
  const line = -PITCH.length / 2;
  const sides = [-width / 2, width / 2];
  const posts = sides.map((x) => cylinder(0.06, height, [x, 0, line], palette.white));
  yard.add([...posts, box([width + 0.12, 0.12, 0.12], [0, height, line], palette.white)], {
    name: 'post',
  });
  const net = [
    box([width, height, 0.04], [0, 0, line - depth], palette.slate),
    box([width, 0.04, depth], [0, height, line - depth / 2], palette.slate),
    ...sides.map((x) => box([0.04, height, depth], [x, 0, line - depth / 2], palette.slate)),
  ];
  glaze(yard.add(net, { name: 'net' }), 0.2);
}

export const football: StationPlan = {
  id: 'football',
  title: 'Football',
  hint: `Run into the ball. At ${BALL.mass} kg it is under your min step mass, so you kick it and never climb it. It comes back after a goal or a miss.`,
  start: [0, 0, 6.5],
  view: { pitch: 0.48, distance: 7.5 },
  lends: { minStepMass: 5 },
  build(yard) {
    const { width, length } = PITCH;
    yard.decal(new PlaneGeometry(width + LINE, length + LINE), [0, 0, 0], palette.white);
    yard.decal(new PlaneGeometry(width - LINE, length - LINE), [0, 0, 0], 0x3fae6a);
    yard.decal(new RingGeometry(1.5, 1.5 + LINE, 64), [0, 0, BALL.z], palette.white);
    addGoal(yard);
    const part = addBall(yard);
    yard.begin = ({ launch, locate }) => {
      let goals = 0;
      return {
        tick() {
          const { x, y, z } = new Vector3().subVectors(locate(part), yard.center);
          if (Math.max(Math.abs(x) - width / 2, Math.abs(z) - length / 2) < BALL.radius) return;
          if (z < 0 && Math.abs(x) < GOAL.width / 2 && y < GOAL.height) goals++;
          launch(part, STILL);
        },
        read: () => ['Goals', String(goals)],
      };
    };
  },
};
