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

test('installed elsewhere, it type-checks and runs in Node', () => {
  node(
    'node_modules/typescript/bin/tsc',
    '--strict',
    '--skipLibCheck',
    '--module',
    'nodenext',
    '--outDir',
    'out',
    'game.ts',
  );
  assert.equal(node('out/game.js'), GAME_OUTPUT);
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
