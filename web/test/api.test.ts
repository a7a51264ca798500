import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  Body,
  Character,
  Crowd,
  Draw,
  getPreset,
  listSettings,
  presets,
  readExtra,
  Shape,
  Touched,
  World,
} from 'amble';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { addBox, DT, near, run, SKIN, vec, worldWithFloor } from './support/scene.js';

test('a character walks at its speed, and jumps to its height', () => {
  const { world, floor } = worldWithFloor();
  const hero = new Character(world, { groundResponse: 0, jumpHeight: 2 });
  hero.setCommand({ move: vec(4, 0, 0) });
  run(world, 2);
  near(hero.getState().position.x, 8, 0.01);
  assert.equal(hero.getGround().body, floor);

  hero.setCommand({ jump: true });
  let peak = 0;
  const events: string[] = [];
  run(world, 2, () => {
    peak = Math.max(peak, hero.getState().position.y);
    events.push(...world.getEvents().map(({ type }) => type));
  });
  near(peak, 2 + SKIN, 0.01);
  assert.deepEqual(events, ['jumped', 'left_ground', 'landed']);
});

test('the SIMD and scalar kernels give the same bits', () => {
  const hashes = (['wasm', 'scalar'] as const).map((simd) => {
    const world = new World({ simd });
    assert.equal(world.simd, simd);
    const heights = Float32Array.from({ length: 900 }, (_, i) => 0.2 * Math.sin(i * i));
    new Body(world, { shape: Shape.heightField(world, { columns: 30, rows: 30, heights }) });
    new Character(world, { position: vec(3, 1, 3) }).setCommand({ move: vec(4, 0, 3) });
    run(world, 4);
    return world.hash();
  });
  assert.equal(hashes[0], hashes[1]);
});

test('a move stops at a wall and names it', () => {
  const { world } = worldWithFloor();
  const wall = addBox(world, vec(1, 4, 10), vec(2.5, 2, 0));
  const hero = new Character(world, { manual: true });
  const report = hero.move(vec(5, 0, 0), { dryRun: true });
  near(report.position.x, 2 - 0.3 - SKIN, 0.001);
  assert.ok(report.touched & Touched.side);
  assert.ok(report.hits.some((hit) => hit.body === wall));
  assert.equal(hero.getState().position.x, 0);
  assert.deepEqual(hero.move(vec(5, 0, 0)).position, hero.getState().position);
});

test('queries find bodies and characters, and take filters', () => {
  const { world, floor } = worldWithFloor();
  const slabs = Array.from({ length: 20 }, () => addBox(world, vec(1, 1, 1), vec(0, 3, 0)));
  const hero = new Character(world, { position: vec(5, 0, 0) });
  near(world.castRay(vec(0, 10, 0), vec(0, -20, 0))?.distance, 6.5, 1e-4);
  assert.equal(
    world.castRay(vec(0, 10, 0), vec(0, -20, 0), { filter: ({ body }) => body === floor })?.body,
    floor,
  );
  assert.equal(world.castRay(vec(0, 1, 0), vec(9, 0, 0)), null);
  assert.equal(
    world.castRay(vec(0, 1, 0), vec(9, 0, 0), { includeCharacters: true })?.character,
    hero,
  );
  const ball = (y: number) => ({ a: vec(0, y, 0), b: vec(0, y, 0), radius: 0.5 });
  near(world.castCapsule(ball(10), vec(0, -20, 0))?.distance, 6, 1e-3);
  near(world.findPenetration(ball(0.2))?.distance, 0.3, 1e-4);
  assert.deepEqual(
    world.findOverlaps(ball(3.7)).map(({ body }) => body && slabs.indexOf(body)),
    slabs.map((_, i) => i),
  );
});

test('each kind of shape has its top where its sizes say', () => {
  const world = new World();
  const triangle = [vec(-1, 0.25, -1), vec(1, 0.25, -1), vec(0, 0.25, 1)];
  const tops: [Shape, number][] = [
    [Shape.sphere(world, 2), 2],
    [Shape.capsule(world, 1, 5), 2.5],
    [Shape.cylinder(world, 1, 3), 1.5],
    [Shape.hull(world, triangle, 0.5), 0.75],
    [
      Shape.mesh(world, {
        vertices: triangle.flatMap(({ x, y, z }) => [x, y, z]),
        indices: [2, 1, 0],
      }),
      0.25,
    ],
    [Shape.compound(world, [{ shape: Shape.sphere(world, 1), position: vec(0, 3, 0) }]), 4],
    [Shape.source(world, { emit: (_, sink) => sink.addTriangle(1, triangle) }), 0.25],
  ];
  for (const [shape, top] of tops) {
    const body = new Body(world, { shape });
    near(world.castRay(vec(0, 9, 0), vec(0, -10, 0))?.point.y, top, 1e-3);
    body.destroy();
  }
});

test('a moving body carries its rider and takes its weight', () => {
  const world = new World();
  let weight = 0;
  const shape = Shape.box(world, vec(4, 1, 4));
  const lift = new Body(world, { shape, kind: 'kinematic', position: vec(0, -0.5, 0) });
  lift.configure({ takeImpulse: ({ impulse }) => (weight = -impulse.y / DT) });
  const hero = new Character(world);
  run(world, 0.1);
  near(weight, 70 * 9.81, 7);
  lift.setVelocity(vec(1, 2, 0));
  run(world, 1);
  near(hero.getState().position.y, 2 + SKIN, 0.001);
});

test('hooks run in order, may call back in, and may wrap the walker', () => {
  const { world } = worldWithFloor();
  const calls: string[] = [];
  const hero = new Character(world, {
    groundResponse: 0,
    beforeUpdate: () => calls.push('before'),
    onGroundHit: ({ hit }) => calls.push(`ground ${String(hit?.normal.y)}`),
    updateVelocity({ character, runWalker }) {
      runWalker();
      character.setVelocity(vec(2 * character.getState().velocity.x, 0, 0));
    },
    afterUpdate: ({ dt }) => calls.push(`after ${dt}`),
  });
  hero.setCommand({ move: vec(1, 0, 0) });
  world.step(0.5);
  assert.deepEqual(calls, ['before', 'ground 1', 'after 0.5']);
  near(hero.getState().position.x, 1, 1e-4);
  hero.configure({ updateVelocity: null });
  world.step(0.5);
  near(hero.getState().position.x, 1.5, 1e-4);
});

test('a gravity field and forces act on a falling character', () => {
  const world = new World();
  const hero = new Character(world);
  world.setGravityField((_, character) => vec(0, character === hero ? -2 : 0, 0));
  hero.addForce(vec(140, 0, 0), 'impulse');
  run(world, 1);
  near(hero.getState().velocity.x, 2, 1e-6);
  near(hero.getState().velocity.y, -2, 1e-6);
});

test('a saved world replays to the same bits', () => {
  const { world } = worldWithFloor();
  new Character(world).setCommand({ move: vec(1, 0, 2), jump: true });
  run(world, 0.3);
  const saved = world.save(Uint8Array.of(1, 2, 3));
  run(world, 1);
  const hash = world.hash();
  world.restore(saved);
  assert.notEqual(world.hash(), hash);
  run(world, 1);
  assert.equal(world.hash(), hash);
  assert.deepEqual(readExtra(saved), Uint8Array.of(1, 2, 3));
});

test('every listed setting has its default, and can be changed', () => {
  const hero = new Character(new World());
  const settings = hero.getSettings();
  assert.ok(listSettings().length > 25);
  for (const { name, defaultValue } of listSettings()) assert.equal(settings[name], defaultValue);
  const changes = { stepHeight: 0.2, faceMode: 'look', solid: false, mask: 1n << 63n } as const;
  hero.configure(changes);
  assert.deepEqual(hero.getSettings(), { ...settings, ...changes });
});

test('a crowd is steered and read in one call each', () => {
  const { world } = worldWithFloor();
  const characters = [0, 5].map(
    (z) => new Character(world, { position: vec(0, 0, z), groundResponse: 0 }),
  );
  const crowd = new Crowd(world, characters);
  crowd.setMoves(Float32Array.of(1, 0, 0, -3, 0, 4));
  assert.throws(() => crowd.setMoves(Float32Array.of(9, 9, 9, NaN, 0, 0)), {
    code: 'AMBLE_ERROR_NOT_FINITE',
  });
  run(world, 1);
  assert.deepEqual(
    crowd.getStates(),
    characters.map((each) => each.getState()),
  );
  const matrices = new Float32Array(32);
  crowd.getDrawMatrices(matrices);
  [vec(1, SKIN, 0), vec(-3, SKIN, 9)].forEach((expected, i) => {
    const heading = new Quaternion().setFromAxisAngle(
      vec(0, 1, 0),
      i ? Math.atan2(-3, 4) : Math.PI / 2,
    );
    const matrix = new Matrix4().compose(
      new Vector3().copy(expected),
      heading,
      new Vector3(1, 1, 1),
    );
    matrix.elements.forEach((element, k) => near(matrices[16 * i + k], element, 1e-3));
  });
});

test('the debug drawing of a capsule spans its height', () => {
  const heights: number[] = [];
  new Character(new World()).debugDraw(Draw.capsule, (from, to) => heights.push(from.y, to.y));
  near(Math.max(...heights) - Math.min(...heights), 1.8, 0.01);
});

test('calls still work after the memory has grown', () => {
  const { world } = worldWithFloor();
  const hero = new Character(world);
  const heights = new Float32Array(3000 * 3000).fill(-5);
  new Body(world, { shape: Shape.heightField(world, { columns: 3000, rows: 3000, heights }) });
  near(world.castRay(vec(2000.3, 0, 2000.6), vec(0, -9, 0))?.distance, 5, 1e-3);
  assert.equal(hero.getState().ground, 'stable');
  world.destroy();
});

test('a tick in two phases, or with caches dropped, gives the bits of a plain one', () => {
  const hashes = [false, true].map((inPhases) => {
    const { world } = worldWithFloor();
    const hero = new Character(world, { manual: true });
    hero.setCommand({ move: vec(4, 0, 0), jump: true });
    for (let tick = 0; tick < 90; tick++) {
      if (inPhases) {
        world.dropCaches();
        hero.beginTick(DT);
        hero.finishTick();
      } else hero.tick(DT);
    }
    assert.equal(world.getCounters().ticks, 90n);
    assert.throws(() => hero.finishTick(), { code: 'AMBLE_ERROR_WRONG_PHASE' });
    return hero.hash();
  });
  assert.equal(hashes[0], hashes[1]);
});

test('a preset jumps as its values say, replaces another, and leaves the size alone', () => {
  const { world } = worldWithFloor();
  const hero = new Character(world, { radius: 0.4 });
  const before = hero.getSettings();
  assert.deepEqual(presets, ['default', 'platformer', 'shooter', 'physical']);
  const jumps = [
    ['platformer', 2, 2.5],
    ['shooter', 1, 1.6],
    ['physical', 0.5, 1],
  ] as const;
  for (const [preset, height, gravityScale] of jumps) {
    hero.configure(getPreset(preset));
    hero.setCommand({ jump: true });
    let flight = 0;
    run(world, 2, () => (flight += hero.getState().ground === 'air' ? DT : 0));
    near(flight, 2 * Math.sqrt((2 * height) / (9.81 * gravityScale)), DT);
  }
  hero.configure(getPreset('default'));
  assert.deepEqual(hero.getSettings(), before);
  assert.throws(() => getPreset('racer' as 'shooter'), /preset must be one of .*not "racer"/);
});
