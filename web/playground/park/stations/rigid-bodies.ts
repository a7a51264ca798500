// Stations whose bodies Rapier simulates.
import { RingGeometry } from 'three';
import type { Part } from '../../level.js';
import { TICK } from '../../simulation/tick.js';
import { palette } from '../../view/palette.js';
import { ball, box, cylinder, hull, type Triple, turned } from '../pieces.js';
import type { StationPlan, Yard } from '../yard.js';

function addCrate(yard: Yard, size: number, mass: number, [x, y, z]: Triple, color: number): Part {
  return yard.add([box([size, size, size], [0, -size / 2, 0], color)], {
    name: `${mass} kg crate`,
    mass,
    at: [x, y + size / 2, z],
  });
}

export const crates: StationPlan = {
  id: 'crates',
  title: 'Crates',
  hint: 'Your legs push with 500 N: enough for 80 kg, and not for 200. Nothing is shoved through the wall.',
  start: [0, 0, 6],
  view: { yaw: -0.1, pitch: 0.38 },
  build(yard) {
    const colors = [0xffe3a1, 0xf7c873, palette.wood, palette.darkWood, palette.slate];
    [1, 5, 20, 80, 200].forEach((mass, i) => {
      const crate = addCrate(yard, 1, mass, [2.5 * i - 5, 0, 2], colors[i] ?? palette.wood);
      yard.label(`${mass} kg`, [0, 0.95, 0], crate);
    });
    for (let row = 0; row < 4; row++) {
      for (let i = row; i < 4; i++)
        addCrate(yard, 0.7, 3, [5 + 0.76 * (i - row / 2), 0.7 * row, -3], palette.wood);
    }
    yard.add([box([12, 2, 0.05], [-2, 0, -6], palette.teal)], { name: 'wall' });
    yard.label('5 cm wall', [-2, 2.4, -6]);
  },
};

export const seeSaw: StationPlan = {
  id: 'see-saw',
  title: 'See-saw',
  hint: 'Your 70 kg bears on whatever you stand on, at your feet. Walk past the middle.',
  start: [-5.5, 0, 2],
  nameAt: [0, 0, 4.5],
  view: { yaw: -0.75 },
  build(yard) {
    const [length, pivot, thickness] = [8, 0.9, 0.14];
    const tilt = (Math.asin((pivot - thickness / 2) / (length / 2)) * 180) / Math.PI;
    const end = (z: number): Triple[] => [
      [-0.6, 0, z],
      [0.6, 0, z],
      [0, pivot - 0.1, z],
    ];
    [2, -3].forEach((z, i) => {
      yard.add([hull([...end(-0.7), ...end(0.7)], [0, 0, z], palette.slate)], { name: 'trestle' });
      yard.add(
        [box([length, thickness, 1.6], [0, -thickness / 2, 0], i ? palette.violet : palette.teal)],
        {
          name: 'see-saw',
          at: [0, pivot, z],
          rotation: turned([0, 0, 1], i ? -tilt : tilt),
          mass: 60,
          hinge: 'z',
        },
      );
    });
    yard.label('60 kg plank', [0, 2, 2]);
    yard.label('30 kg', [0, 0.8, 0], addCrate(yard, 0.8, 30, [3, 0.5, -3], palette.wood));
  },
};

const SHOT = { x: 0, y: 4, z: 14 }; // m/s; back at the muzzle's height over the ring
const RELOAD = Math.round(2.5 / TICK);

function addCannon(yard: Yard, x: number, radius: number, mass: number, color: number): Part {
  const barrel = {
    ...cylinder(radius + 0.12, 2.2, [x, -0.15, -9.4 - radius], palette.slate),
    rotation: turned([1, 0, 0], 74),
  };
  const wheels = [-1, 1].map((side) => ({
    ...cylinder(0.65, 0.2, [x + side * (radius + 0.25), 0.55, -9.6 - radius], color),
    rotation: turned([0, 0, 1], 90),
  }));
  const bore = {
    ...cylinder(radius, 2.22, [x, -0.16, -9.4 - radius], palette.ink),
    rotation: barrel.rotation,
  };
  yard.add([barrel, bore, ...wheels], { name: 'cannon' });
  yard.decal(new RingGeometry(0.7, 1, 48), [x, 0, 3], color);
  yard.label(`${mass} kg at ${SHOT.z} m/s`, [x, 2.6, -9]);
  return yard.add([ball(radius, [0, -radius, 0], color)], {
    name: `${mass} kg ball`,
    mass,
    at: [x, 1.3, -8],
  });
}

export const cannon: StationPlan = {
  id: 'cannon',
  title: 'Ball cannon',
  hint: 'Stand in a ring. The light ball nudges you; the heavy one knocks you back, and control returns slowly.',
  start: [0, 0, 3],

  build(yard) {
    const balls = [
      addCannon(yard, -2.5, 0.25, 5, palette.teal),
      addCannon(yard, 2.5, 0.55, 200, palette.danger),
    ];
    yard.add([box([14, 1.2, 0.5], [0, 0, 11.5], palette.stone)], { name: 'backstop' });
    yard.begin = ({ launch }) => {
      let ticks = 0;
      return {
        tick() {
          if (ticks++ % RELOAD === 0) for (const part of balls) launch(part, SHOT);
        },
      };
    };
  },
};
