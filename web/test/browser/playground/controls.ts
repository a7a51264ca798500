import assert from 'node:assert/strict';
import { test } from 'node:test';
import { near, SKIN } from '../../support/scene.js';
import { Fingers } from './hands.js';
import { last, type Session } from './session.js';

export function testControls(s: Session): void {
  const orbit = () => s.page.evaluate(() => window.playground.camera.orbit);
  const middle = { x: s.device.width / 2, y: s.device.height / 2 };

  test('walking goes together with running, crouching and jumping, and stops', async () => {
    await s.visit('Stairs');
    near(last(await s.hold('right', 40)).velocity.x, 4, 0.01);
    near(last(await s.hold(['run', 'left'], 40)).velocity.x, -8, 0.01);
    const crouched = last(await s.hold(['back', 'crouch'], 40));
    near(crouched.velocity.z, 2, 0.01);
    near(crouched.height, 0.6 * 1.8, 1e-9);

    const leap = await s.hold(['right', 'jump'], 40);
    near(Math.max(...leap.map(({ y }) => y)), 1.25 + SKIN, 0.01);
    assert.ok(last(leap).velocity.x > 3);
    const { velocity, height } = last(await s.step(90));
    near(Math.hypot(velocity.x, velocity.z), 0, 0.001);
    assert.equal(height, 1.8);
  });

  test('a drag turns the camera, and the wheel or a pinch zooms it', async () => {
    await s.visit('Ice');
    await s.hands.drag(middle, { ...middle, x: middle.x + 100 });
    near((await orbit()).yaw, -0.4, 0.01);

    const { hands } = s;
    if (hands instanceof Fingers) {
      await hands.touch('thumb', { ...middle, x: 100 });
      await hands.drag({ ...middle, x: 200 }, { ...middle, x: 300 });
      await hands.lift('thumb');
    } else {
      await s.page.mouse.wheel(0, -100);
    }
    await s.page.waitForFunction(() => window.playground.camera.orbit.distance < 9);
    near((await orbit()).distance, s.device.touch ? 9 / 2 : 9 / 1.1, 0.05);
    near((await orbit()).yaw, -0.4, 0.01);
  });

  test('a gamepad walks and jumps', async () => {
    await s.visit('Stairs');
    await s.page.evaluate(
      'navigator.getGamepads = () => [{ connected: true, axes: [1, 0, 0, 0], buttons: [{ pressed: true }] }]',
    );
    const path = await s.step(90);
    await s.page.evaluate('navigator.getGamepads = () => []');
    near(Math.max(...path.map(({ y }) => y)), 1.25 + SKIN, 0.01);
    near(last(path).velocity.x, 4, 0.01);
  });

  test('unpaused it runs by itself, until one tick is asked for', async () => {
    const clock = () => s.page.evaluate(() => window.playground.simulation.ticks);
    await s.visit('Stairs');
    await s.hold('forward', 70);
    await s.choose('Pause');
    await s.holding(['forward'], () =>
      s.page.waitForFunction(() => window.playground.simulation.player.getState().position.y > 0.5),
    );
    await s.choose('Run one tick');
    const before = await clock();
    await s.choose('Run one tick');
    assert.equal(await clock(), before + 1);
  });
}
