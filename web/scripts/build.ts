// Builds the package into dist/: the core as WebAssembly, its bindings, then the TypeScript.
// A stage whose inputs have not changed is skipped.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { clang, repository } from './clang.js';
import { describeApi } from './description.js';
import { writeBindings } from './write-bindings.js';

function filesIn(...folders: string[]): string[] {
  return folders
    .flatMap((folder) =>
      fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((f) => join(folder, f)),
    )
    .filter((path) => /\.(c|h|inc|inl|py|ts)$/.test(path))
    .sort();
}

function stage(output: string, inputs: string[], build: () => void): void {
  const hash = createHash('sha256');
  for (const path of inputs) hash.update(path).update(fs.readFileSync(path));
  const digest = hash.digest('hex');
  const stamp = join(output, '.inputs');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === digest) return;
  console.error(`Building ${output}`);
  fs.rmSync(output, { recursive: true, force: true });
  fs.mkdirSync(output, { recursive: true });
  build();
  fs.writeFileSync(stamp, digest);
}

function buildCore(): void {
  const api = describeApi();
  const module = 'web/src/generated/amble.wasm';
  const objects = filesIn('src', 'web/native')
    .filter((path) => path.endsWith('.c'))
    .map((source, i) => {
      const object = `web/src/generated/${i}.o`;
      clang(['-c', source, '-o', object]);
      return object;
    });
  clang([
    ...objects,
    // An optimised link would also run any wasm-opt on the PATH, which refuses a stripped module.
    '-O0',
    ...api.functions.map(({ name }) => `-Wl,--export=${name}`),
    // Below 2 GiB, an address is a positive number in JavaScript.
    `-Wl,--max-memory=${2 ** 31},--stack-first,-z,stack-size=${2 ** 20},--strip-all`,
    ...['-mexec-model=reactor', '-o', module],
  ]);
  for (const object of objects) fs.rmSync(object);
  fs.writeFileSync('web/src/generated/abi.ts', writeBindings(api));
  // Inline, it loads the same way in Node, a worker and any bundler, with nothing to configure.
  const text = fs.readFileSync(module).toString('base64');
  fs.writeFileSync('web/src/generated/wasm.ts', `export const base64: string = '${text}';\n`);
}

function buildTypeScript(): void {
  const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [compiler, '-p', 'web/tsconfig.build.json'], { stdio: 'inherit' });
  fs.copyFileSync('LICENSE', 'web/dist/LICENSE');
}

process.chdir(repository);
stage(
  'web/src/generated',
  filesIn('bindings', 'include', 'src', 'web/native', 'web/scripts'),
  buildCore,
);
stage('web/dist', [...filesIn('web/src'), 'web/tsconfig.build.json'], buildTypeScript);
