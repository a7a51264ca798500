import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DT, near, SKIN, vec } from '../../support/scene.js';
import { last, QUERY, type Session } from './session.js';

export function testSettings(s: Session): void {
  const inForce = () =>
    s.page.evaluate(() => {
      const { radius, height, mass, maxJumps, faceMode, solid } =
        window.playground.simulation.player.getSettings();
      return { radius, height, mass, maxJumps, faceMode, solid };
    });
  const hasMessage = () => s.page.locator('#message').isVisible();

  /** Over the last half second of two, in m/s. */
  async function walkingSpeed(): Promise<number> {
    const path = await s.hold('right', 120);
    return (last(path).x - (path.at(-31)?.x ?? NaN)) / (30 * DT);
  }

  test('a number is taken as it was typed, beyond its slider and with a decimal comma', async () => {
    await s.visit('Stairs');
    const typed = [
      ['height (m)', '2.1', 'height', 2.1],
      ['radius (m)', '0.4', 'radius', 0.4],
      ['radius (m)', '0.9', 'radius', 0.9],
      ['mass (kg)', '500', 'mass', 500],
      ['mass (kg)', ' 1,5 ', 'mass', 1.5],
      ['radius (m)', '0,125', 'radius', 0.125],
    ] as const;
    for (const [label, text, name, value] of typed) {
      assert.equal(await s.setField(label, text), String(value));
      assert.equal((await inForce())[name], value);
      assert.ok(!(await hasMessage()));
    }
    await s.pressButton('Back to defaults');
  });

  test('a refusal names its cause and keeps the old value, and the next success clears it', async () => {
    const before = await inForce();
    const refused = [
      ['height (m)', '0.2', '1.8', 'less than two radii'],
      ['radius (m)', '-1', '0.3', '-1 is not between 0.001 and'],
      ['mass (kg)', '80 lb', '70', '"80 lb" is not a number'],
      ['mass (kg)', '1,500', '70', 'could mean 1500 or 1.500'],
      ['max jumps', '1.5', '1', 'not a whole number'],
      ['run (m/s)', '21', '8', 'not between 0 and 20 m/s'],
    ] as const;
    for (const [label, text, kept, cause] of refused) {
      assert.equal(await s.setField(label, text), kept);
      await s.shows('message', cause);
      assert.deepEqual(await inForce(), before);
    }
    await s.setField('height (m)', '1.7');
    assert.ok(!(await hasMessage()));
    await s.pressButton('Back to defaults');
  });

  test('a slider sets round numbers, and leaves the keys free', async () => {
    await s.visit('Stairs');
    // It runs from 0.01 to 1.5 m.
    await s.hands.press((await s.row('radius (m)')).locator('input[type=range]'));
    const { radius } = await inForce();
    near(radius, 0.755, 0.03);
    assert.equal(radius, Number(radius.toFixed(2)));
    near(await walkingSpeed(), 4, 0.01);
    await s.pressButton('Back to defaults');
  });

  test('in the network view and after it, neither a change nor a refusal alters the speed', async () => {
    await s.visit('Stairs');
    for (const [text, kept] of [
      ['0.4', '0.4'],
      ['1', '0.4'],
    ] as const) {
      await s.choose('Network view');
      await s.step(60);
      assert.equal(await s.setField('radius (m)', text), kept);
      await s.page.evaluate(() => window.playground.camera.turn(-0.2, 0));
      near(await walkingSpeed(), 4, 0.15);
      await s.choose('Network view');
      await s.visit('Stairs');
      near(await walkingSpeed(), 4, 0.01);
    }
    await s.pressButton('Back to defaults');
  });

  test('settings and gaits act at once, are copied out, and go back to their defaults', async () => {
    await s.visit('Stairs');
    await s.setField('step height (m)', '0.1');
    await s.setField('walk (m/s)', '5');
    await s.setField('run (m/s)', '11');
    await s.setField('crouch (of height)', '0.5');
    const path = await s.hold('forward', 150);
    near(last(path).y, SKIN, 0.002);
    near(path[45]?.velocity.z, -5, 0.01);

    const code = await s.copied('C');
    assert.match(code, /sizeof def\);\ndef\.step_height = 0\.1; \/\* m \*\/\n\n/);
    assert.match(code, /walk_speed = 5;.*run_speed = 11;.*crouch_height = 0\.9;/s);
    const { characters } = JSON.parse(await s.copied('scene JSON')) as { characters: unknown };
    const input = [
      { at: 0, move: [5, 0, 0] },
      { at: 1, jump: true },
      { at: 3, move: [11, 0, 0] },
      { at: 4, move: [2.5, 0, 0], height: 0.9 },
    ];
    assert.deepEqual(characters, [{ name: 'hero', position: [0, 0, 0], step_height: 0.1, input }]);

    await s.pressButton('Back to defaults');
    near(last(await s.hold('forward', 70)).y, 1.8 + SKIN, 0.002);
    assert.match(await s.copied('C'), /walk_speed = 4;.*run_speed = 8;.*crouch_height = 1\.08;/s);
  });

  test('a preset acts at once, keeps the size, and is named until a value leaves it', async () => {
    await s.visit('Stairs');
    await s.setField('radius (m)', '0.4');
    for (const [preset, height] of [
      ['platformer', 2],
      ['shooter', 1],
      ['physical', 0.5],
    ] as const) {
      assert.equal(await s.setField('preset', preset), preset);
      await s.setSheet('settings', false);
      near(Math.max(...(await s.hold('jump', 60)).map(({ y }) => y)), height + SKIN, 0.002);
    }
    assert.equal((await inForce()).radius, 0.4);
    await s.setField('jump height (m)', '0.6');
    assert.equal(await (await s.row('preset')).locator('select').inputValue(), 'your own');

    await s.setField('preset', 'shooter');
    await s.setField('shape', 'box');
    assert.match(
      await s.copied('C'),
      /AMBLE_FACE_LOOK;.*AMBLE_CHARACTER_BOX;.*AMBLE_ANCHOR_HEAD;/s,
    );
    await s.pressButton('Back to defaults');
    assert.equal(await (await s.row('preset')).locator('select').inputValue(), 'default');
  });

  test('the defaults come back even where they do not fit', async () => {
    await s.visit('Ledges and doors');
    await s.setField('height (m)', '1');
    await s.teleport(vec(-1.5, 0, -3));
    await s.pressButton('Back to defaults');
    const { height, z } = last(await s.step(1));
    assert.deepEqual([height, z], [1.8, 7]);
  });

  test('the address keeps the station and the tuning through a reload', async () => {
    await s.visit('Ice');
    await s.setField('height (m)', '2.5');
    await s.setField('radius (m)', '1.1');
    await s.setField('face mode', 'look');
    await s.hands.press((await s.row('solid')).locator('input'));
    await s.setField('walk (m/s)', '2.25');
    const [before, link] = [await inForce(), await s.copied('a link')];
    assert.match(link, /&station=ice&radius=1.1&height=2.5&face_mode=look&solid=false&walk=2.25$/);
    await s.page.waitForFunction((href) => location.href === href, link);

    await s.load(link);
    await s.shows('title', 'Ice');
    assert.deepEqual(await inForce(), before);
    near(await walkingSpeed(), 2.25, 0.01);
    assert.ok(!(await hasMessage()));
  });

  test('a link loses only the values that are wrong, and says which', async () => {
    await s.load(
      `${QUERY}&station=moon&radius=5&mass=80&walk=fast&face_mode=up&solid=2&manual=true`,
    );
    const message = await s.page.locator('#message').innerText();
    assert.match(message, /radius \(.*two radii.*face_mode \(.*solid \(.*walk \(.*"moon"/);
    const kept = {
      radius: 0.3,
      height: 1.8,
      mass: 80,
      maxJumps: 1,
      faceMode: 'motion',
      solid: true,
    };
    assert.deepEqual(await inForce(), kept);
    await s.visit('Stairs');
    near(await walkingSpeed(), 4, 0.01);
    await s.pressButton('Back to defaults');
    await s.page.waitForFunction(() => !location.search.includes('mass'));
  });
}
