import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { version } from 'amble';
import { execute, GAME_OUTPUT, installInNewFolder } from './support/consumer.js';
import './support/scene.js';

const folder = installInNewFolder();
const node = (...parameters: string[]) => execute(folder, process.execPath, ...parameters).trim();
after(() => fs.rmSync(folder, { recursive: true }));

/** Writes out the manual's samples. All but the first use names that a game would have. */
function writeSamples(): string[] {
  const manual = fs.readFileSync(new URL('../../docs/web.md', import.meta.url), 'utf8');
  const given = `
    declare const world: import('amble').World, hero: import('amble').Character;
    declare const characters: (typeof hero)[], alpha: number;
    declare const scene: import('three').Scene, instances: import('three').InstancedMesh;
    declare const physics: import('@dimforge/rapier3d-compat').World;`;
  return [...manual.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code = ''], i) => {
    fs.writeFileSync(join(folder, `sample-${i}.ts`), i === 0 ? code : code + given);
    return `sample-${i}.ts`;
  });
}

test("installed elsewhere, it type-checks and runs in Node, as do the manual's samples", () => {
  node(
    'node_modules/typescript/bin/tsc',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--outDir',
    'out',
    'game.ts',
    ...writeSamples(),
  );
  assert.equal(node('out/game.js'), GAME_OUTPUT);
  assert.match(node('out/sample-0.js'), /^0 jumped\n0 left_ground\n\d+ landed\n/);
});

test('Vite bundles it with no configuration, and the bundle runs', () => {
  node('node_modules/vite/bin/vite.js', 'build', '--logLevel', 'error', '--minify', 'false');
  const [bundle, ...others] = fs.readdirSync(join(folder, 'dist/assets'));
  assert.deepEqual(others, []);
  // Vite's preamble asks the page one question.
  const page =
    'globalThis.document = { createElement: () => ({ relList: { supports: () => true } }) };';
  assert.equal(
    node('--input-type=module', '-e', `${page} await import('./dist/assets/${String(bundle)}')`),
    GAME_OUTPUT,
  );
});

test('the package has the version of the core, and its licence', () => {
  const installed = join(folder, 'node_modules/amble');
  const manifest = JSON.parse(fs.readFileSync(join(installed, 'package.json'), 'utf8')) as {
    version: string;
  };
  assert.equal(manifest.version, version());
  assert.match(fs.readFileSync(join(installed, 'dist/LICENSE'), 'utf8'), /MIT/);
});

test('the lock file records no download address', () => {
  assert.doesNotMatch(
    fs.readFileSync(new URL('../package-lock.json', import.meta.url), 'utf8'),
    /"resolved"/,
  );
});
