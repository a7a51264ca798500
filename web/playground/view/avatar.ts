import type { CharacterState, Pose } from 'amble';
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshPhongMaterial,
  TorusGeometry,
} from 'three';
import { createDog } from './dog.js';
import { palette } from './palette.js';

export type Outline = Pick<CharacterState, 'shape' | 'radius' | 'height' | 'length'>;

function createUpright({ shape, radius, height }: Outline): BufferGeometry {
  if (shape === 'box') return new BoxGeometry(2 * radius, height, 2 * radius);
  if (shape === 'cylinder') return new CylinderGeometry(radius, radius, height, 32);
  return new CapsuleGeometry(radius, Math.max(0, height - 2 * radius), 12, 32);
}

/** A character as it is drawn: its shape, with a visor and a pack to show which way it faces. */
export class Avatar extends Group {
  readonly skin: MeshPhongMaterial;
  readonly #body: Mesh;
  /** The dark parts of a dog. */
  readonly #markings: Mesh;
  readonly #head = new Group();
  #shown = '';

  constructor(color: number, opacity = 1) {
    super();
    const look = { shininess: 50, specular: 0x333333, opacity, transparent: opacity < 1 };
    this.skin = new MeshPhongMaterial({ color, ...look });
    const dark = new MeshPhongMaterial({ color: palette.ink, ...look });
    this.#body = new Mesh(undefined, this.skin);
    this.#body.castShadow = opacity === 1;
    this.#markings = new Mesh(undefined, dark);

    const visor = new Mesh(new TorusGeometry(0.72, 0.36, 12, 24, 2), dark);
    visor.rotation.set(Math.PI / 2, 0, Math.PI / 2 - 1);
    const pack = new Mesh(
      new CapsuleGeometry(0.55, 0.7, 8, 16),
      new MeshPhongMaterial({ color: palette.white, ...look }),
    );
    pack.position.set(0, -1.15, -0.85);
    pack.scale.z = 0.65;
    this.add(this.#body, this.#markings, this.#head.add(visor, pack));
  }

  show(pose: Pose, outline: Outline): void {
    this.position.copy(pose.position);
    this.quaternion.set(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
    const { shape, radius, height, length } = outline;
    const wanted = [shape, radius, height, length].join();
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    this.#body.geometry.dispose();
    this.#markings.geometry.dispose();
    this.#markings.visible = length > 0;
    this.#head.visible = length === 0;
    if (length > 0) {
      [this.#body.geometry, this.#markings.geometry] = createDog(radius, length);
      return;
    }
    this.#body.geometry = createUpright(outline).translate(0, height / 2, 0);
    this.#head.position.y = height - 1.15 * radius;
    // A box would hide most of the visor.
    this.#head.scale.set(radius, radius, shape === 'box' ? 1.2 * radius : radius);
  }
}
