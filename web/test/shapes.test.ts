import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Character, listSettings, quatFromAxisAngle, World } from 'amble';
import { addBox, DT, near, run, SKIN, vec, worldWithFloor } from './support/scene.js';

test('a box that is turned 45° leads with its edge, in casts and overlaps', () => {
  const world = new World();
  const slabs = Array.from({ length: 20 }, () => addBox(world, vec(1, 9, 9), vec(5.5, 0, 0)));
  const rotation = quatFromAxisAngle(vec(0, 1, 0), 45);
  const at = (x: number) => ({ pose: { position: vec(x, 0, 0), rotation }, size: vec(2, 1, 2) });
  near(world.castBox(at(0), vec(9, 0, 0))?.distance, 5 - Math.SQRT2, 1e-3);
  assert.equal(world.castBox(at(0), vec(9, 0, 0), { filter: () => false }), null);
  near(world.findBoxPenetration(at(3.8))?.distance, 3.8 + Math.SQRT2 - 5, 1e-3);
  assert.equal(world.findBoxPenetration(at(3.5)), null);
  assert.deepEqual(new Set(world.findBoxOverlaps(at(3.8)).map(({ body }) => body)), new Set(slabs));
  assert.throws(() => world.findBoxOverlaps({ ...at(0), size: vec(1, -1, 1) }), {
    code: 'AMBLE_ERROR_NEGATIVE_SIZE',
  });
});

test('each shape stops as far from a wall as it reaches', () => {
  const reaches = [
    [{ shape: 'cylinder' }, 0.3],
    [{ shape: 'box', faceMode: 'neither', facing: vec(1, 0, 1) }, 0.3 * Math.SQRT2],
    [{ length: 1.4, facing: vec(1, 0, 0) }, 0.7],
  ] as const;
  for (const [options, reach] of reaches) {
    const { world } = worldWithFloor();
    addBox(world, vec(1, 4, 10), vec(2.5, 2, 0));
    const hero = new Character(world, options);
    hero.setCommand({ move: vec(4, 0, 0) });
    run(world, 1);
    near(hero.getState().position.x, 2 - reach - SKIN, 0.001);
    assert.equal(hero.getOutlook(DT).shape, 'shape' in options ? options.shape : 'capsule');
  }
});

test('a resize in the air keeps its anchor in place', () => {
  for (const [resizeAnchor, rise] of [
    ['foot', 0],
    ['center', 0.4],
    ['head', 0.8],
  ] as const) {
    const hero = new Character(new World(), { resizeAnchor });
    hero.resize(0.3, 1);
    near(hero.getState().position.y, rise, 1e-9);
  }
});

test('a character keeps to its plane, and a guard keeps it on a ledge', () => {
  const world = new World();
  addBox(world, vec(4, 1, 4), vec(0, -0.5, 0));
  const hero = new Character(world, { planeNormal: vec(0, 0, 1), guardLedges: true });
  assert.deepEqual(hero.getSettings().planeNormal, vec(0, 0, 1));
  hero.setCommand({ move: vec(3, 0, 3) });
  run(world, 2);
  const { position, ground } = hero.getState();
  assert.equal(ground, 'stable');
  near(position.x, 2, 0.3);
  near(position.z, 0, 1e-9);
});

test('a setting whose values are words lists them, and takes each', () => {
  const hero = new Character(new World());
  const worded = listSettings().filter(({ words }) => words);
  assert.deepEqual(
    worded.map(({ name, words }) => `${name}: ${String(words)}`),
    [
      'faceMode: motion,look,neither',
      'shape: capsule,cylinder,box',
      'resizeAnchor: foot,center,head',
    ],
  );
  for (const { name, words = [] } of worded) {
    for (const word of words) {
      hero.configure({ [name]: word });
      assert.equal(hero.getSettings()[name], word);
    }
  }
});
