import type { Pose, World } from 'amble';
import { MathUtils, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import type { Station } from '../level.js';

const UP_RESPONSE = 0.12; // s to close 63% of the gap, as are the next two
const HEIGHT_RESPONSE = 0.09;
const RETREAT_RESPONSE = 0.25;
const LOOK_AHEAD = 0.06; // radians above the character
const PROBE_RADIUS = 0.2; // m; holds the near plane's corners

const share = (elapsed: number, response: number): number => 1 - Math.exp(-elapsed / response);

/** Orbits a character about that character's own up, and stays out of walls. */
export class FollowCamera extends PerspectiveCamera {
  /** Unit, and square to `up`. It is carried along as up turns, so a planet has no poles. */
  readonly forward = new Vector3(0, 0, -1);
  #pitch = 0;
  #wantedDistance = 0;
  #distance = 0;
  #pivot: Vector3 | null = null;

  constructor() {
    super(52, 1, 0.1, 600);
  }

  reset({ yaw, pitch, distance }: Station['view']): void {
    this.up.set(0, 1, 0);
    this.forward.set(0, 0, -1).applyAxisAngle(this.up, yaw);
    this.#pitch = pitch;
    this.#distance = this.#wantedDistance = distance;
    this.#pivot = null;
  }

  /** In radians, to the right and down. */
  turn(right: number, down: number): void {
    this.forward.applyAxisAngle(this.up, -right);
    this.#pitch = MathUtils.clamp(this.#pitch + down, -1.2, 1.45);
  }

  scaleDistance(factor: number): void {
    this.#wantedDistance = MathUtils.clamp(this.#wantedDistance * factor, 1.5, 40);
  }

  #turnUp(up: Vector3, elapsed: number): void {
    const whole = new Quaternion().setFromUnitVectors(this.up, up);
    const turn = new Quaternion().slerp(whole, share(elapsed, UP_RESPONSE));
    this.up.applyQuaternion(turn).normalize();
    this.forward.applyQuaternion(turn).projectOnPlane(this.up).normalize();
  }

  follow(world: World, { position, rotation }: Pose, height: number, elapsed: number): void {
    const up = new Vector3(0, 1, 0).applyQuaternion(rotation);
    this.#turnUp(up, elapsed);

    const free = (from: Vector3, travel: Vector3): number =>
      world.castCapsule({ a: from, b: from, radius: PROBE_RADIUS }, travel)?.distance ??
      travel.length();

    // The pivot lags along up alone, which irons out steps and crouching and keeps steering tight.
    const head = new Vector3()
      .copy(position)
      .addScaledVector(up, Math.max(height - 0.3, height / 2));
    const lag = this.#pivot
      ? this.#pivot.sub(head).dot(up) * (1 - share(elapsed, HEIGHT_RESPONSE))
      : 0;
    const allowedLag =
      Math.sign(lag) * free(head, up.clone().multiplyScalar(MathUtils.clamp(lag, -1, 1)));
    const pivot = (this.#pivot = head.addScaledVector(up, allowedLag));

    const back = this.forward
      .clone()
      .multiplyScalar(-Math.cos(this.#pitch))
      .addScaledVector(this.up, Math.sin(this.#pitch));
    const room = free(pivot, back.clone().multiplyScalar(this.#wantedDistance));
    this.#distance = Math.min(
      room,
      MathUtils.lerp(this.#distance, room, share(elapsed, RETREAT_RESPONSE)),
    );
    this.position.copy(pivot).addScaledVector(back, this.#distance);
    this.lookAt(back.negate().add(this.position));
    this.rotateX(LOOK_AHEAD);
  }

  /** Whether a wall has pushed it into the character. */
  get isCrowded(): boolean {
    return this.#distance < 0.6;
  }
}
