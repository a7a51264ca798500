import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import { createScene } from './support/rapier.js';
import { DT, near, run, SKIN, vec } from './support/scene.js';

const { ColliderDesc } = RAPIER;

test("a stand-in is found by Rapier's queries, and goes with its character", () => {
  const { physics, adapter, hero } = createScene();
  const capsule = adapter.addStandIn(hero);
  hero.teleport(vec(4, 0, 0));
  run(adapter, 0.1);
  const hit = physics.castRay(new RAPIER.Ray(vec(4, 5, 0), vec(0, -1, 0)), 9, true);
  assert.equal(hit?.collider, capsule);
  near(hit.timeOfImpact, 5 - 1.8 - SKIN, 0.002);
  hero.destroy();
  adapter.step(DT);
  assert.equal(physics.bodies.len(), 0);
});

test('rays meet a running character where it is, on every side', () => {
  const { physics, adapter, hero } = createScene();
  adapter.addStandIn(hero);
  hero.setCommand({ move: vec(8, 0, 0) });
  adapter.step(DT);
  const expectInPlace = () => {
    const { x } = hero.getState().position;
    const from = (origin: RAPIER.Vector, direction: RAPIER.Vector) =>
      physics.castRay(new RAPIER.Ray(origin, direction), 5, true)?.timeOfImpact;
    near(from(vec(x + 2, 1, 0), vec(-1, 0, 0)), 2 - 0.3, 0.002);
    for (const side of [-0.28, 0.28]) {
      near(from(vec(x + side, 1, 2), vec(0, 0, -1)), 2 - Math.sqrt(0.3 ** 2 - side ** 2), 0.002);
    }
  };
  run(adapter, 1, expectInPlace);
  hero.teleport(vec(-20, SKIN, 0));
  run(adapter, 0.1, expectInPlace);
});

test('a stand-in makes no contacts with the level', () => {
  const { physics, adapter, hero } = createScene();
  const capsule = adapter.addStandIn(hero);
  const floor = physics.colliders.getAll()[0];
  assert.ok(floor);
  run(adapter, 0.2, () =>
    physics.contactPair(capsule, floor, (pair) => assert.equal(pair.numContacts(), 0)),
  );
});

test('a fixed sensor sees a stand-in from the step after it enters until the one after it leaves', () => {
  const { physics, adapter, hero, fixed } = createScene();
  const capsule = adapter.addStandIn(hero);
  const sensor = physics.createCollider(
    ColliderDesc.cuboid(0.01, 1, 1).setTranslation(3, 1, 0).setSensor(true),
  );
  // Behind a wall that the character runs into at full speed.
  fixed(vec(0.01, 2, 2), vec(6, 2, 0));
  const hidden = physics.createCollider(
    ColliderDesc.cuboid(1, 1, 1).setTranslation(7.01, 1, 0).setSensor(true),
  );
  hero.setCommand({ move: vec(20, 0, 0) });
  let [inside, ticksInside] = [false, 0];
  run(adapter, 0.5, () => {
    assert.equal(physics.intersectionPair(sensor, capsule), inside);
    assert.equal(physics.intersectionPair(hidden, capsule), false);
    inside = Math.abs(hero.getState().position.x - 3) < 0.31;
    ticksInside += Number(inside);
  });
  assert.ok(ticksInside > 0);
});

test("a stand-in takes its character's shape and offset, and turns with it", () => {
  const { physics, adapter, hero } = createScene();
  adapter.addStandIn(hero);
  const gap = (origin: RAPIER.Vector, direction: RAPIER.Vector) =>
    physics.castRay(new RAPIER.Ray(origin, direction), 9, true)?.timeOfImpact ?? NaN;
  const topAt = (x: number, z: number) => 5 - gap(vec(x, 5, z), vec(0, -1, 0));
  const become = (changes: Parameters<typeof hero.configure>[0]) => {
    hero.configure(changes);
    run(adapter, 0.1);
  };

  become({ shape: 'cylinder' });
  near(topAt(0.29, 0), 1.8 + SKIN, 0.002);
  near(topAt(0.29, 0.29), 0, 0.002);
  become({ shape: 'box' });
  near(topAt(0.29, 0.29), 1.8 + SKIN, 0.002);
  become({ shape: 'capsule', length: 2 });
  near(topAt(0, 0.69), 0.6 + SKIN, 0.002);
  near(topAt(0.69, 0), 0, 0.002);
  hero.setFacing(vec(1, 0, 0));
  run(adapter, 0.1);
  near(gap(vec(5, 0.3 + SKIN, 0), vec(-1, 0, 0)), 4, 0.002);
  become({ length: 0, centerOffset: vec(0, 0, 1) });
  near(topAt(1, 0), 1.8 + SKIN, 0.002);
});
