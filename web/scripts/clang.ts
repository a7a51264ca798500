// Runs clang for WebAssembly, with the flags that keep results the same as on other processors.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('../..', import.meta.url));

const program = process.env.AMBLE_CLANG ?? 'clang';
const sysroot = process.env.WASI_SYSROOT;
const commonFlags = [
  '--target=wasm32-wasi',
  ...(sysroot ? [`--sysroot=${sysroot}`] : []),
  ...['-std=c17', '-O3', '-msimd128', '-mbulk-memory', '-ffp-contract=off', '-fno-math-errno'],
  ...['-DNDEBUG', '-Iinclude', '-Isrc', '-Iweb/native'],
];

const advice =
  'The package needs clang, lld, wasi-libc and the wasm32 runtime of clang. ' +
  'On Debian or Ubuntu, `make web` installs them; elsewhere set AMBLE_CLANG and WASI_SYSROOT.';

/** Returns what clang wrote to standard output. */
export function clang(flags: string[], input = ''): Buffer {
  const run = spawnSync(program, [...commonFlags, ...flags], {
    cwd: repository,
    input,
    maxBuffer: 1 << 28,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  if (run.status !== 0) {
    throw new Error(`${program} failed${run.error ? ` (${run.error.message})` : ''}. ${advice}`);
  }
  return run.stdout;
}
