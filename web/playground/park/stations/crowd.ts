import { Character, Crowd } from 'amble';
import { CapsuleGeometry, Color, InstancedMesh, MeshLambertMaterial, Sphere } from 'three';
import type { Activity, Stagehand } from '../../level.js';
import { palette } from '../../view/palette.js';
import { cylinder } from '../pieces.js';
import type { StationPlan, Yard } from '../yard.js';

const COUNT = 2000;
const [INNER, OUTER] = [5, 30]; // m; the ring that they walk round
const SPEED = 1.6; // m/s
const HEIGHT = 1.6; // m
const laneColors = [palette.violet, palette.blue, palette.teal, palette.green, palette.mover];

/** m from the middle, such that each has the same area to itself. */
const homeRadius = (i: number): number =>
  Math.sqrt(INNER ** 2 + ((OUTER ** 2 - INNER ** 2) * (i + 0.5)) / COUNT);
const laneOf = (i: number): number =>
  Math.floor((laneColors.length * (homeRadius(i) - INNER)) / (OUTER - INNER));

function createMesh(yard: Yard): InstancedMesh {
  const geometry = new CapsuleGeometry(0.3, HEIGHT - 0.6, 3, 10).translate(0, HEIGHT / 2, 0);
  const mesh = new InstancedMesh(geometry, new MeshLambertMaterial(), COUNT);
  for (let i = 0; i < COUNT; i++)
    mesh.setColorAt(i, new Color(laneColors[laneOf(i)]).offsetHSL(0, 0, 0.05 * Math.sin(i * i)));
  mesh.boundingSphere = new Sphere(yard.center, 2 * OUTER);
  mesh.castShadow = true;
  mesh.visible = false;
  return mesh;
}

function march({ world }: Stagehand, yard: Yard, mesh: InstancedMesh): Activity {
  const goldenAngle = Math.PI * (3 - Math.sqrt(5));
  const characters = Array.from({ length: COUNT }, (_, i) => {
    const position = yard.toWorld([
      homeRadius(i) * Math.cos(i * goldenAngle),
      0,
      homeRadius(i) * Math.sin(i * goldenAngle),
    ]);
    return new Character(world, { position, height: HEIGHT, mass: 50, userData: 'someone' });
  });
  const crowd = new Crowd(world, characters);
  const matrices = mesh.instanceMatrix.array as Float32Array;
  const moves = new Float32Array(3 * COUNT);
  let ticks = 0;
  mesh.visible = true;

  return {
    characters: COUNT,
    tick() {
      // They steer ten times a second, round their lane and back towards it.
      if (ticks++ % 6 !== 0) return;
      crowd.getDrawMatrices(matrices);
      for (let i = 0; i < COUNT; i++) {
        const x = (matrices[16 * i + 12] ?? 0) - yard.center.x;
        const z = (matrices[16 * i + 14] ?? 0) - yard.center.z;
        const radius = Math.max(1, Math.hypot(x, z));
        const around = (laneOf(i) % 2 ? SPEED : -SPEED) / radius;
        const outward = Math.tanh(homeRadius(i) - radius) / radius;
        moves[3 * i] = x * outward - z * around;
        moves[3 * i + 2] = z * outward + x * around;
      }
      crowd.setMoves(moves);
    },
    draw(alpha) {
      crowd.getDrawMatrices(matrices, alpha);
      mesh.instanceMatrix.needsUpdate = true;
    },
    stop() {
      for (const character of characters) character.destroy();
      mesh.visible = false;
    },
  };
}

export const crowd: StationPlan = {
  id: 'crowd',
  title: 'Crowd of 2,000',
  hint: 'Each is a whole character that collides with the rest, by mass. Jump down and push through.',
  start: [0, 2.4, 0],
  nameAt: [0, 0, 31],
  view: { pitch: 0.44, distance: 13 },
  radius: 32,
  build(yard) {
    const tiers = Array.from({ length: 8 }, (_, i) =>
      cylinder(4 - 0.35 * i, 0.3, [0, 0.3 * i, 0], i % 2 ? palette.white : palette.stone),
    );
    yard.add(tiers, { name: 'podium' });
    const mesh = createMesh(yard);
    yard.object.add(mesh);
    yard.begin = (stagehand) => march(stagehand, yard, mesh);
  },
};
