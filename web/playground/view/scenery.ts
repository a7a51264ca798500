import {
  BackSide,
  BufferAttribute,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  Quaternion,
  Scene,
  SphereGeometry,
  Vector3,
  WebGLRenderer,
} from 'three';
import type { FollowCamera } from './follow-camera.js';
import { palette } from './palette.js';

const TO_SUN = new Vector3(-0.6, 0.8, 0.27).normalize();
const SHADOW_REACH = 36; // m from its middle

function createSky(): Mesh {
  const geometry = new SphereGeometry(1, 16, 48);
  const positions = geometry.getAttribute('position');
  const colors = new BufferAttribute(new Float32Array(3 * positions.count), 3);
  for (let i = 0; i < positions.count; i++) {
    const blend = 1 - Math.exp(-4.5 * Math.max(0, positions.getY(i)));
    new Color(palette.horizon).lerp(new Color(palette.zenith), blend).toArray(colors.array, 3 * i);
  }
  geometry.setAttribute('color', colors);
  const sky = new Mesh(
    geometry,
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false, depthWrite: false }),
  );
  sky.renderOrder = -1000;
  return sky;
}

/** The renderer, the sky and the light. */
export class Scenery {
  readonly scene = new Scene();
  readonly #renderer: WebGLRenderer;
  readonly #sun = new DirectionalLight(0xfff0d8, 2.05);
  readonly #sky = createSky();
  readonly #size = { width: 0, height: 0 };

  constructor(canvas: HTMLCanvasElement, quality: 'high' | 'low') {
    this.#renderer = new WebGLRenderer({ canvas, antialias: quality === 'high' });
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, quality === 'high' ? 2 : 1));
    this.#renderer.shadowMap.enabled = true;

    const { shadow } = this.#sun;
    this.#sun.castShadow = true;
    shadow.mapSize.setScalar(quality === 'high' ? 4096 : 512);
    Object.assign(shadow, {
      normalBias: (3 * SHADOW_REACH) / shadow.mapSize.x,
      bias: -0.0001,
      intensity: 0.85,
      radius: 2,
    });
    Object.assign(shadow.camera, {
      left: -SHADOW_REACH,
      right: SHADOW_REACH,
      top: SHADOW_REACH,
      bottom: -SHADOW_REACH,
      far: 200,
    });

    // Indoors everything is in shadow, and a second light tells one wall from another.
    const fill = new DirectionalLight(0xffffff, 0.55);
    fill.position.set(0.35, -0.1, 0.9);
    this.scene.add(fill);

    this.scene.fog = new Fog(palette.horizon, 35, 170);
    this.scene.add(
      this.#sky,
      this.#sun,
      this.#sun.target,
      new HemisphereLight(0xd2e2ff, 0xe2e0e4, 1.95),
    );
  }

  /** Keeps the shadows in view, moving them by whole texels so that their edges do not crawl. */
  #aimSun(camera: FollowCamera): void {
    const { shadow, target } = this.#sun;
    const toWorld = shadow.camera.getWorldQuaternion(new Quaternion());
    const texel = (2 * SHADOW_REACH) / shadow.mapSize.x;
    camera
      .getWorldDirection(target.position)
      .multiplyScalar(SHADOW_REACH / 2)
      .add(camera.position);
    target.position
      .applyQuaternion(toWorld.clone().invert())
      .divideScalar(texel)
      .round()
      .multiplyScalar(texel)
      .applyQuaternion(toWorld);
    this.#sun.position.copy(target.position).addScaledVector(TO_SUN, 100);
  }

  render(camera: FollowCamera): void {
    const { clientWidth: width, clientHeight: height } = this.#renderer.domElement;
    if (width !== this.#size.width || height !== this.#size.height) {
      Object.assign(this.#size, { width, height });
      this.#renderer.setSize(width, height, false);
      camera.fit(width / height);
    }
    this.#sky.position.copy(camera.position);
    this.#aimSun(camera);
    this.#renderer.render(this.scene, camera);
  }
}
