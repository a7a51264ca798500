import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  CustomBlending,
  OneFactor,
  type Texture,
  Group,
  MathUtils,
  DoubleSide,
  Mesh,
  MeshLambertMaterial,
  Quaternion,
  type Sprite,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import type { Part, Piece, Rule, Station } from '../level.js';
import { gridMaterial } from '../view/grid-material.js';
import { createLabel } from '../view/label.js';
import type { Triple } from './pieces.js';

export interface StationPlan extends Pick<Station, 'id' | 'title' | 'hint' | 'lends'> {
  /** m from the station's middle. */
  start: Triple;
  /** m; where its name is painted. Default: just behind the start. */
  nameAt?: Triple;
  view?: Partial<Station['view']>;
  /** m; half the side of its pad. Default 12. */
  radius?: number;
  build: (yard: Yard) => void;
}

export interface PartOptions extends Partial<Pick<Part, 'name' | 'surface' | 'mass' | 'hinge'>> {
  /** m; the part's origin. Default: the station's middle. */
  at?: Triple;
  rotation?: Quaternion;
  /** How far it has moved from `at`, and how it has turned, after so many seconds. */
  script?: (time: number) => { offset?: Triple; rotation?: Quaternion };
}

/** The ground is drawn after the sky and before its paint. */
export const GROUND_ORDER = -100;

const solidMaterial = gridMaterial({ vertexColors: true });

function painted({ solid, position, rotation, color }: Piece): BufferGeometry {
  const geometry = solid.geometry.index ? solid.geometry.toNonIndexed() : solid.geometry.clone();
  const colors = new Float32Array(3 * geometry.getAttribute('position').count);
  const tint = new Color(color);
  for (let i = 0; i < colors.length; i += 3) tint.toArray(colors, i);
  return geometry
    .deleteAttribute('uv')
    .setAttribute('color', new BufferAttribute(colors, 3))
    .applyQuaternion(rotation)
    .translate(position.x, position.y, position.z);
}

export function createMesh(pieces: Piece[]): Mesh {
  const mesh = new Mesh(mergeGeometries(pieces.map(painted)), solidMaterial);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

/** Makes a part see-through, as glass or water is. */
export function glaze({ object }: Part, opacity: number): void {
  const look = {
    vertexColors: true,
    transparent: true,
    opacity,
    side: DoubleSide,
    depthWrite: false,
  };
  Object.assign(object, { material: new MeshLambertMaterial(look), castShadow: false });
}

/** Where a station is built. Positions are given from its middle. */
export class Yard {
  readonly object = new Group();
  readonly parts: Part[] = [];
  readonly labels: Sprite[] = [];
  readonly rules: Rule[] = [];
  readonly animations: ((time: number, eye: Vector3) => void)[] = [];
  begin: Station['begin'];
  #decals = 0;

  constructor(readonly center: Vector3) {}

  toWorld(at: Triple): Vector3 {
    return new Vector3(...at).add(this.center);
  }

  add(
    pieces: Piece[],
    { at = [0, 0, 0], rotation = new Quaternion(), script, ...rest }: PartOptions = {},
  ): Part {
    const object = createMesh(pieces);
    const position = this.toWorld(at);
    object.position.copy(position);
    object.quaternion.copy(rotation);
    const part: Part = {
      name: '',
      surface: {},
      ...rest,
      pieces,
      object,
      start: { position, rotation },
    };
    if (script) {
      part.script = (time) => {
        const now = script(time);
        return {
          position: new Vector3(...(now.offset ?? [0, 0, 0])).add(position),
          rotation: now.rotation ?? rotation,
        };
      };
    }
    this.parts.push(part);
    this.object.add(object);
    return part;
  }

  /** Pieces that are only for show. */
  decorate(pieces: Piece[]): void {
    const mesh = createMesh(pieces);
    mesh.position.copy(this.center);
    this.object.add(mesh);
  }

  /**
   * Paints a flat shape, given in the XY plane, on the ground. Paint goes on in order, before all
   * else and without a depth test, so it cannot flicker at any distance.
   */
  decal(shape: BufferGeometry, at: Triple, color: number, alphaMap: Texture | null = null): void {
    const look = {
      color,
      alphaMap,
      depthTest: false,
      // Blended, yet not `transparent`, which would have it drawn last.
      blending: CustomBlending,
      blendSrcAlpha: OneFactor,
    };
    const mesh = new Mesh(shape.rotateX(-Math.PI / 2), gridMaterial(look, 'world'));
    mesh.position.copy(this.toWorld(at));
    mesh.renderOrder = GROUND_ORDER + ++this.#decals;
    mesh.receiveShadow = true;
    this.object.add(mesh);
  }

  /** A label that stays at `at`, or that rides on a part, `at` from its origin. */
  label(text: string, at: Triple, part?: Part): void {
    const sprite = createLabel(text, 0.46);
    sprite.position.copy(part ? new Vector3(...at) : this.toWorld(at));
    (part?.object ?? this.object).add(sprite);
    this.labels.push(sprite);
  }
}

/** s that a mover takes to start or to stop. */
const RAMP = 0.5;

/** Goes from 0 to 1 and back in `period` seconds, at a steady speed between rests at both ends. */
export function shuttle(time: number, period: number): number {
  const [rest, trip] = [0.15 * period, 0.35 * period];
  const fromHome = Math.abs(time - period * Math.round(time / period));
  const elapsed = MathUtils.clamp(fromHome - rest / 2, 0, trip);
  const rampLoss = (within: number): number => Math.max(0, RAMP - within) ** 2 / (2 * RAMP);
  return (elapsed - RAMP / 2 + rampLoss(elapsed) - rampLoss(trip - elapsed)) / (trip - RAMP);
}
