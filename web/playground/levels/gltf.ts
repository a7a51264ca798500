import {
  DoubleSide,
  Group,
  LoadingManager,
  type Material,
  type Mesh,
  MeshLambertMaterial,
  type MeshStandardMaterial,
  type Object3D,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { gridMaterial } from '../view/grid-material.js';
import { decodeAddress, findCompanion } from './files.js';
import { describeDamage } from './gltf-damage.js';
import { isMesh, listNames, type Model } from './model.js';

const KTX2 = 'KHR_texture_basisu';

const draco = new DRACOLoader();

/** What this file reads of a glTF file's JSON. */
interface Document {
  buffers?: { uri?: string }[];
  textures?: { source?: number; extensions?: Record<string, unknown> }[];
  extensionsRequired?: string[];
}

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

/** three.js takes a corner that is out of range, or not a number, without a word. */
function checkCorners({ geometry }: Mesh): void {
  if (!geometry.hasAttribute('position')) return;
  const { index } = geometry;
  const corners = geometry.getAttribute('position');
  for (let i = 0; i < (index ?? corners).count; i++) {
    const at = index?.getX(i) ?? i;
    if (!Number.isFinite(corners.getX(at) + corners.getY(at) + corners.getZ(at)))
      throw new Error('a corner is missing, or is not a finite number');
  }
}

function prepare(object: Object3D): void {
  if ('isLight' in object) object.layers.disableAll();
  if (!isMesh(object)) return;
  checkCorners(object);
  const { material } = object;
  object.material = Array.isArray(material) ? material.map(restyle) : restyle(material);
}

/** A file may name others. Only those dropped with it are read: nothing is fetched from anywhere. */
class Companions extends LoadingManager {
  readonly missingData: string[] = [];
  readonly missingTextures: string[] = [];
  readonly unreadableTextures: string[] = [];
  /** By the address that each was lent under; null if it is missing. */
  readonly #lent = new Map<string, File | null>();
  #buffers: Document['buffers'];

  constructor(model: File, files: File[]) {
    super();
    this.setURLModifier((address) => {
      if (/^(data|blob):/.test(address)) return address;
      const file = findCompanion(address, model, files) ?? null;
      const isData = this.#buffers?.some(({ uri }) => uri?.normalize() === address.normalize());
      const name = decodeAddress(address).replace(/.*[/\\]/, '');
      if (!file) (isData ? this.missingData : this.missingTextures).push(name);
      const standIn = URL.createObjectURL(file ?? new Blob());
      this.#lent.set(standIn, file);
      return standIn;
    });
    this.onError = (address) => {
      const file = this.#lent.get(address);
      if (file !== null) this.unreadableTextures.push(file?.name ?? 'an embedded image');
    };
  }

  /** Notes which addresses are data, and takes out KTX2 textures, which would stop the whole file. */
  survey(parser: GLTFParser): void {
    const json = parser.json as Document;
    this.#buffers = json.buffers;
    if (!json.extensionsRequired?.includes(KTX2)) return;
    this.unreadableTextures.push('those in KTX2');
    json.extensionsRequired = json.extensionsRequired.filter((name) => name !== KTX2);
    const loadTexture = parser.loadTexture.bind(parser);
    parser.loadTexture = (index) =>
      json.textures?.[index]?.source === undefined
        ? Promise.resolve(null as never)
        : loadTexture(index);
  }

  release(): void {
    for (const address of this.#lent.keys()) URL.revokeObjectURL(address);
  }
}

export async function readGltf(file: File, files: File[]): Promise<Omit<Model, 'name'>> {
  const companions = new Companions(file, files);
  const loader = new GLTFLoader(companions)
    .setDRACOLoader(draco)
    .setMeshoptDecoder(MeshoptDecoder)
    .register((parser) => {
      companions.survey(parser);
      return { name: 'companions' };
    });
  try {
    const { scenes, ...gltf } = await loader.parseAsync(await file.arrayBuffer(), '');
    const object = scenes.length > 0 ? gltf.scene : new Group();
    object.traverse(prepare);
    const { missingTextures: missing, unreadableTextures: unreadable } = companions;
    const notes = [
      missing.length > 0 && `Missing textures: ${listNames(missing)}. Drop them in with it.`,
      unreadable.length > 0 && `Textures that could not be read: ${listNames(unreadable)}.`,
    ];
    return { object, notes: notes.filter((note) => note !== false) };
  } catch (cause) {
    const { missingData } = companions;
    const reason =
      missingData.length > 0
        ? `it needs ${listNames(missingData)}: drop them in together`
        : await describeDamage(file, files, cause);
    throw new Error(reason, { cause });
  } finally {
    companions.release();
  }
}
