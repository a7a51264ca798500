import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const web = fileURLToPath(new URL('../..', import.meta.url));

export function execute(cwd: string, program: string, ...parameters: string[]): string {
  // `npm --prefix web test` would otherwise send the inner npm back to this folder.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_.*prefix|NODE_OPTIONS)$/i.test(name),
  );
  return execFileSync(program, parameters, {
    cwd,
    encoding: 'utf8',
    env: Object.fromEntries(inherited),
  });
}

/** A game's folder outside the repository, with the packed package installed. It needs no network. */
export function installInNewFolder(): string {
  const folder = fs.mkdtempSync(join(tmpdir(), 'amble-game-'));
  fs.cpSync(join(web, 'test/consumer'), folder, { recursive: true });
  fs.writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const tarball = execute(
    web,
    'npm',
    'pack',
    '--silent',
    '--ignore-scripts',
    '--pack-destination',
    folder,
  );
  execute(folder, 'npm', 'install', '--offline', '--no-audit', '--no-fund', `./${tarball.trim()}`);
  for (const name of ['three', '@types/three', '@dimforge/rapier3d-compat', 'vite', 'typescript']) {
    const link = join(folder, 'node_modules', name);
    fs.mkdirSync(dirname(link), { recursive: true });
    fs.symlinkSync(join(web, 'node_modules', name), link, 'junction');
  }
  return folder;
}

/** The game stops one radius and one skin short of its wall at 3.005 m. */
export const GAME_OUTPUT = 'wasm stable 2.70 7';
