import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

const read = (path: string) => readFileSync(new URL(path, import.meta.url));

test('every recorded function of the core is in the module and has a declaration', () => {
  // The module has no threads, and the package has its own adapter.
  const elsewhere = /^amble_(pool|host|adapter|builder|finder|stamp|ode|bullet|jolt)_/;
  const recorded = [
    ...String(read('../../tests/abi/recorded.txt')).matchAll(/^function (\w+):/gm),
  ].map(([, name = '']) => name);
  const ofTheCore = recorded.filter((name) => !elsewhere.test(name));
  assert.ok(ofTheCore.includes('amble_world_step'));

  const module = new WebAssembly.Module(read('../src/generated/amble.wasm'));
  const exported = WebAssembly.Module.exports(module).map(({ name }) => name);
  const declarations = String(read('../src/generated/abi.ts'));
  const lacking = ofTheCore.filter(
    (name) => !exported.includes(name) || !declarations.includes(`  ${name}: (`),
  );
  assert.deepEqual(lacking, []);
});
