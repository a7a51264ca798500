import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Body, Character, Shape, World } from 'amble';
import { DT, vec, worldWithFloor } from './support/scene.js';

test('bad input names its cause and changes nothing', () => {
  const { world } = worldWithFloor();
  const hero = new Character(world);
  const [hash, settings] = [world.hash(), hero.getSettings()];
  const refusals: [() => unknown, object | RegExp][] = [
    [() => hero.teleport(vec(NaN, 0, 0)), { name: 'AmbleError', code: 'AMBLE_ERROR_NOT_FINITE' }],
    [() => hero.configure({ mass: 5, stepHeight: -1 }), /stepHeight/],
    [() => hero.configure({ height: 0.1 }), { code: 'AMBLE_ERROR_HEIGHT_TOO_SMALL' }],
    [() => hero.configure({ maxJumps: 1.5 }), /maxJumps must be a whole number/],
    [() => hero.configure({ stepheight: 1 } as never), /no option named "stepheight"/],
    [() => hero.configure({ onCollide: 7 } as never), /onCollide must be a function/],
    [() => hero.teleport([1, 2, 3] as never), /position\.x must be a number/],
    [() => hero.addForce(vec(1, 0, 0), 'shove' as never), /mode must be one of force, /],
    [() => world.step(undefined as never), /dt must be a number/],
    [() => world.restore(Uint8Array.of(1, 2, 3)), { code: 'AMBLE_ERROR_CORRUPT_DATA' }],
    [() => Shape.box(world, vec(1, -1, 1)), { code: 'AMBLE_ERROR_NEGATIVE_SIZE' }],
    [() => Shape.mesh(world, { vertices: [0, 0, 0, 1] }), /vertices must hold a multiple of 3/],
    [
      () => Shape.mesh(world, { vertices: [0, 0, 0], indices: [0, 0, 1] }),
      { code: 'AMBLE_ERROR_INDEX_OUT_OF_RANGE' },
    ],
    [() => Shape.heightField(world, { columns: 3, rows: 3, heights: [0] }), /heights must hold 9/],
    [
      () => new Body(world, { shape: Shape.sphere(new World(), 1) }),
      /shape belongs to another world/,
    ],
    [() => new Body(world, { shape: hero as never }), /shape is of the wrong kind/],
  ];
  for (const [call, error] of refusals) assert.throws(call, error);
  assert.equal(world.hash(), hash);
  assert.deepEqual(hero.getSettings(), settings);
});

test('what was destroyed is refused, even once its place is taken', () => {
  const world = new World();
  const gone = new Character(world);
  gone.destroy();
  const hero = new Character(world);
  const stale = { code: 'AMBLE_ERROR_STALE_HANDLE' };
  assert.throws(() => gone.getState(), stale);
  assert.throws(() => gone.destroy(), stale);
  world.destroy();
  assert.throws(() => hero.getState(), stale);
  assert.throws(() => world.destroy(), stale);
});

test('an exception in a hook comes out of the step, which has finished', () => {
  const { world } = worldWithFloor();
  const failing = new Character(world, { beforeUpdate: () => world.step(DT) });
  let height = 0;
  new Character(world, {
    position: vec(5, 9, 0),
    afterUpdate: ({ character }) => (height = character.getState().position.y),
  });
  assert.throws(() => world.step(DT), { code: 'AMBLE_ERROR_BUSY' });
  assert.ok(height > 8.9 && height < 9);
  failing.destroy();
  world.step(DT);
});
