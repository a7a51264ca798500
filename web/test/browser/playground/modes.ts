// The pool, the ladders and the ledges do what their labels say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DT, near, SKIN, vec } from '../../support/scene.js';
import { last, type Session } from './session.js';

const POOL = { surface: 3, deck: 3.3 };
const AFLOAT = POOL.surface - 0.75 * 1.8;

export function testModes(s: Session): void {
  async function walkIn() {
    await s.visit('Pool');
    await s.hold('forward', 70);
    return last(await s.step(300));
  }

  test('in the pool the player floats, dives to the bottom, and rises again', async () => {
    const afloat = await walkIn();
    assert.equal(afloat.mode, 'swim');
    near(afloat.y, AFLOAT, 0.01);
    await s.shows('readings', 'swim');
    const under = last(await s.hold('crouch', 120));
    near(under.y, SKIN, 0.01);
    assert.equal(under.height, 1.8);
    near(last(await s.step(360)).y, AFLOAT, 0.01);
  });

  test('the pool is left by a jump, by the ladder and by the ramp, and not by swimming at its wall', async () => {
    const isOut = ({ on, y }: { on: unknown; y: number }) =>
      on === 'deck' && Math.abs(y - POOL.deck - SKIN) < 0.002;
    await walkIn();
    assert.equal(last(await s.hold('back', 90)).mode, 'swim');
    assert.ok(isOut(last(await s.hold(['back', 'jump'], 75))));

    await walkIn();
    const byLadder = await s.hold('forward', 180);
    assert.ok(byLadder.some(({ mode }) => mode === 'climb') && byLadder.some(isOut));

    await walkIn();
    await s.teleport(vec(3.5, AFLOAT, 0));
    const byRamp = await s.hold('forward', 170);
    assert.ok(byRamp.some(({ on }) => on === 'ramp') && byRamp.some(isOut));
  });

  test('the ladder is climbed at walking speed to the top, and a jump lets go of it', async () => {
    await s.visit('Climbing');
    const path = await s.hold('forward', 190);
    near(path[120]?.velocity.y, 4, 0.01);
    assert.equal(last(path).on, 'tower');
    near(last(path).y, 5 + SKIN, 0.002);

    await s.visit('Climbing');
    await s.hold('forward', 120);
    const [held, hanging] = [last(await s.step(1)), last(await s.step(30))];
    assert.equal(hanging.mode, 'climb');
    near(hanging.y, held.y, 0.001);
    assert.equal(last(await s.hold('jump', 120)).on, 'ground');
  });

  test('in the network view, a dive and a climb are predicted with no correction', async () => {
    const corrections = () =>
      s.page.evaluate(() => window.playground.simulation.connection?.corrections);
    await s.choose('Network view');
    await s.visit('Pool');
    await s.step(120);
    const before = await corrections();
    await s.hold('forward', 70);
    const path = [...(await s.hold('crouch', 120)), ...(await s.hold('forward', 210))];
    assert.deepEqual(new Set(path.map(({ mode }) => mode)), new Set(['walk', 'swim', 'climb']));
    assert.equal(await corrections(), before);
    await s.choose('Network view');
  });

  async function jumpAtLedge(x: number) {
    await s.visit('Climbing');
    await s.teleport(vec(x, 0, -1));
    return s.holding(['forward'], async () => {
      await s.step(20);
      return s.hold('jump', 1.6 / DT);
    });
  }

  test('a jump of 1.25 m and a mantle of 1.2 m reach 2.4 m, and not 2.6 m', async () => {
    for (const [x, height] of [
      [-5.5, 1.6],
      [-3, 2.4],
    ] as const) {
      const path = await jumpAtLedge(x);
      assert.ok(path.some(({ mode }) => mode === 'mantle'));
      near(path.find(({ on }) => on === `${height} m ledge`)?.y, height + SKIN, 0.002);
    }
    assert.equal(last(await jumpAtLedge(3)).on, 'ground');
  });

  test("a station's setting is shown, gives way to the player's own, and stays behind", async () => {
    const inForce = () =>
      s.page.evaluate(() => window.playground.simulation.player.getSettings().mantleHeight);
    await s.visit('Climbing');
    await s.shows('readings', 'Lent mantle height1.2 m');
    for (const [z, mantleHeight] of [
      [38, 0],
      [6, 1.2],
    ] as const) {
      await s.page.evaluate(
        (at) => window.playground.simulation.player.teleport(at),
        vec(-84, 0, z - 28),
      );
      await s.step(2);
      assert.equal(await inForce(), mantleHeight);
    }
    await s.setField('mantle height (m)', '1.5');
    assert.ok((await jumpAtLedge(3)).some(({ on }) => on === '2.6 m ledge'));
    await s.pressButton('Back to defaults');
    assert.doesNotMatch(await s.copied('C'), /mantle/);
  });
}
