import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Body, Character, Fields, listSettings, Shape, World } from 'amble';
import { addBox, DT, near, run, SKIN, vec, worldWithFloor } from './support/scene.js';

const GRAVITY = 9.81;
const tank = Fields.state({ fuel: { type: 'double', min: 0, max: 1, initial: 1 } });

test("a game's mode runs on its declared state, and rolls back with it", () => {
  const { world } = worldWithFloor();
  const calls: string[] = [];
  world.addMode({
    name: 'fusée',
    motion: 'exact',
    enter: () => calls.push('enter'),
    turn: ({ character }) => character.setFacing(vec(1, 0, 0)),
    update({ character, dt }) {
      const { fuel } = character.getFields(tank);
      if (fuel < dt / 2) character.setMode('walk');
      character.setFields(tank, { fuel: Math.max(0, fuel - dt) });
      character.setVelocity(vec(0, 4, 0));
    },
    leave: () => calls.push('leave'),
  });
  const hero = new Character(world, { position: vec(0, SKIN, 0) });
  hero.declare(tank);
  hero.setMode('fusée');
  world.step(0.25);
  const changes = world.getEvents().filter(({ mode }) => mode !== null);
  assert.deepEqual(
    changes.map(({ type, previousMode, mode }) => [type, previousMode, mode]),
    [['mode_changed', 'walk', 'fusée']],
  );
  const saved = world.save();
  for (let i = 0; i < 2; i++) {
    world.restore(saved);
    assert.deepEqual([hero.getState().mode, hero.getFields(tank)], ['fusée', { fuel: 0.75 }]);
    run(world, 0.75);
    near(hero.getState().position.y, 4 + SKIN, 1e-3);
    near(hero.getState().facing.x, 1, 1e-9);
    world.step(DT);
    assert.equal(hero.getState().mode, 'walk');
  }
  assert.deepEqual(calls, ['enter', 'leave', 'leave']);
});

test('a mode can run the walker, and its exception comes out of the step', () => {
  const { world } = worldWithFloor();
  let fault: Error | null = null;
  world.addMode({
    name: 'stroll',
    update({ runWalker }) {
      if (fault) throw fault;
      runWalker();
    },
  });
  const hero = new Character(world, { groundResponse: 0 });
  hero.setMode('stroll');
  hero.setCommand({ move: vec(2, 0, 0) });
  run(world, 1);
  near(hero.getState().position.x, 2, 1e-3);
  fault = new Error('stumbled');
  assert.throws(() => world.step(DT), fault);
  hero.configure({ updateVelocity: ({ runWalker }) => runWalker() });
  assert.throws(() => world.step(DT), fault);
});

test('bad modes are refused', () => {
  const world = new World();
  assert.throws(() => world.addMode({ name: 'fly' }), { code: 'AMBLE_ERROR_DUPLICATE' });
  assert.throws(() => world.addMode({ name: 'fly\0ing' }), TypeError);
  assert.throws(() => world.addMode({ name: 'hop', update: 1 as never }), TypeError);
  assert.throws(() => world.addMode({ name: 'hop', motion: 'loose' as never }), TypeError);
  assert.throws(() => new Character(world).setMode('hop'), { code: 'AMBLE_ERROR_UNKNOWN_MODE' });
});

test('every type of field is saved and restored, and bad values change nothing', () => {
  const kit = Fields.state({
    armed: { type: 'bool', count: 2 },
    ammo: { type: 'int32', min: -1, max: 30, initial: 6 },
    anchor: { type: 'vec3' },
    heat: { type: 'float' },
    hooked: { type: 'body' },
    stamina: { type: 'double' },
    coins: { type: 'uint32' },
  });
  const { world, floor } = worldWithFloor();
  const hero = new Character(world);
  assert.throws(() => hero.getFields(kit), TypeError);
  hero.declare(kit);
  assert.deepEqual([hero.getFields(kit).ammo, hero.getFields(kit).hooked], [6, null]);
  const full = {
    armed: [false, true],
    ammo: -1,
    anchor: vec(1, 2, 3),
    heat: 0.5,
    hooked: floor,
    stamina: 0.3,
    coins: 2 ** 32 - 1,
  };
  hero.setFields(kit, full);
  const saved = hero.save();
  hero.setFields(kit, { hooked: null, ammo: 9 });
  assert.deepEqual(hero.getFields(kit), { ...full, hooked: null, ammo: 9 });
  hero.restore(saved);

  assert.throws(() => hero.setFields(kit, { ammo: 1, stamina: NaN }), /stamina: .*NaN/);
  assert.throws(() => hero.setFields(kit, { ammo: 31 }), /ammo: /);
  assert.throws(() => hero.setFields(kit, { ammo: 1.5 }), TypeError);
  assert.throws(() => hero.setFields(kit, { armed: [true] }), TypeError);
  assert.throws(() => hero.declare(Fields.state({ odd: { type: 'text' as never } })), /odd.type/);
  assert.throws(() => hero.declare(Fields.state({ huge: { type: 'vec3', count: 99 } })), {
    code: 'AMBLE_ERROR_LIMIT',
  });
  assert.deepEqual(hero.getFields(kit), full);
});

test('a press acts in one tick', () => {
  const buttons = Fields.input({ dash: { type: 'bool', once: true } });
  const world = new World();
  let presses = 0;
  const hero = new Character(world, {
    beforeUpdate: ({ character }) => (presses += Number(character.getFields(buttons).dash)),
  });
  hero.declare(buttons);
  hero.setFields(buttons, { dash: true });
  hero.setFields(buttons, { dash: false });
  run(world, 1);
  assert.equal(presses, 1);
});

test('a character floats in water at the depth of its setting', () => {
  const world = new World();
  const shape = Shape.box(world, vec(40, 20, 40));
  new Body(world, { shape, position: vec(0, -10, 0), volume: 'water' });
  const hero = new Character(world, { position: vec(0, -3, 0), floatDepth: 0.7 });
  run(world, 10);
  assert.equal(hero.getState().mode, 'swim');
  near(hero.getState().position.y, -0.7 * 1.8, 1e-3);
  assert.equal(hero.getSettings().floatDepth, 0.7);
  assert.ok(listSettings().some(({ name }) => name === 'floatDepth'));
});

test('it finds a ledge, and holds on to a body', () => {
  const { world } = worldWithFloor();
  const hero = new Character(world);
  const crate = addBox(world, vec(2, 3, 2), vec(1.5, 0, 0));
  assert.equal(hero.findLedge(vec(1, 0, 0), 1, 1), null);
  const ledge = hero.findLedge(vec(1, 0, 0), 1, 2);
  assert.equal(ledge?.body, crate);
  near(ledge.position.y, 1.5 + SKIN, 1e-3);
  crate.move(vec(1.5, 0, DT));
  world.step(DT);
  hero.holdOn(crate);
  near(hero.getState().groundVelocity.z, 1, 1e-6);
});

test('a timed move covers its way unless it is stopped', () => {
  const { world } = worldWithFloor();
  const hero = new Character(world, { groundResponse: 0 });
  const dash = { vector: vec(6, 0, 0), duration: 0.5, tag: 3 };
  hero.startTimedMove(dash);
  run(world, 1);
  near(hero.getState().position.x, 6, 1e-3);
  hero.startTimedMove(dash);
  run(world, 0.2);
  near(hero.getTimedMoveTimeLeft(3), 0.3, 1e-9);
  hero.stopTimedMove(3);
  run(world, 1);
  near(hero.getState().position.x, 6 + (6 * 0.2) / 0.5, 1e-3);
});

test('it is launched up through a one-way body, and drops back', () => {
  const { world } = worldWithFloor();
  const hero = new Character(world, { position: vec(0, SKIN, 0) });
  addBox(world, vec(4, 0.2, 4), vec(0, 2.9, 0)).configure({ oneWay: true });
  hero.launch(vec(0, GRAVITY, 0));
  run(world, 1);
  near(hero.getState().position.y, GRAVITY / 2 + SKIN, 1e-3);
  assert.equal(hero.getWalkerState().jumpsUsed, 1);
  hero.setWalkerState({ jumpsUsed: 0, graceTime: 0.05 });
  assert.equal(hero.getWalkerState().jumpsUsed, 0);
  run(world, 2);
  near(hero.getState().position.y, 3 + SKIN, 1e-3);
  hero.dropThrough();
  run(world, 2);
  near(hero.getState().position.y, SKIN, 1e-3);
  hero.setVelocity(vec(0, 1, 0));
  hero.reportJump();
  world.step(DT);
  assert.ok(world.getEvents().some(({ type }) => type === 'jumped'));
  assert.throws(() => hero.teleportWithin(vec(9, -0.4, 0), 0.1), { code: 'AMBLE_ERROR_NO_ROOM' });
});

test('a saved game is matched by keys', () => {
  const world = new World();
  const spawn = (key: number) =>
    new Character(world, { key: BigInt(key), position: vec(5 * key, 0, 0) });
  const door = new Body(world, { shape: Shape.sphere(world, 1), key: 1n });
  const before = [spawn(1), spawn(2)];
  const saved = world.save();
  for (const each of before) each.destroy();
  const [again, stranger] = [spawn(2), spawn(3)];
  again.teleport(vec(50, 0, 0));
  assert.throws(() => world.restore(saved), { code: 'AMBLE_ERROR_STATE_MISMATCH' });
  assert.deepEqual(world.findDifferences(saved), [
    { key: 1n, missing: true, kind: 'character', object: null },
    { key: 3n, missing: false, kind: 'character', object: stranger },
  ]);
  world.restoreMatching(saved);
  assert.deepEqual([again.getState().position.x, stranger.getState().position.x], [10, 15]);
  assert.equal(world.findCharacter(2n), again);
  assert.equal(world.findCharacter(1n), null);
  assert.equal(world.findBody(1n), door);
  assert.throws(() => world.findBody(1 as never), TypeError);
});
