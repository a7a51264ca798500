import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import { Character, World } from 'amble';
import { RapierAdapter } from 'amble/rapier';
import { createScene, topAt } from './support/rapier.js';
import { DT, near, run, SKIN, vec } from './support/scene.js';

const { ColliderDesc, RigidBodyDesc } = RAPIER;

test("every kind of collider is met where Rapier's own rays meet it", () => {
  const corners = [vec(-1, 0, -1), vec(1, 0.4, -1), vec(0, 0.2, 1)] as const;
  const points = Float32Array.of(...corners.flatMap(({ x, y, z }) => [x, y, z]), 0, -1, 0);
  const heights = Float32Array.from({ length: 12 }, (_, i) => Math.sin(i * i));
  const shapes = [
    new RAPIER.Ball(1),
    new RAPIER.Cuboid(1, 0.5, 2),
    new RAPIER.RoundCuboid(1, 0.5, 2, 0.2),
    new RAPIER.Capsule(1, 0.8),
    new RAPIER.Cylinder(0.5, 1),
    new RAPIER.RoundCylinder(0.5, 1, 0.2),
    new RAPIER.Cone(0.5, 1),
    new RAPIER.RoundCone(0.5, 1, 0.2),
    new RAPIER.Triangle(...corners),
    new RAPIER.RoundTriangle(...corners, 0.2),
    new RAPIER.ConvexPolyhedron(points, null),
    new RAPIER.RoundConvexPolyhedron(points, null, 0.2),
    new RAPIER.TriMesh(points, Uint32Array.of(0, 1, 2)),
    new RAPIER.Heightfield(2, 3, heights, vec(2, 0.3, 1.5)),
    new RAPIER.HalfSpace(vec(0.6, 0.8, 0)),
    new RAPIER.Voxels(Int32Array.of(0, 0, 0, -1, 1, 0, 0, 2, -1, -1, -1, -1), vec(1, 0.5, 1)),
    new RAPIER.Compound([new RAPIER.Ball(1)], [vec(0.2, 1, 0)], [{ x: 0, y: 0, z: 0, w: 1 }]),
  ];
  for (const shape of shapes) {
    const { world, physics, adapter } = createScene({ floor: false });
    const tilt = { x: Math.sin(0.02), y: 0, z: 0, w: Math.cos(0.02) };
    const collider = physics.createCollider(
      new ColliderDesc(shape).setTranslation(10, 1, 0).setRotation(tilt),
    );
    adapter.sync();
    for (const [x, z] of [
      [10.2, 0.25],
      [9.7, -0.3],
      [10.4, -0.2],
      [9.85, 0.35],
    ] as const) {
      const expected = collider.castRay(new RAPIER.Ray(vec(x, 5, z), vec(0, -1, 0)), 10, true);
      const hit = world.castRay(vec(x, 5, z), vec(0, -10, 0));
      assert.ok(
        hit && Math.abs(hit.distance - expected) < 0.003,
        `${RAPIER.ShapeType[shape.type]}: ${String(hit?.distance)} is not ${expected}`,
      );
      assert.equal(hit.body, adapter.bodyOf(collider));
    }
  }
});

test('segments and polylines stop a character', () => {
  const rail = [vec(2, 1, -1), vec(2, 1, 1)] as const;
  for (const shape of [
    new RAPIER.Segment(...rail),
    new RAPIER.Polyline(Float32Array.of(2, 1, -3, 2, 1, -1, 2, 1, 1)),
  ]) {
    const { physics, adapter, hero } = createScene();
    physics.createCollider(new ColliderDesc(shape));
    hero.setCommand({ move: vec(4, 0, 0) });
    run(adapter, 1);
    near(hero.getState().position.x, 2 - 0.3 - SKIN, 0.002);
  }
});

test('colliders that come, change and go are followed', () => {
  const { world, physics, adapter, fixed } = createScene({ floor: false });
  const top = () => {
    adapter.step(DT);
    return world.castRay(vec(5, 9, 0), vec(0, -20, 0))?.point.y;
  };
  const block = fixed(vec(1, 1, 1), vec(5, 0, 0));
  near(top(), 1, 1e-4);
  block.setTranslation(vec(5, 2, 0));
  near(top(), 3, 1e-4);
  block.setShape(new RAPIER.Ball(2));
  near(top(), 4, 1e-3);
  block.setRadius(3);
  adapter.refresh(block);
  near(top(), 5, 1e-3);
  block.setEnabled(false);
  assert.equal(top(), undefined);
  block.setEnabled(true);
  near(top(), 5, 1e-3);
  physics.removeCollider(block, false);
  assert.equal(top(), undefined);
});

test('light crates are pushed at walking speed, and a heavy one stays', () => {
  for (const mass of [0.1, 20, 200]) {
    const { adapter, hero, crate } = createScene();
    const body = crate(mass, vec(2, 0.5, 0));
    hero.setCommand({ move: vec(4, 0, 0) });
    run(adapter, 3);
    if (mass < 200) near(body.linvel().x, 4, 0.3);
    else near(body.translation().x, 2, 0.15);
  }
});

test('a crate is not shoved through a thin wall', () => {
  const { adapter, hero, crate, fixed } = createScene();
  const body = crate(20, vec(2, 0.5, 0));
  fixed(vec(0.025, 2, 5), vec(5.025, 2, 0));
  adapter.addStandIn(hero);
  hero.setCommand({ move: vec(4, 0, 0) });
  run(adapter, 5, () => assert.ok(body.translation().x < 4.52));
  near(hero.getState().position.x, 4 - 0.3 - SKIN, 0.02);
});

test('a heavy box knocks a character back, and a light one does not', () => {
  for (const mass of [5, 500]) {
    const { world, adapter, hero, crate } = createScene();
    const body = crate(mass, vec(-2, 0.9, 0), 0.4);
    body.setGravityScale(0, true);
    body.setLinvel(vec(10, 0, 0), true);
    let [fastest, knocks] = [0, 0];
    run(adapter, 0.3, () => {
      fastest = Math.max(fastest, hero.getState().velocity.x);
      knocks += world.getEvents(hero).filter(({ type }) => type === 'knocked_back').length;
    });
    assert.equal(knocks, mass === 500 ? 1 : 0);
    near(fastest, mass === 500 ? (1.2 * 10 * 500) / 570 : 0, mass === 500 ? 0.5 : 0.7);
  }
});

test('a see-saw with locked axes tips under a character', () => {
  const { physics, adapter, hero } = createScene();
  const plank = physics.createRigidBody(
    RigidBodyDesc.dynamic()
      .setTranslation(0, 1, 0)
      .lockTranslations()
      .enabledRotations(false, false, true),
  );
  physics.createCollider(ColliderDesc.cuboid(4, 0.05, 1).setMass(60), plank);
  adapter.sync();
  hero.teleport(vec(3, 1.06, 0));
  run(adapter, 3);
  near(2 * Math.asin(plank.rotation().z), -Math.asin(0.95 / 4), 0.01);
  assert.equal(hero.getState().ground, 'stable');
});

test('a kinematic body carries a rider, unless it is teleported', () => {
  const { physics, adapter, hero } = createScene({ floor: false });
  const deck = physics.createRigidBody(RigidBodyDesc.kinematicVelocityBased());
  physics.createCollider(ColliderDesc.cuboid(3, 0.5, 3).setTranslation(0, -0.5, 0), deck);
  run(adapter, 0.2);
  deck.setLinvel(vec(2, 1, 0), true);
  run(adapter, 1);
  near(hero.getState().position.x, 2, 0.002);
  deck.setTranslation(vec(50, 0, 0), true);
  adapter.teleported(deck);
  adapter.step(DT);
  near(hero.getState().position.x, 2, 0.05);
});

test('a body keeps to its locked axes when it strikes a character', () => {
  const { physics, adapter, hero } = createScene();
  const ball = physics.createRigidBody(
    RigidBodyDesc.dynamic()
      .setTranslation(-4, 0.5, 0)
      .setLinvel(8, 0, 0)
      .enabledTranslations(true, true, false),
  );
  physics.createCollider(ColliderDesc.ball(0.5).setMass(20).setFriction(0), ball);
  hero.teleport(vec(0, 0, 0.4));
  run(adapter, 1.5);
  assert.ok(hero.getState().position.z > 0.41, 'it was struck');
  assert.equal(ball.translation().z, 0);
});

test('a world from a snapshot keeps its floor apart from its first body', () => {
  const { physics, crate } = createScene();
  crate(1, vec(5, 3, 0));
  physics.step();
  const restored = RAPIER.World.restoreSnapshot(physics.takeSnapshot());
  const world = new World();
  const adapter = new RapierAdapter(world, restored);
  const hero = new Character(world, {});
  run(adapter, 2);
  near(hero.getState().position.y, SKIN, 0.001);
  near(topAt(world, 5), 1, 0.005);
  assert.equal(world.castRay(vec(9, 1, 0), vec(0, -2, 0))?.body?.getMotion().position.y, -0.5);
});

test("a step takes Rapier's event queue and hooks", () => {
  const { adapter, crate } = createScene();
  const [held, dropped] = [crate(1, vec(3, 1, 0)), crate(1, vec(6, 1, 0))];
  held.collider(0).setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS);
  dropped.collider(0).setActiveHooks(RAPIER.ActiveHooks.FILTER_CONTACT_PAIRS);
  const events = new RAPIER.EventQueue(false);
  const hooks = { filterContactPair: () => null, filterIntersectionPair: () => true };
  for (let tick = 0; tick < 60; tick++) adapter.step(DT, events, hooks);
  const started: boolean[] = [];
  events.drainCollisionEvents((_, __, start) => started.push(start));
  assert.deepEqual(started, [true]);
  near(dropped.translation().y, 1 - 9.81 / 2, 0.1);
});
