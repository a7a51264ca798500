// Turns the C declarations into TypeScript: a type and a codec for each struct and enumeration,
// and the signatures of the module's exports.
import { camelCase } from '../src/binding/names.js';
import type { Api, Struct } from './read-headers.js';

interface Binding {
  type: string;
  codec: string;
}

const unsigned: Binding = { type: 'number', codec: 'codec.uint32' };
const scalars = new Map<string, Binding>([
  ['double', { type: 'number', codec: 'codec.float64' }],
  ['uint32_t', unsigned],
  ['size_t', unsigned],
  ['amble_result', unsigned],
  ['uint64_t', { type: 'bigint', codec: 'codec.uint64' }],
  ['amble_bool', { type: 'boolean', codec: 'codec.bool' }],
]);

const valueName = (cName: string): string => camelCase(cName.replace(/^amble_/, ''));
const typeName = (cName: string): string => valueName(cName).replace(/^./, (c) => c.toUpperCase());

function bind(api: Api, cType: string): Binding {
  const [, element, length] = /^(.*?) ?\[(\d+)\]$/.exec(cType) ?? [];
  if (element && length) {
    const { type, codec } = bind(api, element);
    return { type: `${type}[]`, codec: `codec.array(${codec}, ${length})` };
  }
  if (cType.endsWith('*') || cType.endsWith('_fn')) return unsigned;
  if (api.enumerations.has(cType) || api.structs.some(({ name }) => name === cType)) {
    return { type: typeName(cType), codec: valueName(cType) };
  }
  const scalar = scalars.get(cType);
  if (!scalar) throw new Error(`no binding for the C type ${cType}`);
  return scalar;
}

function writeEnumeration(name: string, values: Map<string, number>): string {
  const names = [...values.keys()];
  let prefix = names[0] ?? '';
  while (prefix && !(prefix.endsWith('_') && names.every((each) => each.startsWith(prefix)))) {
    prefix = prefix.slice(0, -1);
  }
  const table = Object.fromEntries(
    [...values].map(([key, value]) => [key.slice(prefix.length).toLowerCase(), value]),
  );
  const union = Object.keys(table).map((word) => `'${word}'`);
  return `export type ${typeName(name)} = ${union.join(' | ')};
export const ${valueName(name)} = codec.enumeration<${typeName(name)}>(${JSON.stringify(table)});`;
}

function writeStruct(api: Api, { name, size, fields }: Struct): string {
  // JavaScript objects carry a userData of their own.
  const shown = fields
    .filter((field) => !/^struct_size|^reserved|user_data$/.test(field.name))
    .map((field) => ({ ...field, ...bind(api, field.type), name: camelCase(field.name) }));
  const members = shown.map(
    (field) => `${field.comment && `  /** ${field.comment} */\n`}  ${field.name}: ${field.type};\n`,
  );
  const layout = shown.map((field) => `  ${field.name}: [${field.offset}, ${field.codec}],\n`);
  return `export interface ${typeName(name)} {\n${members.join('')}}
export const ${valueName(name)} = codec.struct<${typeName(name)}>(${size}, {\n${layout.join('')}});`;
}

/** On wasm32, a struct that is passed by value goes as the address of a copy. */
function writeExports(api: Api): string {
  const wasmType = (cType: string): string => (cType === 'uint64_t' ? 'bigint' : 'number');
  const lines = api.functions.map(({ name, returns, parameters }) => {
    const list = parameters.map((each) => `${camelCase(each.name)}: ${wasmType(each.type)}`);
    return `  ${name}: (${list.join(', ')}) => ${returns === 'void' ? 'void' : wasmType(returns)};\n`;
  });
  return `export interface Exports {
  memory: { readonly buffer: ArrayBuffer };
  _initialize: () => void;\n${lines.join('')}}`;
}

export function writeBindings(api: Api): string {
  return [
    '// Generated from the C headers by scripts/build.ts.',
    "import * as codec from '../binding/codec.js';",
    ...[...api.constants].map(([name, value]) => `export const ${name} = ${value};`),
    ...[...api.enumerations].map(([name, values]) => writeEnumeration(name, values)),
    ...api.structs.map((struct) => writeStruct(api, struct)),
    writeExports(api),
    '',
  ].join('\n');
}
