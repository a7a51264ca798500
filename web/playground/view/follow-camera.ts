import { MathUtils, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import type { Station } from '../level.js';
import type { ShownPlayer } from '../simulation/simulation.js';
import { CameraProbe } from './camera-probe.js';

const UP_RESPONSE = 0.12; // s to close 63% of the gap, as are the next two
const HEIGHT_RESPONSE = 0.09;
const RETREAT_RESPONSE = 0.25;
const LOOK_AHEAD = 0.06; // radians above the character
/** Degrees from top to bottom. An upright screen gets more, until it sees as much from side to side. */
const FIELD_OF_VIEW = { least: 52, most: 80 };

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
    super(FIELD_OF_VIEW.least, 1, 0.1, 600);
  }

  fit(aspect: number): void {
    const { least, most } = FIELD_OF_VIEW;
    const upright = 2 * Math.atan(Math.tan(MathUtils.degToRad(least / 2)) / aspect);
    this.fov = MathUtils.clamp(MathUtils.radToDeg(upright), least, most);
    this.aspect = aspect;
    this.updateProjectionMatrix();
  }

  reset({ yaw, pitch, distance }: Station['view']): void {
    this.up.set(0, 1, 0);
    this.forward.set(0, 0, -1).applyAxisAngle(this.up, yaw);
    this.#pitch = pitch;
    this.#distance = this.#wantedDistance = distance;
    this.#pivot = null;
  }

  /** What `reset` takes to put it back as it is now, where up is +Y. */
  get orbit(): Station['view'] {
    const yaw = Math.atan2(-this.forward.x, -this.forward.z);
    return { yaw, pitch: this.#pitch, distance: this.#wantedDistance };
  }

  /** In radians, to the right and down. */
  turn(right: number, down: number): void {
    this.forward.applyAxisAngle(this.up, -right);
    this.#pitch = MathUtils.clamp(this.#pitch + down, -1.2, 1.45);
  }

  scaleDistance(factor: number): void {
    const wanted = MathUtils.clamp(this.#wantedDistance * factor, 1.5, 40);
    // At once, since a paused game draws only one frame for it.
    this.#distance *= wanted / this.#wantedDistance;
    this.#wantedDistance = wanted;
  }

  #turnUp(up: Vector3, elapsed: number): void {
    const whole = new Quaternion().setFromUnitVectors(this.up, up);
    const turn = new Quaternion().slerp(whole, share(elapsed, UP_RESPONSE));
    this.up.applyQuaternion(turn).normalize();
    this.forward.applyQuaternion(turn).projectOnPlane(this.up).normalize();
  }

  follow(player: ShownPlayer, elapsed: number): void {
    const { position, rotation } = player.pose;
    const { height } = player;
    const up = new Vector3(0, 1, 0).applyQuaternion(rotation);
    this.#turnUp(up, elapsed);

    const probe = new CameraProbe(player, up);

    // The pivot lags along up alone, which irons out steps and crouching and keeps steering tight.
    const head = new Vector3()
      .copy(position)
      .addScaledVector(up, Math.max(height - 0.3, height / 2));
    const lag = this.#pivot
      ? this.#pivot.sub(head).dot(up) * (1 - share(elapsed, HEIGHT_RESPONSE))
      : 0;
    const allowedLag =
      Math.sign(lag) * probe.room(head, up.clone().multiplyScalar(MathUtils.clamp(lag, -1, 1)));
    const pivot = (this.#pivot = head.addScaledVector(up, allowedLag));

    const back = this.forward
      .clone()
      .multiplyScalar(-Math.cos(this.#pitch))
      .addScaledVector(this.up, Math.sin(this.#pitch));
    const room = probe.room(pivot, back.clone().multiplyScalar(this.#wantedDistance));
    this.#distance = Math.min(
      room,
      MathUtils.lerp(this.#distance, room, share(elapsed, RETREAT_RESPONSE)),
    );
    this.position.copy(pivot).addScaledVector(back, this.#distance);
    probe.leaveCrushers(this.position);
    this.lookAt(back.negate().add(this.position));
    this.rotateX(LOOK_AHEAD);
  }

  /** Whether a wall has pushed it into the character. */
  get isCrowded(): boolean {
    return this.#distance < 0.6;
  }
}
