// The station of shapes does what its label says.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { near, SKIN, vec } from '../../support/scene.js';
import { last, type Session } from './session.js';

const PADS = { capsule: -3.3, cylinder: -1.1, box: 1.1, dog: 3.3 };

export function testShapes(s: Session): void {
  async function become(name: keyof typeof PADS): Promise<void> {
    await s.visit('Shapes');
    await s.teleport(vec(PADS[name], 0, 3.5));
    await s.hold('forward', 20);
    await s.step(30);
  }

  test('each pad gives its shape, which the link keeps', async () => {
    const expected = [
      ['dog', 'capsule', 0.6, '&length=1.2'],
      ['box', 'box', 1.8, '&shape=box'],
      ['cylinder', 'cylinder', 1.8, '&shape=cylinder'],
      ['capsule', 'capsule', 1.8, ''],
    ] as const;
    for (const [pad, shape, height, query] of expected) {
      await become(pad);
      const now = await s.page.evaluate(() => ({
        ...window.playground.simulation.player.getState(),
        link: window.playground.link,
      }));
      assert.deepEqual([now.shape, now.height], [shape, height]);
      assert.ok(now.link.endsWith(`station=shapes${query}`), now.link);
    }
  });

  test('with its axis 0.25 m past an edge, a flat base stays level and a capsule falls', async () => {
    for (const [pad, y] of [
      ['cylinder', 1],
      ['box', 1],
      ['capsule', 0],
    ] as const) {
      await become(pad);
      await s.teleport(vec(-4.5 + 0.25, 1 + SKIN, -5.5));
      near(last(await s.step(120)).y, y + SKIN, 0.002);
    }
  });

  test('a crouch stops at the bar; the dog passes, and backs out without turning round', async () => {
    await become('cylinder');
    await s.teleport(vec(6, 0, -1));
    near(last(await s.hold(['crouch', 'forward'], 90)).z, -3 + 0.3 + SKIN, 0.002);

    await become('dog');
    await s.teleport(vec(6, 0, -1));
    assert.ok(last(await s.hold('forward', 70)).z < -5);
    const inside = (await s.hold('back', 60)).filter(({ z }) => z < -3.6);
    assert.ok(inside.length > 20 && inside.every(({ facing }) => facing.z < -0.9));
    near(last(await s.hold('back', 30)).facing.z, 1, 0.001);
    await become('capsule');
  });
}
