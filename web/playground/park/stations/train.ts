import { Group, Mesh, MeshLambertMaterial, PlaneGeometry } from 'three';
import type { Piece } from '../../level.js';
import { palette } from '../../view/palette.js';
import { box, cone, cylinder, flight, hull, type Triple } from '../pieces.js';
import {
  createMesh,
  glaze,
  GROUND_ORDER,
  type PartOptions,
  type StationPlan,
  type Yard,
} from '../yard.js';

const SPEED = 80; // m/s, towards -Z
/** m inside the carriage, which is high enough for a jump. */
const [WIDTH, HEIGHT, LENGTH] = [4.6, 3.4, 30];
const FLOOR = 0.6; // m above the ground
const WALL = 0.15; // m
const WINDOW = { sill: 0.8, top: 2.7, pitch: 3 }; // m
/** m; the countryside repeats after this, and reaches further each way than the fog lets one see. */
const [STRETCH, STRETCHES] = [120, 5];

const bothSides = (make: (side: number) => Piece[]): Piece[] => [-1, 1].flatMap(make);
const inWall = (side: number, y: number, z = 0): Triple => [(side * (WIDTH + WALL)) / 2, y, z];

function shell(): Piece[] {
  const { sill, top, pitch } = WINDOW;
  const outside = WIDTH + 2 * WALL;
  const nose = [-1, 1].flatMap((side): Triple[] => [
    [(side * outside) / 2, -0.4, 0],
    [(side * outside) / 2, HEIGHT + WALL, 0],
    [side, -0.4, -8],
    [side, 0.3, -8],
  ]);
  return [
    box([outside, 0.4, LENGTH], [0, -0.4, 0], palette.stone),
    hull(nose, [0, 0, -LENGTH / 2 - WALL], palette.white),
    ...bothSides((side) => [
      box([outside, HEIGHT + 0.4, WALL], [0, -0.4, (side * (LENGTH + WALL)) / 2], palette.mover),
      box([WALL, sill, LENGTH], inWall(side, 0), palette.mover),
      box([WALL, HEIGHT - top, LENGTH], inWall(side, top), palette.white),
      ...Array.from({ length: LENGTH / pitch - 1 }, (_, i) =>
        box(
          [WALL, top - sill, 0.3],
          inWall(side, sill, pitch * (i + 1) - LENGTH / 2),
          palette.white,
        ),
      ),
    ]),
  ];
}

function furniture(): Piece[] {
  const seats = [-6, -3, 0, 3, 6, 9].flatMap((z) =>
    bothSides((side) => [
      box([1.1, 0.45, 0.6], [side * (WIDTH / 2 - 0.55), 0, z], palette.blue),
      box([1.1, 1.1, 0.15], [side * (WIDTH / 2 - 0.55), 0, z + 0.375], palette.blue),
    ]),
  );
  const deck = -LENGTH / 2 + 4;
  return [
    ...seats,
    ...flight(WIDTH, 4, 0.18, 0.35, [0, 0, deck], palette.teal),
    box([WIDTH, 0.72, 4], [0, 0, deck - 2], palette.teal),
  ];
}

/** Only for show, and moved along under the eye, so that the line has no end. */
function addCountryside(yard: Yard): void {
  const trees = Array.from({ length: 28 }, (_, i) => {
    const [x, z] = [(i % 2 ? 1 : -1) * (14 + ((i * 7) % 23)), (i * STRETCH) / 28];
    const height = 4 + (i % 5);
    return [
      cylinder(0.25, 1.2, [x, 0, z], palette.darkWood),
      cone(height / 3, height, [x, 1, z], i % 3 ? 0x2c9c78 : 0x3fae6a),
    ];
  });
  const masts = [0, 40, 80].flatMap((z) =>
    bothSides((side) => [box([0.3, 6, 0.3], [side * 13, 0, z], palette.slate)]),
  );
  const track = [
    box([4, 0.1, STRETCH], [0, 0, STRETCH / 2], palette.lettering),
    ...bothSides((side) => [box([0.12, 0.1, STRETCH], [side, 0.1, STRETCH / 2], palette.slate)]),
  ];
  const stretch = createMesh([...trees.flat(), ...masts, ...track]);
  const land = new Group();
  for (let i = 0; i < STRETCHES; i++) land.add(stretch.clone().translateZ((i - 2) * STRETCH));

  // Drawn first and without depth, so that it cannot flicker through the park's own ground.
  const meadow = new Mesh(
    new PlaneGeometry(600, STRETCH * STRETCHES).rotateX(-Math.PI / 2),
    new MeshLambertMaterial({ color: palette.ground, depthWrite: false }),
  );
  meadow.renderOrder = GROUND_ORDER - 1;
  meadow.receiveShadow = true;
  yard.object.add(land.add(meadow));
  yard.animations.push((_, eye) =>
    land.position.set(yard.center.x, 0, Math.floor(eye.z / STRETCH) * STRETCH),
  );
}

export const train: StationPlan = {
  id: 'train',
  title: 'Fast train',
  hint: `The carriage does a steady ${SPEED * 3.6} km/h, and plays as a room at rest. Jump, climb the steps and run at the walls.`,
  start: [0, FLOOR, 4.5],
  nameAt: [-7, 0, 4],
  view: { yaw: -0.12, pitch: 0.16, distance: 6 },
  build(yard) {
    const travelling = (name: string): PartOptions => ({
      name,
      at: [0, FLOOR, 0],
      script: (time) => ({ offset: [0, 0, -SPEED * time] }),
    });
    const carriage = yard.add([...shell(), ...furniture()], travelling('carriage'));
    const roof = [box([WIDTH + 2 * WALL, WALL, LENGTH + 2 * WALL], [0, HEIGHT, 0], palette.white)];
    yard.add(roof, travelling('roof')).object.castShadow = false;

    const { sill, top } = WINDOW;
    const panes = bothSides((side) => [
      box([WALL / 2, top - sill, LENGTH], inWall(side, sill), palette.ice),
    ]);
    glaze(yard.add(panes, travelling('window')), 0.08);
    yard.label(`${SPEED} m/s`, [0, 2.7, -5], carriage);
    addCountryside(yard);
  },
};
