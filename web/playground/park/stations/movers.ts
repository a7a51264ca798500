// Stations with things that carry the player, or push it.
import { Mesh, MeshLambertMaterial, PlaneGeometry, RepeatWrapping } from 'three';
import type { Piece } from '../../level.js';
import { paint } from '../../view/label.js';
import { palette } from '../../view/palette.js';
import { box, cylinder, ramp, swung, type Triple, turned } from '../pieces.js';
import { shuttle, type StationPlan, type Yard } from '../yard.js';

export const lifts: StationPlan = {
  id: 'lifts',
  title: 'Lifts',
  hint: 'Ride up, across and down. A jump keeps the speed that the platform had: you land where you left, unless it starts or stops meanwhile.',
  start: [-4, 0, 5],
  view: { yaw: -0.35, pitch: 0.24 },
  build(yard) {
    const top = 4;
    const deck = box([3, 0.2, 3], [0, 0, 0], palette.mover);
    // A lift stands on a column that sinks into the ground, so nobody can wait under it.
    const lift = [deck, box([3, top, 3], [0, -top, 0], palette.slate)];
    const platform = (
      name: string,
      pieces: Piece[],
      at: Triple,
      [x, y, z]: Triple,
      period: number,
    ): void => {
      yard.add(pieces, {
        name,
        at,
        script(time) {
          const travel = shuttle(time, period);
          return { offset: [x * travel, y * travel, z * travel] };
        },
      });
    };
    const towers = [-4, 7].flatMap((x) => [
      box([3, top - 0.3, 3], [x, 0, -4], palette.stone),
      box([3, 0.3, 3], [x, top - 0.3, -4], palette.blue),
    ]);
    const rails = [-5.65, -2.35].map((x) => box([0.2, top + 1, 0.2], [x, 0, -2.3], palette.slate));
    yard.add([...towers, ...rails], { name: 'tower' });
    // The sloping lift's track fills the gap in which it would trap someone against the tower.
    const [drop, run] = [top - 0.2, 5];
    yard.add([ramp([3.1, top, (run * top) / drop], [7, 0, -2.45], palette.stone)], {
      name: 'track',
    });
    platform('lift', lift, [-4, 0, -0.95], [0, top - 0.2, 0], 8);
    platform('shuttle', [deck], [-0.95, top - 0.2, -4], [4.9, 0, 0], 14);
    platform('sloping lift', lift, [7, top - 0.2, -0.95], [0, -drop, run], 12);
    for (const x of [-4, 7]) yard.label(`${top} m`, [x, top + 0.5, -3.5]);
  },
};

export const turntable: StationPlan = {
  id: 'turntable',
  title: 'Turntable',
  hint: 'You turn with it and never drift outwards. Step off and you keep its speed.',
  start: [0, 0, 7],
  view: { yaw: -0.08, pitch: 0.4 },
  build(yard) {
    const disc = (radius: number, speed: number, at: Triple, color: number): void => {
      const spokes = [0, 90, 180, 270].flatMap((degrees) =>
        [
          box([radius - 0.7, 0.254, 0.3], [radius / 2 + 0.15, 0, 0], palette.white),
          cylinder(0.16, 1.1, [radius - 0.4, 0, 0], color),
        ].map((piece) => swung(piece, turned([0, 1, 0], degrees))),
      );
      yard.add(
        [
          cylinder(radius, 0.25, [0, 0, 0], palette.mover),
          cylinder(0.5, 0.8, [0, 0, 0], color),
          ...spokes,
        ],
        {
          name: 'turntable',
          at,
          script: (time) => ({ rotation: turned([0, 1, 0], speed * time) }),
        },
      );
      yard.label(`${Math.abs(speed)}°/s`, [at[0], 1.7, at[2]]);
    };
    disc(5, 40, [-2, 0, -1], palette.violet);
    disc(2.8, -90, [5.9, 0, -1], palette.danger);
  },
};

function addBelt(yard: Yard, at: Triple, length: number, heading: number, speed: number): void {
  const [width, height] = [2.4, 0.2];
  const belt = yard.add([box([width, height, length], [0, 0, 0], palette.mover)], {
    name: 'conveyor',
    at,
    rotation: turned([0, 1, 0], heading),
    surface: { surfaceVelocity: { x: 0, y: 0, z: -speed } },
  });
  const map = paint(256, 128, (context) => {
    context.fillStyle = '#3d4f6b';
    context.fillRect(0, 0, 256, 128);
    Object.assign(context, {
      strokeStyle: '#ffc53d',
      lineWidth: 16,
      lineCap: 'round',
      lineJoin: 'round',
    });
    context.stroke(new Path2D('M68 92 L128 36 L188 92'));
  });
  map.wrapT = RepeatWrapping;
  map.repeat.y = length;
  const top = new Mesh(
    new PlaneGeometry(width - 0.3, length).rotateX(-Math.PI / 2).translate(0, height + 0.003, 0),
    new MeshLambertMaterial({
      map,
      polygonOffset: true,
      polygonOffsetFactor: -1,
      polygonOffsetUnits: -4,
    }),
  );
  top.receiveShadow = true;
  belt.object.add(top);
  yard.animations.push((time) => (map.offset.y = -((speed * time) % 1)));
  yard.label(`${speed} m/s`, [0, 1, 0], belt);
}

export const conveyors: StationPlan = {
  id: 'conveyor',
  title: 'Conveyors',
  hint: 'The belts stay put and their surfaces move. Walking at 4 m/s, you can just hold your own on one.',
  start: [0, 0, 7],
  view: { pitch: 0.42 },
  build(yard) {
    addBelt(yard, [-3.5, 0, 0], 10, 0, 2);
    addBelt(yard, [0, 0, -2], 6, 0, 8);
    addBelt(yard, [3.5, 0, 0], 10, 180, 4);
    addBelt(yard, [2, 0, -8], 14, -90, 3);
  },
};

export const crusher: StationPlan = {
  id: 'crusher',
  title: 'Crusher',
  hint: 'A squeeze is reported, and never throws you through a wall. Crouch to be safe under the press.',
  start: [0, 0, 6],
  view: { pitch: 0.24, distance: 10 },
  build(yard) {
    const posts = [-6.2, -1.8].flatMap((x) =>
      [-3.2, 1.2].map((z) => box([0.35, 4.4, 0.35], [x, 0, z], palette.slate)),
    );
    yard.add([...posts, box([4.8, 0.4, 4.8], [-4, 4.4, -1], palette.stone)], { name: 'frame' });
    yard.decal(new PlaneGeometry(3.8, 3.8), [-4, 0, -1], palette.mover);
    yard.add(
      [
        box([3.8, 0.7, 3.8], [0, 0, 0], palette.danger),
        cylinder(0.35, 2.8, [0, 0.7, 0], palette.stone),
      ],
      {
        name: 'press',
        at: [-4, 3.4, -1],
        script: (time) => ({ offset: [0, -2.2 * shuttle(time, 5), 0] }),
      },
    );
    yard.label('closes to 1.2 m', [-4, 0.5, 1.5]);

    yard.add(
      [
        box([0.6, 2.6, 4], [1.7, 0, -1], palette.stone),
        box([1.4, 2.6, 4], [6.6, 0, -1], palette.stone),
      ],
      { name: 'wall' },
    );
    yard.decal(new PlaneGeometry(3.9, 4), [3.95, 0, -1], palette.mover);
    const rod = {
      ...cylinder(0.3, 3.4, [2, -0.5, 0], palette.slate),
      rotation: turned([0, 0, 1], 90),
    };
    yard.add([box([0.6, 2.4, 3.8], [0, 0.02, 0], palette.danger), rod], {
      name: 'ram',
      at: [5.5, 0, -1],
      script: (time) => ({ offset: [-2.8 * shuttle(time, 6), 0, 0] }),
    });
    yard.label('closes to 0.4 m', [4, 3.1, 0]);
  },
};
