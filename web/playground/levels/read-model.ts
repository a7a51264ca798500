import {
  DoubleSide,
  LoadingManager,
  type Material,
  Mesh,
  MeshLambertMaterial,
  type MeshStandardMaterial,
  type Object3D,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { gridMaterial } from '../view/grid-material.js';
import { palette } from '../view/palette.js';
import { parseObj } from './obj.js';

const MAX_FILE_BYTES = 500e6;

const draco = new DRACOLoader();

export interface Model {
  name: string;
  object: Object3D;
}

const isMesh = (object: Object3D): object is Mesh => 'isMesh' in object;

/** Metals would be black without an environment to mirror, so everything is made matt. */
function restyle(material: Material): Material {
  const { color, map, vertexColors, alphaTest, transparent, opacity } = material as Material &
    Partial<Pick<MeshStandardMaterial, 'color' | 'map'>>;
  const look = {
    color,
    vertexColors,
    alphaTest,
    transparent,
    opacity,
    side: DoubleSide,
    flatShading: true,
  };
  return map ? new MeshLambertMaterial({ ...look, map }) : gridMaterial(look, 'world');
}

/** A file may name others. Only those dropped with it are read: nothing is fetched from anywhere. */
async function readGltf(file: File, companions: File[]): Promise<Object3D> {
  const addresses: string[] = [];
  const missing: string[] = [];
  const manager = new LoadingManager().setURLModifier((address) => {
    if (/^(data|blob):/.test(address)) return address;
    const name = address.split('/').pop() ?? '';
    const companion = companions.find((each) => [each.name, encodeURI(each.name)].includes(name));
    if (!companion) missing.push(name);
    const standIn = URL.createObjectURL(companion ?? new Blob());
    addresses.push(standIn);
    return standIn;
  });
  try {
    const loader = new GLTFLoader(manager).setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
    const { scene } = await loader.parseAsync(await file.arrayBuffer(), '');
    scene.traverse((object) => {
      if (isMesh(object))
        object.material = Array.isArray(object.material)
          ? object.material.map(restyle)
          : restyle(object.material);
      if ('isLight' in object) object.layers.disableAll();
    });
    return scene;
  } catch (cause) {
    if (missing.length > 0)
      throw new Error(`it needs ${missing.join(', ')}: drop them in together`, { cause });
    throw new Error(
      `it is damaged, or not glTF 2.0 that three.js reads (${cause instanceof Error ? cause.message : 'unknown error'})`,
      { cause },
    );
  } finally {
    for (const address of addresses) URL.revokeObjectURL(address);
  }
}

async function readObj(file: File): Promise<Object3D> {
  const material = gridMaterial(
    { color: palette.stone, side: DoubleSide, flatShading: true },
    'world',
  );
  const geometry = parseObj(await file.text());
  geometry.computeVertexNormals();
  return new Mesh(geometry, material);
}

/** The file among several that is the model. */
export function mainFile(files: File[]): File | undefined {
  return files.find(({ name }) => /\.(glb|gltf|obj)$/i.test(name)) ?? files[0];
}

export async function readModel(file: File, companions: File[]): Promise<Model> {
  const kind = /\.(glb|gltf|obj)$/i.exec(file.name)?.[1]?.toLowerCase();
  if (!kind) throw new Error('only .glb, .gltf and .obj files can be opened');
  if (file.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES / 1e6} MB`);
  const object = await (kind === 'obj' ? readObj(file) : readGltf(file, companions));
  object.traverse((each) => (each.castShadow = each.receiveShadow = true));
  return { name: file.name, object };
}

/** Frees what the graphics card holds of it. */
export function disposeModel({ object }: Model): void {
  object.traverse((each) => {
    if (!isMesh(each)) return;
    each.geometry.dispose();
    for (const material of [each.material].flat()) {
      (material as Partial<MeshLambertMaterial>).map?.dispose();
      material.dispose();
    }
  });
}
