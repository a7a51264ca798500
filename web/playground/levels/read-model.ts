import { DoubleSide, Mesh } from 'three';
import { gridMaterial } from '../view/grid-material.js';
import { palette } from '../view/palette.js';
import { listModelFiles, MODEL_EXTENSION } from './files.js';
import { readGltf } from './gltf.js';
import { listNames, type Model } from './model.js';
import { parseObj } from './obj.js';

const MAX_FILE_BYTES = 500e6;

async function readObj(file: File): Promise<Omit<Model, 'name'>> {
  const material = gridMaterial(
    { color: palette.stone, side: DoubleSide, flatShading: true },
    'world',
  );
  const text = await file.text();
  const geometry = parseObj(text);
  geometry.computeVertexNormals();
  const notes = /^mtllib\s/m.test(text)
    ? ["An OBJ file's materials and textures are not read."]
    : [];
  return { object: new Mesh(geometry, material), notes };
}

/** `files` are all that were dropped, `file` among them. */
export async function readModel(file: File, files: File[]): Promise<Model> {
  const { name, size } = file;
  if (!MODEL_EXTENSION.test(name)) throw new Error('only .glb, .gltf and .obj files can be opened');
  if (size === 0) throw new Error('it is empty');
  if (size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1e6} MB`);
  if ((await file.slice(0, 23).text()) === 'version https://git-lfs')
    throw new Error('it is a Git LFS pointer, so run "git lfs pull" to get the model');
  const { object, notes } = await (/\.obj$/i.test(name) ? readObj(file) : readGltf(file, files));
  object.traverse((each) => (each.castShadow = each.receiveShadow = true));
  const others = listModelFiles(files).filter((other) => other !== file);
  if (others.length > 0) notes.push(`Not opened: ${listNames(others.map((other) => other.name))}.`);
  return { name, object, notes };
}
