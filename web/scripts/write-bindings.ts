// Turns the API's description into TypeScript: a type and a codec for each struct and enumeration,
// and the signatures of the module's exports.
import { camelCase } from '../src/binding/names.js';
import type { Api, Documented, Enumeration, Struct } from './description.js';

interface Binding {
  type: string;
  codec: string;
}

const unsigned: Binding = { type: 'number', codec: 'codec.uint32' };
const scalars = new Map<string, Binding>([
  ['double', { type: 'number', codec: 'codec.float64' }],
  ['float', { type: 'number', codec: 'codec.float32' }],
  ['char', { type: 'number', codec: 'codec.uint8' }],
  ['uint8_t', { type: 'number', codec: 'codec.uint8' }],
  ['uint16_t', { type: 'number', codec: 'codec.uint16' }],
  ['int32_t', { type: 'number', codec: 'codec.int32' }],
  ['uint32_t', unsigned],
  ['size_t', unsigned],
  ['amble_result', unsigned],
  // A game adds to these, so only its world can name one.
  ['amble_mode', unsigned],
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
  const scalar = scalars.get(cType);
  if (scalar) return scalar;
  if ([...api.enumerations, ...api.structs].some(({ name }) => name === cType)) {
    return { type: typeName(cType), codec: valueName(cType) };
  }
  const alias = api.aliases.find(({ name }) => name === cType);
  if (!alias) throw new Error(`no binding for the C type ${cType}`);
  return bind(api, alias.type);
}

function document({ comment }: Documented, indent = ''): string {
  return comment && `${indent}/** ${comment} */\n`;
}

function writeEnumeration(enumeration: Enumeration): string {
  const { name, values } = enumeration;
  const names = values.map((each) => each.name);
  let prefix = names[0] ?? '';
  while (prefix && !(prefix.endsWith('_') && names.every((each) => each.startsWith(prefix)))) {
    prefix = prefix.slice(0, -1);
  }
  const table = Object.fromEntries(
    values.map((each) => [each.name.slice(prefix.length).toLowerCase(), each.value]),
  );
  const union = Object.keys(table).map((word) => `'${word}'`);
  return `${document(enumeration)}export type ${typeName(name)} = ${union.join(' | ')};
export const ${valueName(name)} = codec.enumeration<${typeName(name)}>(${JSON.stringify(table)});`;
}

function writeStruct(api: Api, struct: Struct): string {
  const { name, size, fields } = struct;
  // JavaScript objects carry a userData of their own.
  const shown = fields
    .filter((field) => !/^struct_size|^reserved|user_data$/.test(field.name))
    .map((field) => ({ ...field, ...bind(api, field.type), name: camelCase(field.name) }));
  const members = shown.map((field) => `${document(field, '  ')}  ${field.name}: ${field.type};\n`);
  const layout = shown.map((field) => `  ${field.name}: [${field.offset}, ${field.codec}],\n`);
  return `${document(struct)}export interface ${typeName(name)} {\n${members.join('')}}
export const ${valueName(name)} = codec.struct<${typeName(name)}>(${size}, {\n${layout.join('')}});`;
}

/** On wasm32, a struct that is passed by value goes as the address of a copy, and so does a result. */
function writeExports(api: Api): string {
  const wasmType = (cType: string): string =>
    bind(api, cType).type === 'bigint' ? 'bigint' : 'number';
  const lines = api.functions.map((call) => {
    const list = call.parameters.map((each) => `${camelCase(each.name)}: ${wasmType(each.type)}`);
    const returnsStruct = api.structs.some(({ name }) => name === call.returns);
    if (returnsStruct) list.unshift('returned: number');
    const returns = returnsStruct || call.returns === 'void' ? 'void' : wasmType(call.returns);
    return `${document(call, '  ')}  ${call.name}: (${list.join(', ')}) => ${returns};\n`;
  });
  return `export interface Exports {
  memory: { readonly buffer: ArrayBuffer };
  _initialize: () => void;\n${lines.join('')}}`;
}

export function writeBindings(api: Api): string {
  // Results stay numbers, and every other enumeration becomes words.
  const numbers = api.enumerations.filter(({ name }) => name === 'amble_result');
  const words = api.enumerations.filter(({ name }) => name !== 'amble_result');
  const constants = [...api.constants, ...numbers.flatMap(({ values }) => values)];
  return [
    '// Generated from the C headers by scripts/build.ts.',
    "import * as codec from '../binding/codec.js';",
    ...constants.map((each) => `${document(each)}export const ${each.name} = ${each.value};`),
    ...words.map(writeEnumeration),
    ...api.structs.map((struct) => writeStruct(api, struct)),
    writeExports(api),
    '',
  ].join('\n');
}
