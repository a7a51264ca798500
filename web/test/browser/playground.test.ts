// The game is paused and stepped by ticks while real keys are held, so the speed of the machine
// changes no result.
import assert from 'node:assert/strict';
import { after, afterEach, test } from 'node:test';
import { openSite } from '../support/browser.js';
import { near, SKIN } from '../support/scene.js';

const { page, problems, close } = await openSite('paused&quality=low', 640, 480);
after(close);
afterEach(() => assert.deepEqual(problems.splice(0), []));

/** Runs ticks, and gives the player after each, placed from the middle of its station. */
function step(ticks: number) {
  return page.evaluate((count) => {
    const { playground } = window;
    return Array.from({ length: count }, () => {
      playground.step();
      const { player, station, stage } = playground.simulation;
      const { position, ...state } = player.getState();
      return {
        ...state,
        x: position.x - station.center.x,
        y: position.y,
        z: position.z - station.center.z,
        on: player.getGround().body?.userData,
        events: stage.world.getEvents(player).map(({ type }) => type),
        eye: playground.camera.position.clone().sub(station.center).toArray(),
        eyeUp: playground.camera.up.y,
      };
    });
  }, ticks);
}

async function hold(key: string, ticks: number) {
  await page.keyboard.down(key);
  const path = await step(ticks);
  await page.keyboard.up(key);
  return path;
}

/** Starts at a station, with the camera turned to look along -Z. */
async function visit(key: string) {
  await page.keyboard.press(key);
  await page.evaluate(() => {
    const { camera, simulation } = window.playground;
    camera.turn(simulation.station.view.yaw, 0);
  });
}

function last<T>(path: T[]): T {
  return path.at(-1) ?? assert.fail('no ticks');
}

async function drop(name: string, content: string | Buffer) {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], fileName));
      return transfer;
    },
    [name, [...Buffer.from(content)]] as const,
  );
  await page.dispatchEvent('canvas', 'drop', { dataTransfer });
}

const shows = (id: string, text: string) =>
  page.waitForFunction(
    ([where, what]) => document.getElementById(where)?.textContent.includes(what),
    [id, text] as const,
  );

/** The panel is folded up in a small window, so its fields are set without being in view. */
async function setField(label: string, value: string) {
  const field = page
    .locator('.lil-controller', { has: page.locator(`.lil-name:text-is("${label}")`) })
    .locator('input, select');
  await field.evaluate((input: HTMLInputElement, text) => {
    input.value = text;
    for (const type of ['input', 'change', 'blur']) input.dispatchEvent(new Event(type));
  }, value);
}

const clickButton = (label: string) =>
  page.locator(`.lil-gui button:has-text("${label}")`).dispatchEvent('click');

test('every station is a key away, and starts on firm ground', async () => {
  const titles = new Set();
  for (const key of '1234567890yuiop') {
    await page.keyboard.press(key);
    assert.equal(last(await step(5)).ground, 'stable', `station ${key}`);
    titles.add(await page.evaluate(() => window.playground.simulation.station.title));
  }
  assert.equal(titles.size, 15);
  await page.evaluate(() => window.playground.step(60));
  await shows('readings', '2,001');
  await shows('readings', 'µs');
  await page.click('nav button:has-text("Ice")');
  await shows('title', 'Ice');
});

test('W climbs the stairs, under a smooth camera', async () => {
  await visit('1');
  const path = await hold('w', 150);
  near(last(path).y, 1.8 + SKIN, 0.002);
  assert.ok(path.every(({ ground }) => ground === 'stable'));
  // A ramp as steep as these stairs lifts 4.3 cm a tick; a step at once would be 18 cm.
  path.slice(1).forEach(({ eye }, i) => near(eye[1], path[i]?.eye[1] ?? NaN, 0.06));
});

test('a wall keeps the camera on the near side', async () => {
  await visit('9');
  await page.evaluate(() => {
    const { simulation, camera } = window.playground;
    simulation.player.teleport(simulation.station.center.clone().add({ x: -2, y: 0, z: -7 }));
    camera.turn(0, -0.3);
  });
  near(last(await step(60)).eye[2], -6.025 - 0.2, 0.01);
});

test('the lift carries the player to the top of the tower', async () => {
  await visit('5');
  await hold('w', 50);
  // It rests at the bottom for 1.2 s in every 8.
  await step(await page.evaluate(() => 480 - ((window.playground.simulation.ticks + 30) % 480)));
  await hold('w', 40);
  const ride = await step(230);
  assert.ok(ride.every(({ on, ground }) => on === 'lift' && ground === 'stable'));
  near(last(ride).y, 4 + SKIN, 0.002);
  assert.equal(last(await hold('w', 45)).on, 'tower');
});

test('W pushes a crate to the wall', async () => {
  await visit('9');
  const { z } = last(await hold('w', 300));
  near(z, -6 + 0.025 + 1 + 0.3 + SKIN, 0.05);
});

test('the heavy ball knocks the player back', async () => {
  await visit('y');
  await hold('d', 37);
  // The overlay keeps only the latest few events, so it is read as soon as the ball has struck.
  const path = await step(3);
  const struck = () => path.some(({ events }) => events.includes('knocked_back'));
  while (!struck() && path.length < 90) path.push(...(await step(3)));
  assert.ok(struck());
  await shows('events', 'knocked back · 200 kg ball');
  assert.ok(Math.max(...path.map(({ velocity }) => velocity.z)) > (14 * 200) / 270);
});

test('W goes round the planet, and the camera follows its up', async () => {
  await visit('i');
  const path = await hold('w', 700);
  assert.ok(path.every(({ ground }) => ground === 'stable'));
  near(Math.min(...path.map(({ y }) => y)), 13 - 6 - SKIN, 0.01);
  near(Math.min(...path.map(({ eyeUp }) => eyeUp)), -1, 0.001);
  near(Math.max(...path.slice(400).map(({ y }) => y)), 13 + 6 + SKIN, 0.01);
});

test('the pad turns gravity over', async () => {
  await visit('o');
  await hold('d', 37);
  await hold('w', 95);
  const { on, up } = last(await step(150));
  assert.equal(on, 'ceiling');
  near(up.y, -1, 1e-6);
});

test('the mouse turns the camera, and a gamepad walks and jumps', async () => {
  await visit('4');
  await page.mouse.move(300, 240);
  await page.mouse.down();
  await page.mouse.move(400, 240);
  await page.mouse.up();
  near(await page.evaluate(() => window.playground.camera.forward.x), Math.sin(0.4), 0.01);

  await visit('1');
  await page.evaluate(
    'navigator.getGamepads = () => [{ connected: true, axes: [1, 0, 0, 0], buttons: [{ pressed: true }] }]',
  );
  const path = await step(90);
  await page.evaluate('navigator.getGamepads = () => []');
  near(Math.max(...path.map(({ y }) => y)), 1.25 + SKIN, 0.01);
  near(last(path).velocity.x, 4, 0.01);
});

test('a setting acts at once and is copied out, and a bad one is refused', async () => {
  await visit('1');
  await setField('step height (m)', '0.1');
  near(last(await hold('w', 150)).y, SKIN, 0.002);
  const copied = async (as: string) => {
    await clickButton(`Copy as ${as}`);
    await shows('message', `as ${as}.`);
    return page.evaluate(() => navigator.clipboard.readText());
  };
  assert.match(await copied('C'), /sizeof def\);\ndef\.step_height = 0\.1; \/\* m \*\/\n$/);
  const scene = JSON.parse(await copied('scene JSON')) as { characters: { step_height: number }[] };
  assert.equal(scene.characters[0]?.step_height, 0.1);

  await setField('height (m)', '0.2');
  await shows('message', 'less than two radii');
  assert.equal(await page.evaluate(() => window.playground.settings.height), 1.8);
  await clickButton('Back to defaults');
  near(last(await hold('w', 70)).y, 1.8 + SKIN, 0.002);
});

test('the network view has the server trail the client, and counts corrections', async () => {
  const read = () =>
    page.evaluate(() => {
      const { connection, player } = window.playground.simulation;
      if (!connection) throw new Error('not connected');
      const { view, corrections } = connection;
      return {
        lead: view.pose.position.x - player.getState().position.x,
        mode: view.mode,
        corrections,
      };
    });
  await page.keyboard.press('n');
  await visit('1');
  await step(120);
  await hold('d', 90);
  // At 4 m/s, for at least half of the round trip of 150 ms.
  assert.ok((await read()).lead > 0.3);
  for (const mode of ['follow client', 'follow server', 'predict']) {
    await setField('mode', mode);
    await hold('a', 30);
    await step(60);
    assert.equal((await read()).mode, mode.replace(' ', '_'));
    near((await read()).lead, 0, 0.01);
  }
  const before = (await read()).corrections;
  await page.evaluate(() =>
    window.playground.simulation.player.addForce({ x: 6, y: 0, z: 0 }, 'velocity_change'),
  );
  await step(90);
  const { corrections } = await read();
  assert.ok(corrections > before);
  await shows('readings', `Corrections${corrections}`);
  await page.keyboard.press('n');
});

test('a dropped OBJ is walked on at any scale and up axis, and its name stays text', async () => {
  const name = '<img src=x onerror=alert(1)> é.OBJ';
  await drop(name, 'v -900 -900 200\nv 900 -900 200\nv 900 900 200\nv -900 900 200\nf 1 2 3 4\n');
  await shows('title', name);
  await shows('hint', 'nowhere to stand');
  await setField('scale (m a unit)', '0.01');
  await setField('up axis', 'Z');
  await shows('hint', '2 triangles, 18 × ');
  const path = await hold('w', 30);
  assert.ok(path.every(({ on }) => on === name));
  near(last(path).y, 2 + SKIN, 0.001);
  near(last(path).velocity.z, -4, 0.01);
});

/** One level triangle, which its node lifts by 3 m. */
function makeGlb(uri?: string): Buffer {
  const binary = Buffer.from(Float32Array.of(-9, 0, -9, 0, 0, 9, 9, 0, -9).buffer);
  const text = JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, translation: [0, 3, 0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 3,
        type: 'VEC3',
        min: [-9, 0, -9],
        max: [9, 0, 9],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: binary.length }],
    buffers: [{ byteLength: binary.length, uri }],
  });
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const chunks = Buffer.concat([
    words(json.length),
    Buffer.from('JSON'),
    json,
    words(binary.length),
    Buffer.from('BIN\0'),
    binary,
  ]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + chunks.length), chunks]);
}

test('a dropped GLB is walked on, and files that cannot be read leave it in place', async () => {
  await drop('deck.glb', makeGlb());
  await shows('title', 'deck.glb');
  const unreadable = [
    ['cut.glb', makeGlb().subarray(0, 60), 'it is damaged'],
    ['remote.glb', makeGlb('/elsewhere/far.bin'), 'it needs far.bin'],
    ['letter.obj', 'Dear reader', 'it has no triangles'],
    ['level.fbx', '', 'only .glb, .gltf and .obj'],
  ] as const;
  for (const [name, content, reason] of unreadable) {
    await drop(name, content);
    await shows('message', `Could not open ${name}: ${reason}`);
  }
  const { on, y } = last(await hold('w', 20));
  assert.equal(on, 'deck.glb');
  near(y, 3 + SKIN, 0.001);
});

test('unpaused, it runs by itself', async () => {
  await visit('1');
  await page.keyboard.press('k');
  await page.keyboard.down('w');
  await page.waitForFunction(() => window.playground.simulation.player.getState().position.y > 0.5);
  await page.keyboard.up('w');
  await page.keyboard.press('k');
  await shows('events', 'stepped · stairs · 0.18 m');
});
