// The catapult and the football do what their labels say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DT, near, SKIN, vec } from '../../support/scene.js';
import { last, type Session } from './session.js';

const GRAVITY = 9.81;
const ANGLE = (35 * Math.PI) / 180;

export function testThrows(s: Session): void {
  test("the catapult throws at its seat's speed, to where a stone would land", async () => {
    await s.visit('Catapult');
    await s.teleport(vec(0, 0.2, 8));
    const path = await s.step(7 / DT);
    // It turns by that angle in 0.6 s from rest, and its last tick's rate is that of mid-tick.
    const rate = ((2 * ANGLE) / 0.6 ** 2) * (0.6 - DT / 2);
    // An upright capsule goes as the centre of its lower cap does, here given from the pivot.
    const [sine, cosine, radius] = [Math.sin(ANGLE), Math.cos(ANGLE), 0.3];
    const cap = { y: 6 * sine + (radius + SKIN) * cosine, z: 6 * cosine - (radius + SKIN) * sine };
    const [rise, onward] = [rate * cap.z, rate * cap.y];
    const top = 0.2 + cap.y - radius + rise ** 2 / (2 * GRAVITY);
    const flight = rise / GRAVITY + Math.sqrt((2 * top) / GRAVITY);
    near(Math.max(...path.map(({ y }) => y)), top, 0.005);
    const landing = path.find(({ tick, events }) => tick > 3.6 / DT && events.includes('landed'));
    near(landing?.z, 2 + cap.z - onward * flight, onward * DT);
    assert.equal(last(path).on, 'ground');
  });

  test('a hold beyond that speed keeps the player on the arm', async () => {
    await s.setField('ground hold (m/s)', '20');
    await s.visit('Catapult');
    await s.teleport(vec(0, 0.2, 8));
    await s.step(10);
    assert.ok((await s.step(7 / DT)).every(({ on }) => on === 'arm'));
    await s.pressButton('Back to defaults');
  });

  test('the arm does not come down on someone who walks at it while it is up', async () => {
    await s.visit('Catapult');
    await s.step(3.7 / DT);
    const path = [...(await s.hold('forward', 120)), ...(await s.step(70))];
    assert.ok(path.every(({ crushed }) => !crushed));
    near(last(path).y, SKIN, 0.002);
  });

  test('a run kicks the football ahead and into the goal, and it comes back', async () => {
    const ballZ = () =>
      s.page.evaluate(() => {
        const { playground } = window;
        playground.pose();
        const part = playground.park.parts.find(({ name }) => name === 'football');
        return (part?.object.position.z ?? NaN) - playground.simulation.station.center.z;
      });
    await s.visit('Football');
    await s.shows('readings', 'Goals0');
    const run = await s.hold(['run', 'forward'], 40);
    for (const { y } of run) near(y, SKIN, 0.001);
    // Off a far heavier foot, a ball leaves at between once and twice that foot's speed.
    const from = await ballZ();
    await s.step(3);
    near((from - (await ballZ())) / (3 * DT), 1.5 * 8, 0.5 * 8);
    await s.step(120);
    await s.shows('readings', 'Goals1');
    near(await ballZ(), 2, 0.01);
  });
}
