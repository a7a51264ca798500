import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

const read = (path: string) => readFileSync(new URL(path, import.meta.url));

// The module has no threads, and the package has its own adapter.
const elsewhere = /^amble_(pool|host|adapter|builder|finder|stamp|ode|bullet|jolt)_/;
const ofTheCore = [...String(read('../../tests/abi/recorded.txt')).matchAll(/^function (\w+):/gm)]
  .map(([, name = '']) => name)
  .filter((name) => !elsewhere.test(name));

test('every recorded function of the core is in the module and has a declaration', () => {
  assert.ok(ofTheCore.includes('amble_world_step'));

  const module = new WebAssembly.Module(read('../src/generated/amble.wasm'));
  const exported = WebAssembly.Module.exports(module).map(({ name }) => name);
  const declarations = String(read('../src/generated/abi.ts'));
  const lacking = ofTheCore.filter(
    (name) => !exported.includes(name) || !declarations.includes(`  ${name}: (`),
  );
  assert.deepEqual(lacking, []);
});

test('every recorded function of the core has a method, or is not needed here', () => {
  const unneeded = [
    /^amble_(event|simd|net_mode|net_reason)_name$/, // Enumerators are words already.
    /^amble_world_get_(event|user_data)$/, // There are `getEvents`, and objects.
    /^amble_character_setting$/, // For programs built against 1.0.
    /^amble_world_set_fetch$/, // For the native host.
  ];
  const source = readdirSync(new URL('../src', import.meta.url), {
    recursive: true,
    encoding: 'utf8',
  })
    .filter((path) => path.endsWith('.ts') && !path.startsWith('generated'))
    .map((path) => String(read(`../src/${path}`)));
  const called = new Set(source.join().match(/(?<=\bc\.)amble_\w+/g));
  const lacking = ofTheCore.filter(
    (name) => !called.has(name) && !unneeded.some((each) => each.test(name)),
  );
  assert.deepEqual(lacking, []);
});
