// What is drawn agrees with what is simulated.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { near, SKIN, vec } from '../../support/scene.js';
import { last, type Session } from './session.js';

export function testPicture(s: Session): void {
  test('on stairs the overlays are on the steps, and the legend has their colours', async () => {
    await s.visit('Stairs');
    await s.hands.press((await s.row('capsule')).locator('input'));
    await s.setSheet('settings', false);
    await s.hold('forward', 85);
    const ticks = await s.holding(['forward'], () =>
      s.page.evaluate(() =>
        Array.from({ length: 20 }, () => {
          const { playground } = window;
          playground.step();
          playground.pose();
          const { lines, avatar } = playground.playerView;
          const starts = lines.geometry.getAttribute('instanceStart');
          const tints = lines.geometry.getAttribute('instanceColorStart');
          const drawn = Array.from({ length: lines.geometry.instanceCount }, (_, i) => {
            const { x, y, z } = lines.localToWorld(
              avatar.position.clone().fromBufferAttribute(starts, i),
            );
            return {
              x,
              y,
              z,
              color: avatar.skin.color.clone().fromBufferAttribute(tints, i).getStyle(),
            };
          });
          return { drawn, foot: playground.simulation.player.getState().position.y };
        }),
      ),
    );
    await s.shows('events', 'stepped · stairs · 0.18 m');
    const swatches = async (text: string) => {
      const legend = s.page.locator('#legend li', { hasText: text }).locator('i');
      return (await legend.evaluateAll((all) => all.map(({ style }) => style.background))).map(
        (color) => color.replaceAll(' ', ''),
      );
    };
    const [[contact], [normal], [stable], all] = await Promise.all([
      swatches('contacts'),
      swatches('ground normal'),
      swatches('capsule'),
      swatches(''),
    ]);
    for (const { drawn, foot } of ticks) {
      assert.ok(drawn.every(({ color }) => all.includes(color)));
      const capsule = drawn.filter(({ color }) => color === stable);
      near(Math.min(...capsule.map(({ y }) => y)), foot, 1e-4);
      const touches = drawn.filter(({ color }) => color === contact || color === normal);
      assert.ok(touches.length >= 2 && foot > 0.18);
      // The flight has ten steps of 0.18 by 0.28 m, and its foot is at z = 0.8.
      for (const { y, z } of touches) near(y, 0.18 * Math.ceil((0.8 - z + 1e-4) / 0.28), 1e-3);
    }
    await s.hands.press((await s.row('capsule')).locator('input'));
    await s.setSheet('settings', false);
  });

  test('paused, the picture is of the tick whose events are listed', async () => {
    await s.visit('Fast train');
    const flight = await s.hold('jump', 55);
    while (!last(flight).events.includes('landed') && flight.length < 70)
      flight.push(...(await s.step(1)));
    await s.shows('events', 'landed');
    const { avatar, carriage } = await s.page.evaluate(() => {
      const { playerView, park } = window.playground;
      const body = park.parts.find(({ name }) => name === 'carriage');
      return { avatar: playerView.avatar.position.toArray(), carriage: body?.object.position.z };
    });
    near(avatar[1], 0.6 + SKIN, 0.001);
    near(avatar[2], last(flight).z, 0.001);
    near(carriage, (-80 * last(flight).tick) / 60, 0.001);
  });

  test('between ticks, the overlays and the camera keep their places in a fast room', async () => {
    await s.visit('Fast train');
    await s.hold(['run', 'back'], 100);
    await s.step(30);
    const frames = await s.page.evaluate(() => {
      const { playground } = window;
      const { playerView, camera, park } = playground;
      const carriage = park.parts.find(({ name }) => name === 'carriage')?.object.position;
      playground.paused = false;
      const places = [0.004, 0.007, 0.011, 0.002].map((seconds) => {
        playground.frame(seconds);
        return [playerView.avatar, playerView.lines, camera].map(
          (object) => object.getWorldPosition(camera.position.clone()).z - (carriage?.z ?? NaN),
        );
      });
      playground.paused = true;
      return places;
    });
    // The player has its back to the rear wall, at 15 m, and the camera is a ball of 0.2 m.
    for (const [avatar, lines, camera] of frames) {
      near(avatar, 15 - 0.3 - SKIN, 0.002);
      near(lines, 15 - 0.3 - SKIN, 0.002);
      near(camera, 15 - 0.2, 0.002);
    }
  });

  test('a wall keeps the camera on the near side', async () => {
    await s.visit('Crates');
    await s.teleport(vec(-2, 0, -7));
    await s.page.evaluate(() => window.playground.camera.turn(0, -0.3));
    near(last(await s.step(60)).eye[2], -6.025 - 0.2, 0.01);
  });

  test('the camera stays out of a mover that crushes the player, whichever way it looks', async () => {
    await s.visit('Crusher');
    // The boxes of the press and the ram, from their origins.
    const movers = [
      { name: 'press', stand: vec(-4, 0, -1), low: [-1.9, 0, -1.9], high: [1.9, 0.7, 1.9] },
      { name: 'ram', stand: vec(2.4, 0, -1), low: [-0.3, 0.02, -1.9], high: [0.3, 2.42, 1.9] },
    ];
    const views = await s.page.evaluate((all) => {
      const { playground } = window;
      const orbits = [0, 1, 2, 4, 5, 6].flatMap((eighth) =>
        [-0.3, 0.24, 1.2].map((pitch, i) => ({
          yaw: (eighth * Math.PI) / 4,
          pitch,
          distance: i ? 6 / i ** 2 : 3,
        })),
      );
      return all.flatMap(({ name, stand, low, high }) =>
        orbits.map((orbit) => {
          playground.restart();
          const { camera, simulation, park } = playground;
          const script = park.parts.find((part) => part.name === name)?.script;
          simulation.player.teleport(simulation.station.center.clone().add(stand));
          camera.reset(orbit);
          let [crushed, clearance] = [false, Infinity];
          for (let tick = 1; tick <= 270 && script; tick++) {
            playground.step();
            crushed ||= simulation.player.getState().crushed;
            const eye = camera.position
              .clone()
              .sub(script(tick / 60).position)
              .toArray();
            const outside = eye.map((at, i) =>
              Math.max(0, (low[i] ?? 0) - at, at - (high[i] ?? 0)),
            );
            clearance = Math.min(clearance, Math.hypot(...outside));
          }
          return { name, orbit, crushed, clearance };
        }),
      );
    }, movers);
    // The near plane is 0.1 m ahead of the camera.
    assert.deepEqual(
      views.filter(({ crushed, clearance }) => !crushed || clearance < 0.1),
      [],
    );
  });
}
