import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Character, World } from 'amble';
import { type CollectOptions, collectTriangles, createLevel } from 'amble/three';
import {
  BatchedMesh,
  BoxGeometry,
  Group,
  InstancedMesh,
  Line,
  LOD,
  Matrix4,
  Mesh,
  PerspectiveCamera,
  PlaneGeometry,
} from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { Wireframe } from 'three/addons/lines/Wireframe.js';
import { near, run, SKIN, vec } from './support/scene.js';

const topAt = (world: World, x: number) => world.castRay(vec(x, 50, 0.1), vec(0, -100, 0))?.point.y;

test('nested, instanced and batched meshes collide where they are drawn', () => {
  const cube = new BoxGeometry();
  const instanced = new InstancedMesh(cube, undefined, 2);
  [3, 6].forEach((x, i) => instanced.setMatrixAt(i, new Matrix4().makeTranslation(x, x, 0)));
  const batched = new BatchedMesh(3, 24, 36);
  const geometry = batched.addGeometry(cube);
  for (const x of [9, 12, 15])
    batched.setMatrixAt(batched.addInstance(geometry), new Matrix4().makeTranslation(x, 1, 0));
  batched.deleteInstance(1);
  const hidden = new Group().add(new Mesh(cube).translateX(-3));
  hidden.visible = false;
  const root = new Group().add(new Mesh(cube), instanced, batched, hidden, new Line(cube));
  new Group().add(root).scale.setScalar(2);

  assert.equal(collectTriangles(root).vertices.length, 5 * 12 * 9);
  const world = new World();
  createLevel(world, root);
  for (const [x, top] of [
    [0, 1],
    [6, 7],
    [12, 13],
    [18, 3],
    [30, 3],
  ] as const)
    near(topAt(world, x), top, 1e-4);
  for (const x of [-6, 24]) assert.equal(topAt(world, x), undefined);
});

test('wide lines are no walls', () => {
  const geometry = new LineGeometry().setPositions([10, 9, 10, 12, 9, 12]);
  const root = new Group().add(
    new Line2(geometry),
    new LineSegments2(geometry),
    new Wireframe(geometry),
  );
  assert.equal(collectTriangles(root).vertices.length, 0);
});

test('an LOD collides as its finest level, wherever the camera is', () => {
  const [fine, coarse] = [new Mesh(new BoxGeometry(2, 2, 2)), new Mesh(new BoxGeometry(2, 6, 2))];
  const lod = new LOD().addLevel(coarse, 100).addLevel(fine, 0);
  lod.add(new Mesh(new BoxGeometry()).translateX(5));
  const tops = (options: CollectOptions = {}) => {
    const world = new World();
    createLevel(world, lod, options);
    return [0, 5].map((x) => topAt(world, x));
  };
  assert.deepEqual(tops(), [1, 0.5]);
  const camera = new PerspectiveCamera().translateZ(500);
  camera.updateMatrixWorld();
  lod.update(camera);
  assert.deepEqual(tops(), [1, 0.5]);
  assert.equal(fine.visible, false);
  assert.deepEqual(tops({ include: (object) => object !== fine }), [3, 0.5]);
});

test('a mirrored mesh keeps its front', () => {
  const world = new World();
  const floor = new Mesh(new PlaneGeometry(4, 4).rotateX(-Math.PI / 2));
  floor.scale.x = -1;
  createLevel(world, floor, { oneSided: true });
  near(topAt(world, 1), 0, 1e-6);
  assert.equal(world.castRay(vec(1, -1, 0.1), vec(0, 2, 0)), null);
});

test('a level 1,000 km from the origin stays exact', () => {
  const world = new World();
  const floor = new Mesh(new BoxGeometry(9, 1, 9));
  floor.position.set(1e6, 1e6 + 0.123, 0);
  createLevel(world, floor);
  const hero = new Character(world, { position: vec(1e6, 1e6 + 2, 0) });
  run(world, 1);
  near(hero.getState().position.y, 1e6 + 0.623 + SKIN, 1e-3);
});

test('an object without triangles is refused', () => {
  assert.throws(() => createLevel(new World(), new Group()), { code: 'AMBLE_ERROR_EMPTY_SHAPE' });
});
