// Each station does what its label says.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DT, near, SKIN, vec } from '../../support/scene.js';
import { last, type Session } from './session.js';

const JUMP = { height: 1.25, ticks: (2 * Math.sqrt((2 * 1.25) / 9.81)) / DT };
const PLANET = { height: 13, radius: 6 };
const TRAIN = { speed: 80, floor: 0.6, length: 30, width: 4.6 };

function testLifts(s: Session): void {
  test('the lift carries the player to the top of the tower', async () => {
    await s.visit('Lifts');
    // It rests at the bottom from 7.4 s to 8.6 s, and is at the top from 11.4 s.
    await s.hold('forward', 50);
    await s.step(400);
    await s.hold('forward', 40);
    const ride = await s.step(220);
    assert.ok(ride.every(({ on, ground }) => on === 'lift' && ground === 'stable'));
    near(last(ride).y, 4 + SKIN, 0.002);
    assert.equal(last(await s.hold('forward', 45)).on, 'tower');
  });

  test('a jump on the shuttle, while it runs, lands where it left', async () => {
    await s.visit('Lifts');
    await s.teleport(vec(-0.95, 4.01, -4));
    // It is up to speed from 1.55 s to 5.45 s, and covers 4.9 m as if in 4.4 s.
    await s.step(110);
    for (let jump = 0; jump < 3; jump++) {
      const before = last(await s.step(1));
      const flight = await s.hold('jump', 65);
      assert.ok(flight.some(({ ground }) => ground === 'air'));
      assert.equal(last(flight).on, 'shuttle');
      near(last(flight).x - before.x, (4.9 / 4.4) * 65 * DT, 0.01);
    }
  });

  test('no lift comes down on, or traps, someone who waits in its way', async () => {
    // Each is put down when its lift is at the far end of its run.
    const waits = [
      { place: vec(-4, 0, -0.95), after: 240 },
      { place: vec(7, 0, 4), after: 0 },
      { place: vec(7, 3, -1), after: 360 },
      { place: vec(7, 1, 1.7), after: 360 },
    ];
    for (const { place, after } of waits) {
      await s.visit('Lifts');
      await s.step(after);
      await s.teleport(place);
      const path = await s.step(720);
      assert.ok(!path.some(({ crushed }) => crushed), JSON.stringify(place));
      assert.equal(last(path).ground, 'stable');
    }
  });
}

function testGravity(s: Session): void {
  test('a walk goes round the planet, and the camera follows its up', async () => {
    await s.visit('Small planet');
    const path = await s.hold('forward', 700);
    assert.ok(path.every(({ ground }) => ground === 'stable'));
    near(Math.min(...path.map(({ y }) => y)), 13 - 6 - SKIN, 0.01);
    near(Math.min(...path.map(({ eyeUp }) => eyeUp)), -1, 0.001);
    near(Math.max(...path.slice(400).map(({ y }) => y)), 13 + 6 + SKIN, 0.01);
  });

  test('a running jump on the planet is like one on flat ground', async () => {
    await s.visit('Small planet');
    const path = await s.holding(['run', 'forward'], async () => {
      await s.step(60);
      return s.hold('jump', 100);
    });
    const altitudes = path.map(
      ({ x, y, z }) => Math.hypot(x, y - PLANET.height, z) - PLANET.radius,
    );
    near(Math.max(...altitudes), JUMP.height, 0.02);
    near(path.filter(({ ground }) => ground === 'air').length, JUMP.ticks, 1);
    assert.equal(last(path).on, 'planet');
  });

  test('the pad turns gravity over', async () => {
    await s.visit('Gravity flip');
    await s.hold('right', 37);
    await s.hold('forward', 95);
    const { on, up } = last(await s.step(150));
    assert.equal(on, 'ceiling');
    near(up.y, -1, 1e-6);
  });
}

function testTrain(s: Session): void {
  const along = ({ z, tick }: { z: number; tick: number }): number => z + TRAIN.speed * tick * DT;

  test('the train plays as a room at rest, and keeps the player and the camera in', async () => {
    await s.visit('Fast train');
    const rest = await s.step(30);
    for (const moment of rest) near(along(moment), 4.5, 0.001);
    near(last(rest).velocity.z, -TRAIN.speed, 0.001);

    const flight = await s.hold('jump', 70);
    near(Math.max(...flight.map(({ y }) => y)), TRAIN.floor + JUMP.height + SKIN, 0.01);
    near(along(last(flight)), 4.5, 0.001);

    const reach = TRAIN.length / 2 - 0.3 - SKIN;
    const ahead = await s.hold(['run', 'forward'], 200);
    near(along(last(ahead)), -reach, 0.002);
    near(last(ahead).y, TRAIN.floor + 4 * 0.18 + SKIN, 0.002);
    const astern = await s.hold(['run', 'back'], 260);
    near(along(last(astern)), reach, 0.002);
    for (const { eye, tick } of [...ahead, ...astern]) {
      assert.ok(Math.abs(along({ z: eye[2], tick })) < TRAIN.length / 2);
      assert.ok(Math.abs(eye[0]) < TRAIN.width / 2);
    }
  });

  test("on the train, the server's character is drawn beside the client's in every mode", async () => {
    await s.choose('Network view');
    for (const mode of ['follow client', 'follow server', 'predict']) {
      await s.setField('mode', mode);
      await s.visit('Fast train');
      await s.step(120);
      await s.hold('forward', 30);
      const end = last(await s.step(90));
      assert.equal(end.on, 'carriage');
      near(along(end), 4.5 - 4 * 30 * DT, 0.15);
      const gap = await s.page.evaluate(() => {
        window.playground.pose();
        const { avatar, ghost } = window.playground.playerView;
        return ghost.getWorldPosition(avatar.position.clone()).distanceTo(avatar.position);
      });
      near(gap, 0, 0.01);
    }
    await s.choose('Network view');
  });
}

export function testStations(s: Session): void {
  test('every station is in the menu, and starts on firm ground', async () => {
    const titles = await s.page.evaluate(() =>
      window.playground.park.stations.map((each) => each.title),
    );
    assert.ok(titles.length >= 21);
    for (const title of titles) {
      await s.choose(title);
      assert.equal(last(await s.step(5)).ground, 'stable', title);
      await s.shows('title', title);
      if (!title.startsWith('Crowd')) continue;
      await s.step(60);
      await s.shows('readings', '2,001');
      await s.shows('readings', 'µs');
    }
  });

  test('a walk climbs the stairs, under a smooth camera', async () => {
    await s.visit('Stairs');
    const path = await s.hold('forward', 150);
    near(last(path).y, 1.8 + SKIN, 0.002);
    assert.ok(path.every(({ ground }) => ground === 'stable'));
    // A ramp as steep as these stairs lifts 4.3 cm a tick; a step at once would be 18 cm.
    path.slice(1).forEach(({ eye }, i) => near(eye[1], path[i]?.eye[1] ?? NaN, 0.06));
  });

  test('a walk pushes a crate to the wall', async () => {
    await s.visit('Crates');
    near(last(await s.hold('forward', 300)).z, -6 + 0.025 + 1 + 0.3 + SKIN, 0.05);
  });

  test('the heavy ball knocks the player back', async () => {
    await s.visit('Ball cannon');
    await s.hold('right', 37);
    // The overlay keeps only the latest few events, so it is read as soon as the ball has struck.
    const path = await s.step(3);
    const struck = () => path.some(({ events }) => events.includes('knocked_back'));
    while (!struck() && path.length < 90) path.push(...(await s.step(3)));
    assert.ok(struck());
    await s.shows('events', 'knocked back · 200 kg ball');
    assert.ok(Math.max(...path.map(({ velocity }) => velocity.z)) > (14 * 200) / 270);
  });

  testLifts(s);
  testGravity(s);
  testTrain(s);

  test('the network view has the server trail the client, and counts corrections', async () => {
    const read = () =>
      s.page.evaluate(() => {
        const { connection, player } = window.playground.simulation;
        if (!connection) throw new Error('not connected');
        const { pose, mode } = connection.viewAt(1);
        const lead = pose.position.x - player.getState().position.x;
        return { lead, mode, corrections: connection.corrections };
      });
    await s.choose('Network view');
    await s.visit('Stairs');
    await s.step(120);
    await s.hold('right', 90);
    // At 4 m/s, for at least half of the round trip of 150 ms.
    assert.ok((await read()).lead > 0.3);
    for (const mode of ['follow client', 'follow server', 'predict']) {
      await s.setField('mode', mode);
      await s.hold('left', 30);
      await s.step(60);
      assert.equal((await read()).mode, mode.replace(' ', '_'));
      near((await read()).lead, 0, 0.01);
    }
    const before = (await read()).corrections;
    await s.page.evaluate(() =>
      window.playground.simulation.player.addForce({ x: 6, y: 0, z: 0 }, 'velocity_change'),
    );
    await s.step(90);
    const { corrections } = await read();
    assert.ok(corrections > before);
    await s.setSheet('settings', false);
    await s.shows('readings', `Corrections${corrections}`);
    await s.choose('Network view');
  });
}
