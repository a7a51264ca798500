// The one instance of the WebAssembly module, which all worlds share.
import { AmbleError } from '../error.js';
import * as abi from '../generated/abi.js';
import { base64 } from '../generated/wasm.js';
import { dispatch } from './callbacks.js';
import { camelCase } from './names.js';

/** The C functions. */
export let c = new Proxy({} as abi.Exports, {
  get() {
    throw new Error('Amble is not loaded: await init() first');
  },
});

let loading: Promise<void> | undefined;
let memoryView = new DataView(new ArrayBuffer(0));

async function load(): Promise<void> {
  const module = await WebAssembly.compile(Uint8Array.from(atob(base64), (s) => s.charCodeAt(0)));
  const names = WebAssembly.Module.imports(module).map(
    ({ name }) => name as keyof abi.WebCallbacks,
  );
  const host = Object.fromEntries(names.map((name) => [name, dispatch(name)]));
  c = (await WebAssembly.instantiate(module, { host })).exports as unknown as abi.Exports;
  c._initialize();
}

/** Compiles the core. Await it before anything else; further calls do nothing more. */
export function init(): Promise<void> {
  return (loading ??= load());
}

/** Ask again after any C call: growing the memory detaches the old view. */
export function view(): DataView {
  const { buffer } = c.memory;
  if (memoryView.buffer !== buffer) memoryView = new DataView(buffer);
  return memoryView;
}

export function readString(at: number): string {
  const bytes = new Uint8Array(c.memory.buffer, at);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

let pointers: abi.WebCallbacks | undefined;

export function callbackPointers(): abi.WebCallbacks {
  return (pointers ??= abi.webCallbacks.read(view(), c.amble_web_get_callbacks()));
}

/** Throws unless `result` is AMBLE_OK. Give the world of a call that sets its last error. */
export function check(result: number, world = 0): void {
  if (result === abi.AMBLE_OK) return;
  const culprit = world ? camelCase(readString(c.amble_world_last_error(world))) : '';
  const message = readString(c.amble_result_message(result));
  const code = readString(c.amble_result_name(result));
  throw new AmbleError(code, culprit ? `${culprit}: ${message}` : message);
}

/** The version of the core, such as "1.0.0". */
export function version(): string {
  return readString(c.amble_version());
}
