import type { Pose } from 'amble';
import { CapsuleGeometry, Group, Mesh, MeshPhongMaterial, TorusGeometry } from 'three';
import { palette } from './palette.js';

/** A character as it is drawn: its capsule, with a visor and a pack to show which way it faces. */
export class Avatar extends Group {
  readonly skin: MeshPhongMaterial;
  readonly #capsule: Mesh;
  readonly #head = new Group();
  #radius = 0;
  #height = 0;

  constructor(color: number, opacity = 1) {
    super();
    const look = { shininess: 50, specular: 0x333333, opacity, transparent: opacity < 1 };
    this.skin = new MeshPhongMaterial({ color, ...look });
    this.#capsule = new Mesh(undefined, this.skin);
    this.#capsule.castShadow = opacity === 1;

    const visor = new Mesh(
      new TorusGeometry(0.72, 0.36, 12, 24, 2),
      new MeshPhongMaterial({ color: palette.ink, ...look }),
    );
    visor.rotation.set(Math.PI / 2, 0, Math.PI / 2 - 1);
    const pack = new Mesh(
      new CapsuleGeometry(0.55, 0.7, 8, 16),
      new MeshPhongMaterial({ color: palette.white, ...look }),
    );
    pack.position.set(0, -1.15, -0.85);
    pack.scale.z = 0.65;
    this.add(this.#capsule, this.#head.add(visor, pack));
  }

  show(pose: Pose, radius: number, height: number): void {
    this.position.copy(pose.position);
    this.quaternion.set(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w);
    if (radius === this.#radius && height === this.#height) return;
    [this.#radius, this.#height] = [radius, height];
    this.#capsule.geometry.dispose();
    this.#capsule.geometry = new CapsuleGeometry(radius, height - 2 * radius, 12, 32).translate(
      0,
      height / 2,
      0,
    );
    this.#head.position.y = height - 1.15 * radius;
    this.#head.scale.setScalar(radius);
  }
}
