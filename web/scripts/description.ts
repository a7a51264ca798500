// The description of the C API, as far as this package uses it: see bindings/description.py.
import { execFileSync } from 'node:child_process';
import { repository } from './clang.js';

export interface Variable {
  name: string;
  type: string;
}

export interface Documented {
  name: string;
  comment: string;
}

export interface Constant extends Documented {
  value: number;
}

export interface Struct extends Documented {
  size: number;
  fields: (Variable & Documented & { offset: number })[];
}

export interface Enumeration extends Documented {
  values: Constant[];
}

export interface Api {
  aliases: Variable[];
  constants: Constant[];
  enumerations: Enumeration[];
  structs: Struct[];
  functions: (Documented & { header: string; returns: string; parameters: Variable[] })[];
}

export function describeApi(): Api {
  const command = ['bindings/describe.py', 'wasm32', 'web/native/bridge.h'];
  const json = execFileSync('python3', command, { cwd: repository, maxBuffer: 1 << 28 });
  const api = JSON.parse(json.toString()) as Api;
  // The module has no threads.
  return { ...api, functions: api.functions.filter(({ header }) => header !== 'pool.h') };
}
