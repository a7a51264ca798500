// Says what is wrong with a glTF file that could not be read. three.js checks little, so its own
// errors name a symptom, such as "Invalid typed array length".
import type { Issue } from 'gltf-validator';
import { reasonOf } from '../reason.js';
import { findCompanion } from './files.js';

const MAX_ISSUES = 10_000;

/**
 * The validator's errors that can stop a file from being read, causes before their effects. Files in
 * daily use have many others, which are not to blame.
 */
const causes: [code: RegExp, meaning: string][] = [
  [/^GLB_INVALID_MAGIC/, 'it is not a GLB file'],
  [/VERSION/, 'it is not glTF 2.0'],
  [/^GLB_UNEXPECTED_END/, 'it is cut off'],
  [/^GLB_/, 'its GLB container is damaged'],
  [/^INVALID_JSON/, 'it is cut off, or is not JSON'],
  [/^BUFFER_(BYTE_LENGTH_MISMATCH|MISSING)/, 'its binary data is cut off, or is from another save'],
  [/^UNRESOLVED_REFERENCE/, 'it refers to a part that it does not have'],
  [/_TOO_LONG/, 'it claims more data than it holds'],
  [/^ACCESSOR_INDEX_OOB/, 'a face names a vertex that it does not have'],
  [/^ACCESSOR_INVALID_FLOAT/, 'it has a number that is not finite'],
  [
    /^(TYPE_MISMATCH|UNDEFINED_PROPERTY|VALUE_NOT_IN|NODE_LOOP)|ALIGNMENT/,
    'it is not valid glTF 2.0',
  ],
];

async function listErrors(file: File, files: File[]): Promise<Issue[]> {
  const bytesOf = async (blob: Blob): Promise<Uint8Array> =>
    new Uint8Array(await blob.arrayBuffer());
  const { validateBytes } = await import('gltf-validator');
  const { issues } = await validateBytes(await bytesOf(file), {
    format:
      (await file.slice(0, 4).text()) === 'glTF' || /\.glb$/i.test(file.name) ? 'glb' : 'gltf',
    maxIssues: MAX_ISSUES,
    externalResourceFunction: (address) =>
      bytesOf(findCompanion(address, file, files) ?? new Blob()),
  });
  return issues.messages.filter(({ severity }) => severity === 0);
}

export async function describeDamage(file: File, files: File[], symptom: unknown): Promise<string> {
  const errors = await listErrors(file, files).catch((): Issue[] => []);
  for (const [code, meaning] of causes) {
    const found = errors.find((error) => code.test(error.code));
    if (!found) continue;
    const where = found.pointer && found.pointer !== '/' ? `${found.pointer}: ` : '';
    return `${meaning} (${where}${reasonOf(found.message.split('\n')[0])})`;
  }
  return `its meshes could not be decoded (${reasonOf(symptom)})`;
}
