// Levels that are dropped on the page or, on a phone, picked.
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import type { Vec3 } from 'amble';
import { boxFaces, floorFace, toObj } from '../../support/obj-levels.js';
import { near, SKIN, vec } from '../../support/scene.js';
import { CORNERS, makeGlb, makeGltf, PNG, POSITIONS } from './models.js';
import { last, type Session } from './session.js';

type Files = Record<string, string | Buffer>;

export function testLevels(s: Session): void {
  const scratch = mkdtempSync(join(tmpdir(), 'amble-levels-'));
  after(() => rmSync(scratch, { recursive: true }));

  /** Writes real files. A drop is of what is at the top, so it may be of folders. */
  async function open(files: Files, how = s.device.touch ? 'pick' : 'drop'): Promise<void> {
    const folder = mkdtempSync(join(scratch, 'files-'));
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    const tops = [
      ...new Set(Object.keys(files).map((path) => join(folder, path.replace(/\/.*/, '')))),
    ];
    if (how === 'pick') {
      const [picker] = await Promise.all([
        s.page.waitForEvent('filechooser'),
        s.choose('Open .glb or .obj'),
      ]);
      return picker.setFiles(tops);
    }
    const data = { items: [], files: tops, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await s.devtools.send('Input.dispatchDragEvent', {
        type,
        x: s.device.width / 2,
        y: 400,
        data,
      });
  }

  const position = () =>
    s.page.evaluate(() => window.playground.simulation.player.getState().position);
  const hint = () => s.page.locator('#hint').innerText();
  const hasTexture = () =>
    s.page.evaluate(() => {
      const mesh = window.playground.simulation.level.object.getObjectByProperty('isMesh', true);
      return Boolean((mesh as { material?: { map?: unknown } } | undefined)?.material?.map);
    });

  async function pressOn(place: Vec3): Promise<void> {
    const { x, y } = await s.page.evaluate((at) => {
      const { camera } = window.playground;
      camera.updateMatrixWorld();
      return camera.position.clone().copy(at).project(camera);
    }, place);
    assert.ok(Math.abs(x) < 1 && Math.abs(y) < 1, 'it is in view');
    const before = await position();
    await s.hands.pressAt({
      x: ((1 + x) / 2) * s.device.width,
      y: ((1 - y) / 2) * s.device.height,
    });
    await s.page.waitForFunction(
      (z) => window.playground.simulation.player.getState().position.z !== z,
      before.z,
    );
  }

  test('an OBJ keeps its scale and axis through the park and a second opening', async () => {
    const name = '<img src=x onerror=alert(1)> é.OBJ';
    const square = (half: number) =>
      `v -${half} -${half} 200\nv ${half} -${half} 200\nv ${half} ${half} 200\nv -${half} ${half} 200\nf 1 2 3 4\n`;
    await open({ [name]: square(900) });
    await s.shows('title', name);
    await s.shows('hint', 'nowhere to stand');
    await s.setField('scale (m a unit)', '0,01');
    await s.setField('up axis', 'Z');
    assert.equal(await s.setField('scale (m a unit)', '1e6'), '0.01');
    await s.shows('message', 'the limit is 2000 km');

    await s.visit('Ice');
    await s.choose('Your level');
    await s.shows('hint', '2 triangles, 18 × ');
    const path = await s.hold('forward', 30);
    assert.ok(path.every(({ on }) => on === name));
    near(last(path).y, 2 + SKIN, 0.001);
    near(last(path).velocity.z, -4, 0.01);

    await open({ [name]: square(1200) });
    await s.shows('hint', '2 triangles, 24 × ');
    near((await position()).y, 2 + SKIN, SKIN);
  });

  test('it starts on the open floor, and a click moves the start, also into a house', async () => {
    const house = boxFaces([-3, 0, -3], [3, 4, 3]);
    await open({ 'square.obj': toObj([floorFace(20, 0), ...house]) });
    await s.shows('title', 'square.obj');
    const start = await position();
    near(start.y, SKIN, SKIN);
    assert.ok(Math.max(Math.abs(start.x), Math.abs(start.z)) > 3 + 2);

    // From above, with the house ahead.
    const yaw = Math.atan2(start.x, start.z);
    await s.page.evaluate(
      (view) => {
        window.playground.camera.reset(view);
        window.playground.step();
      },
      { yaw, pitch: 0.6, distance: 30 },
    );
    for (const place of [vec(0, 4, 0), vec(start.x, 0, start.z)]) {
      await pressOn(place);
      await s.hold('left', 10);
      await s.choose('Restart');
      const { x, y, z } = await position();
      near(Math.hypot(x - place.x, y - place.y, z - place.z), 0, 0.15);
    }
    // The floor a metre inside, which the wall hides.
    const inside = vec(
      (2 * start.x) / Math.hypot(start.x, start.z),
      0,
      (2 * start.z) / Math.hypot(start.x, start.z),
    );
    await pressOn(inside);
    const { x, y, z } = await position();
    near(Math.hypot(x - inside.x, y, z - inside.z), 0, 0.15);
  });

  test('the files that a glTF names are found, however their names are written', async () => {
    const names = [
      ['level (1).bin', 'level%20%281%29.bin', 'a&b, [c].png', 'a%26b%2C%20%5Bc%5D.png'],
      ['100% é.bin', '100% é.bin', 'GRASS #2.PNG', 'C:\\art\\grass #2.png'],
    ] as const;
    for (const [data, dataAddress, image, imageAddress] of names) {
      const name = `${data}.gltf`;
      await open({ [image]: PNG, [name]: makeGltf(dataAddress, imageAddress), [data]: CORNERS });
      await s.shows('title', name);
      assert.ok(await hasTexture());
      assert.doesNotMatch(await hint(), /texture/i);
    }
  });

  test('a whole folder opens, and a name that it has twice is told apart by its path', async () => {
    const files = {
      'keep/._keep.gltf': 'a resource fork'.repeat(100),
      'keep/backup/keep.bin': Buffer.alloc(4),
      'keep/backup/old.obj': '',
      'keep/data/keep.bin': CORNERS,
      'keep/keep.gltf': makeGltf('data/keep.bin', '../keep/textures/stone.png'),
      'keep/textures/stone.png': PNG,
    };
    await open(files, 'drop');
    await s.shows('title', 'keep.gltf');
    await s.shows('hint', 'Not opened: old.obj.');
    assert.ok(await hasTexture());
    near(last(await s.step(5)).y, 3 + SKIN, 0.001);
  });

  test('a texture that is missing or unreadable is named, and the level still opens', async () => {
    const ktx2 = {
      extensionsUsed: ['KHR_texture_basisu'],
      extensionsRequired: ['KHR_texture_basisu'],
      textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
    };
    const cases: [Files, string][] = [
      [
        { 'a.glb': makeGlb(makeGltf(undefined, 'art/old%20moss.png')) },
        'Missing textures: old moss.png.',
      ],
      [
        { 'b.glb': makeGlb(makeGltf(undefined, 'b.png')), 'b.png': 'text' },
        'could not be read: b.png.',
      ],
      [
        { 'c.glb': makeGlb(makeGltf(undefined, 'c.ktx2', ktx2)) },
        'could not be read: those in KTX2.',
      ],
      [
        { 'd.obj': `mtllib d.mtl\n${toObj([floorFace(9, 3)])}` },
        'materials and textures are not read',
      ],
    ];
    for (const [files, note] of cases) {
      await open(files);
      await s.shows('hint', note);
      near(last(await s.step(5)).y, 3 + SKIN, 0.001);
    }
    assert.ok(s.problems.splice(0).every((problem) => problem.includes("Couldn't load texture")));
  });

  test('a file that cannot be read has its cause named, and leaves the level in place', async () => {
    await open({ 'deck.glb': makeGlb() });
    await s.shows('title', 'deck.glb');
    const changed = (changes: object) => makeGlb(makeGltf(undefined, undefined, changes));
    const notFinite = Buffer.from(CORNERS).fill(0xff, 0, 4);
    const unreadable: [Files, string][] = [
      [{ 'cut.glb': makeGlb().subarray(0, 60) }, 'it is cut off'],
      [{ 'short.glb': makeGlb().subarray(0, -8) }, 'it is cut off'],
      [{ 'half.gltf': makeGltf().slice(0, 90) }, 'it is cut off, or is not JSON'],
      [
        { 'stale.gltf': makeGltf('a.bin', 'gone.png'), 'a.bin': CORNERS.subarray(0, 20) },
        'its binary data is cut off',
      ],
      [
        { 'long.glb': changed({ accessors: [{ ...POSITIONS, count: 300 }] }) },
        'it claims more data than it holds',
      ],
      [
        { 'loose.glb': changed({ nodes: [{ mesh: 7 }] }) },
        'it refers to a part that it does not have',
      ],
      [{ 'nan.glb': makeGlb(makeGltf(), notFinite) }, 'it has a number that is not finite'],
      [{ 'old.gltf': '{"asset": {"version": "1.0"}}' }, 'it is not glTF 2.0'],
      [{ 'page.glb': '<!doctype html><title>Not found</title>' }, 'it is not a GLB file'],
      [{ 'lfs.glb': 'version https://git-lfs.github.com/spec/v1\n' }, 'it is a Git LFS pointer'],
      [{ 'remote.glb': makeGlb(makeGltf('/elsewhere/far.bin')) }, 'it needs far.bin'],
      [{ 'empty.glb': '' }, 'it is empty'],
      [{ 'letter.obj': 'Dear reader' }, 'it has no triangles'],
      [{ 'level.fbx': '' }, 'only .glb, .gltf and .obj'],
    ];
    for (const [files, reason] of unreadable) {
      await open(files);
      await s.shows('message', `Could not open ${Object.keys(files)[0] ?? ''}: ${reason}`);
    }
    const { on, y } = last(await s.hold('forward', 20));
    assert.equal(on, 'deck.glb');
    near(y, 3 + SKIN, 0.001);
    const others = s.problems
      .splice(0)
      .filter((problem) => !problem.includes("Couldn't load texture"));
    assert.deepEqual(others, []);
  });
}
