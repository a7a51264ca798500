// Asks clang what the headers declare, and where it puts each field on wasm32.
import { clang } from './clang.js';

interface AstNode {
  kind: string;
  name?: string;
  text?: string;
  value?: string;
  type?: { qualType: string };
  completeDefinition?: boolean;
  inner?: AstNode[];
}

export interface Variable {
  name: string;
  type: string;
  comment: string;
}

export interface Struct {
  name: string;
  size: number;
  fields: (Variable & { offset: number })[];
}

export interface Api {
  structs: Struct[];
  /** The enumerators that follow each `typedef uint32_t`, by the name of that type. */
  enumerations: Map<string, Map<string, number>>;
  /** All other enumerators. */
  constants: Map<string, number>;
  functions: { name: string; returns: string; parameters: Variable[] }[];
}

const include = '#include "bridge.h"\n';

function parse(source: string): AstNode[] {
  const flags = ['-fsyntax-only', '-fparse-all-comments', '-Xclang', '-ast-dump=json', '-xc', '-'];
  return (JSON.parse(clang(flags, source).toString()) as AstNode).inner ?? [];
}

function descendants(node: AstNode, kind: string): AstNode[] {
  return node.kind === kind ? [node] : (node.inner ?? []).flatMap((n) => descendants(n, kind));
}

function variables(node: AstNode, kind: string): Variable[] {
  return descendants(node, kind).map((variable) => ({
    name: variable.name ?? '',
    type: variable.type?.qualType ?? '',
    comment: descendants(variable, 'TextComment')
      .map((line) => line.text?.trim())
      .join(' '),
  }));
}

function enumerators(node: AstNode): Map<string, number> {
  return new Map(
    descendants(node, 'EnumConstantDecl').map((enumerator) => {
      const value = descendants(enumerator, 'ConstantExpr')[0]?.value;
      if (value === undefined) throw new Error(`${String(enumerator.name)} needs a number`);
      return [enumerator.name ?? '', Number(value)];
    }),
  );
}

/** Has the compiler work out every sizeof and offsetof, as the values of one more enum. */
function measure(records: AstNode[]): Struct[] {
  const structs = records.map((record) => ({
    name: record.name ?? '',
    fields: variables(record, 'FieldDecl'),
  }));
  const questions = structs.flatMap(({ name, fields }) => [
    `size_${name} = sizeof(${name})`,
    ...fields.map((field) => `at_${name}__${field.name} = offsetof(${name}, ${field.name})`),
  ]);
  const probe = parse(`${include}enum probe { ${questions.join(',')} };`);
  const answers = enumerators({ kind: 'Probe', inner: probe.filter((n) => n.name === 'probe') });
  const answer = (question: string): number => {
    const value = answers.get(question);
    if (value === undefined) throw new Error(`clang gave no value for ${question}`);
    return value;
  };
  return structs.map(({ name, fields }) => ({
    name,
    size: answer(`size_${name}`),
    fields: fields.map((field) => ({ ...field, offset: answer(`at_${name}__${field.name}`) })),
  }));
}

export function readHeaders(): Api {
  const nodes = parse(include);
  const ours = nodes.filter((node) => node.name?.startsWith('amble_'));
  const api: Api = {
    structs: measure(ours.filter((node) => node.kind === 'RecordDecl' && node.completeDefinition)),
    enumerations: new Map(),
    constants: new Map(),
    functions: ours
      .filter((node) => node.kind === 'FunctionDecl')
      .map((node) => ({
        name: node.name ?? '',
        returns: node.type?.qualType.split('(')[0]?.trim() ?? '',
        parameters: variables(node, 'ParmVarDecl'),
      })),
  };
  nodes.forEach((node, index) => {
    if (node.kind !== 'EnumDecl') return;
    const before = nodes[index - 1];
    if (before?.kind === 'TypedefDecl' && before.type?.qualType === 'uint32_t') {
      api.enumerations.set(before.name ?? '', enumerators(node));
    } else {
      for (const [name, value] of enumerators(node)) api.constants.set(name, value);
    }
  });
  return api;
}
