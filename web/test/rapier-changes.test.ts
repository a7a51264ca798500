import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import { createScene, topAt } from './support/rapier.js';
import { DT, near, run, SKIN, vec } from './support/scene.js';

const { ColliderDesc, RigidBodyDesc } = RAPIER;

test('a solid without thickness holds a character', () => {
  for (const desc of [ColliderDesc.cuboid(5, 0, 5), ColliderDesc.cylinder(0, 5)]) {
    const { physics, adapter, hero } = createScene({ floor: false });
    physics.createCollider(desc.setTranslation(0, -1, 0));
    run(adapter, 1);
    assert.deepEqual(adapter.skipped, []);
    near(hero.getState().position.y, -1 + SKIN, 0.001);
  }
});

test('what cannot be mirrored is named and skipped, and the rest goes on', () => {
  const cases: [RegExp, (physics: RAPIER.World) => unknown][] = [
    [
      /^HeightField: it is mirrored/,
      (physics) =>
        physics.createCollider(ColliderDesc.heightfield(1, 1, new Float32Array(4), vec(-1, 1, 1))),
    ],
    [
      /^Ball: .*limit/,
      (physics) => physics.createCollider(ColliderDesc.ball(1e7).setTranslation(0, -2e7, 0)),
    ],
    [
      /^Ball: position/,
      (physics) => physics.createCollider(ColliderDesc.ball(1).setTranslation(2e9, 0, 0)),
    ],
    [
      /^TriMesh: a soft body/,
      (physics) =>
        physics.createSoftBody(
          RAPIER.SoftBodyDesc.cloth(vec(20, 1, 0), vec(1, 0, 0), vec(0, 0, 1), 3, 3),
        ),
    ],
    [
      /^Polyline: .*has changed/,
      (physics) => {
        const vertices = Float32Array.of(0, 5, 0, 1, 5, 0);
        physics.createCollider(ColliderDesc.polyline(vertices));
        vertices.fill(1);
      },
    ],
  ];
  for (const [reason, create] of cases) {
    const { physics, adapter, hero } = createScene();
    create(physics);
    hero.setCommand({ move: vec(2, 0, 0) });
    run(adapter, 0.5, () => {
      assert.equal(adapter.skipped.length, 1);
      assert.match(adapter.skipped[0]?.reason ?? '', reason);
    });
    near(hero.getState().position.x, 1, 0.001);
    near(hero.getState().position.y, SKIN, 0.001);
    assert.ok(adapter.skipped.every(({ collider }) => adapter.bodyOf(collider) === null));
  }
});

test("a body's other colliders count beside a skipped one, which returns once it is mended", () => {
  const { world, physics, adapter } = createScene({ floor: false });
  const body = physics.createRigidBody(RigidBodyDesc.kinematicPositionBased());
  physics.createCollider(ColliderDesc.ball(1).setTranslation(5, 0, 0), body);
  const collider = physics.createCollider(
    ColliderDesc.heightfield(1, 1, new Float32Array(4), vec(-1, 1, 1)).setTranslation(9, 0, 0),
    body,
  );
  adapter.step(DT);
  assert.deepEqual(
    adapter.skipped.map((skipped) => skipped.collider),
    [collider],
  );
  near(topAt(world, 5, 0), 1, 1e-4);
  collider.setShape(new RAPIER.Ball(2));
  adapter.step(DT);
  assert.deepEqual(adapter.skipped, []);
  near(topAt(world, 9, 0), 2, 1e-4);

  body.setTranslation(vec(2e9, 0, 0), true);
  adapter.step(DT);
  assert.equal(adapter.skipped.length, 2);
  body.setTranslation(vec(0, 1, 0), true);
  adapter.step(DT);
  assert.deepEqual(adapter.skipped, []);
  near(topAt(world, 5, 0), 2, 1e-4);
});

test('colliders made from one buffer or description each keep what it held then', () => {
  const heights = new Float32Array(9);
  const vertices = Float32Array.of(-1, 0, -1, 1, 0, -1, 0, 0, 1);
  const box = new RAPIER.Cuboid(1, 1, 1);
  const reused = new ColliderDesc(box);
  const makers: ((top: number) => RAPIER.ColliderDesc)[] = [
    (top) => ColliderDesc.heightfield(2, 2, heights.fill(top), vec(4, 1, 4)),
    (top) => {
      for (const i of [1, 4, 7]) vertices[i] = top;
      return ColliderDesc.trimesh(vertices, Uint32Array.of(0, 1, 2));
    },
    (top) => {
      box.halfExtents.y = top;
      return reused;
    },
  ];
  for (const make of makers) {
    const { world, physics, adapter } = createScene({ floor: false });
    for (const top of [1, 2, 3]) physics.createCollider(make(top).setTranslation(10 * top, 0, 0));
    adapter.step(DT);
    for (const top of [1, 2, 3]) near(topAt(world, 10 * top), top, 1e-4);
  }
});

test('a voxel that is set or cleared is followed without reading the others again', (t) => {
  for (const offset of [0, 2]) {
    const { world, physics, adapter, hero } = createScene({ floor: false });
    const body = physics.createRigidBody(RigidBodyDesc.kinematicPositionBased());
    const cells = Int32Array.of(0, -1, 0, 0, -2, 0, 3, -1, 0);
    const voxels = physics.createCollider(
      ColliderDesc.voxels(cells, vec(1, 1, 1)).setTranslation(offset, 0, 0),
      body,
    );
    hero.teleport(vec(offset + 0.5, 0, 0.5));
    run(adapter, 0.2);
    near(hero.getState().position.y, SKIN, 0.001);

    const reads = t.mock.method(physics.colliders.raw, 'coVoxelData');
    voxels.setVoxel(0, -1, 0, false);
    voxels.setVoxel(-5, 2, 0, true);
    run(adapter, 1);
    near(hero.getState().position.y, -1 + SKIN, 0.001);
    near(topAt(world, offset - 4.5), 3, 1e-4);
    assert.equal(reads.mock.callCount(), 0);

    voxels.setVoxel(500, 0, 0, true);
    adapter.step(DT);
    near(topAt(world, offset + 500.5), 1, 1e-4);
    voxels.setShape(new RAPIER.Ball(1));
    adapter.step(DT);
    near(topAt(world, offset, 0), 1, 1e-4);
    assert.equal(topAt(world, offset + 3.5), undefined);
  }
});
