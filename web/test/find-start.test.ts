// Where the playground starts the player in a level that does not say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { World } from 'amble';
import { collectTriangles, createLevel } from 'amble/three';
import { Box3, Mesh, type Vector3 } from 'three';
import { findStart } from '../playground/levels/find-start.js';
import { parseObj } from '../playground/levels/obj.js';
import {
  boxFaces,
  type Corner,
  type Face,
  flipped,
  floorFace,
  toObj,
} from './support/obj-levels.js';
import { near } from './support/scene.js';

/** The level as it is, and turned and far from the origin; each start is in the level's own frame. */
function startsIn(faces: Face[]): (Vector3 | null)[] {
  return [0, 1].map((moved) => {
    const mesh = new Mesh(parseObj(toObj(faces)));
    mesh.rotation.y = 0.6 * moved;
    mesh.position.set(5000, -300, 77).multiplyScalar(moved);
    const world = new World();
    createLevel(world, mesh);
    const start = findStart(world, collectTriangles(mesh), { radius: 0.3, height: 1.8 });
    world.destroy();
    return start && mesh.worldToLocal(start);
  });
}

/** It must be at `y`, within `half` of the Y axis, and 2 m clear of each of the boxes to avoid. */
function check(faces: Face[], y: number, half: number, avoid: Face[][] = []): void {
  for (const start of startsIn(faces)) {
    assert.ok(start);
    near(start.y, y, 0.001);
    assert.ok(Math.max(Math.abs(start.x), Math.abs(start.z)) < half, start.toArray().join());
    for (const box of avoid)
      assert.ok(
        new Box3().setFromArray(box.flat(2)).distanceToPoint(start) > 2,
        start.toArray().join(),
      );
  }
}

const walls = (half: number, height: number): Face[] =>
  flipped(boxFaces([-half, 0, -half], [half, height, half]).slice(2));

test('among closed houses, it starts outside them', () => {
  const houses = [-14, -4, 6].map((x) => boxFaces([x, 0, -4], [x + 8, 4, 4]));
  check([floorFace(20, 0), ...houses.flat()], 0, 18, houses);
  check([floorFace(20, 0), ...flipped(houses.flat())], 0, 18, houses);
});

test('in a room, it starts under the roof, however that is made', () => {
  const roofs = [
    boxFaces([-12, 3, -12], [12, 3.2, 12]),
    flipped([floorFace(10, 3)]),
    [floorFace(10, 3)],
  ];
  for (const roof of roofs) check([floorFace(10, 0), ...walls(10, 3), ...roof], 0, 7);
});

test('in a yard, it starts on the ground and not on a crate or inside the slab', () => {
  const crates = [-2, -0.5, 1].map((x) => boxFaces([x, 0, -0.5], [x + 1, 1, 0.5]));
  check([...boxFaces([-10, -5, -10], [10, 0, 10]), ...crates.flat()], 0, 8, crates);
});

test('a floor counts by its whole area, however finely it is cut up', () => {
  const tiles = Array.from({ length: 1600 }, (_, i) =>
    floorFace(0.25, 0).map(([x, y, z]): Corner => [
      x + (i % 40) / 2 - 9.75,
      y,
      z + Math.floor(i / 40) / 2 - 9.75,
    ]),
  );
  check([...tiles, ...boxFaces([15, 0, -6], [27, 2, 6])], 0, 7);
});

test('it starts on terrain and not on a sheet that lies under it', () => {
  check([floorFace(30, 0), floorFace(31, -4)], 0, 27);
});

test('on a vast plain, it starts near what is built there', () => {
  const plain = floorFace(2000, 0).map(([x, y, z]): Corner => [x + 1500, y, z]);
  const huts = [-8, 0, 8].map((x) => boxFaces([x, 0, 0], [x + 3, 3, 3]));
  check([plain, ...huts.flat()], 0, 100);
});

test('a floor that faces down will do, and a wall or a crawlspace will not', () => {
  check(flipped([floorFace(10, 0)]), 0, 7);
  assert.deepEqual(startsIn(walls(10, 3)), [null, null]);
  check([floorFace(10, 0), ...flipped([floorFace(10, 1)])], 1, 7);
});
