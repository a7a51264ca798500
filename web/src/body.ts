import { c, callbackPointers, view } from './binding/core.js';
import { put, putDef, take } from './binding/scratch.js';
import * as abi from './generated/abi.js';
import { Handle, idOf } from './handle.js';
import { type Filter, filterHandler, type Impulse, withObjects } from './reports.js';
import { Shape } from './shape.js';
import type { World } from './world.js';

type Replaced = 'shape' | 'context' | 'filter' | 'readMotion' | 'takeImpulse';

export interface BodyOptions extends Partial<Omit<abi.BodyDef, Replaced>> {
  shape: Shape;
  /** Default undefined. */
  userData?: unknown;
  /** Default none. */
  filter?: Filter | null;
  /** Gets what characters did to the body, as a step ends. May only read the world. Default none. */
  takeImpulse?: ((impulse: Impulse) => void) | null;
}

/** The pose and velocities have methods of their own. */
export type BodyChanges = Partial<Omit<BodyOptions, keyof abi.BodyMotion | 'userData'>>;

/** A shape placed in the world. Any body can move, carry characters and push them. */
export class Body extends Handle {
  constructor(world: World, { userData, ...options }: BodyOptions) {
    super(world);
    this.userData = userData;
    this.create(
      (w, id) => {
        const fields = this.#fields(options);
        return c.amble_body_create(w, putDef(abi.bodyDef, c.amble_body_def_init, fields), id);
      },
      () => {
        this.#adoptCallbacks(options);
        world.bodies.add(this);
      },
    );
  }

  #fields({ shape, filter, takeImpulse, ...rest }: BodyChanges): Partial<abi.BodyDef> {
    const fields: Partial<abi.BodyDef> = { ...rest, context: this.context, readMotion: 0 };
    if (shape !== undefined) fields.shape = idOf(shape, Shape, this.world, 'shape');
    if (filter !== undefined) fields.filter = filter ? callbackPointers().filter : 0;
    if (takeImpulse !== undefined)
      fields.takeImpulse = takeImpulse ? callbackPointers().takeImpulse : 0;
    return fields;
  }

  #adoptCallbacks({ filter, takeImpulse }: BodyChanges): void {
    if (filter) this.handlers.filter = filterHandler(this.world, filter);
    if (takeImpulse) {
      this.handlers.takeImpulse = (at) =>
        takeImpulse(withObjects(this.world, abi.impulse.read(view(), at)));
    }
  }

  /** Changes the options that are given. */
  configure(changes: BodyChanges): void {
    this.change((w, id) => {
      const current = (at: number, size: number): void =>
        this.ask(() => c.amble_body_get_def(w, id, at, size));
      return c.amble_body_set_def(w, id, putDef(abi.bodyDef, current, this.#fields(changes)));
    });
    this.#adoptCallbacks(changes);
  }

  /** Says where it has travelled to. The next step carries and pushes characters on the way. */
  move(position: abi.Vec3, rotation: abi.Quat = this.getMotion().rotation): void {
    this.#place(c.amble_body_move, position, rotation);
  }

  /** Puts it there without travelling: riders are left behind, and nothing is flung. */
  teleport(position: abi.Vec3, rotation: abi.Quat = this.getMotion().rotation): void {
    this.#place(c.amble_body_teleport, position, rotation);
  }

  #place(place: abi.Exports['amble_body_move'], position: abi.Vec3, rotation: abi.Quat): void {
    this.change((w, id) =>
      place(w, id, put(abi.vec3, position, 'position'), put(abi.quat, rotation, 'rotation')),
    );
  }

  /** For a kinematic or dynamic body; in m/s and rad/s. It holds until changed. */
  setVelocity(linear: abi.Vec3, angular: abi.Vec3 = { x: 0, y: 0, z: 0 }): void {
    this.change((w, id) =>
      c.amble_body_set_velocity(
        w,
        id,
        put(abi.vec3, linear, 'linear'),
        put(abi.vec3, angular, 'angular'),
      ),
    );
  }

  /** Reports a move and the velocity at its end, as a physics engine's adapter does. */
  setMotion(motion: abi.BodyMotion): void {
    this.change((w, id) => c.amble_body_set_motion(w, id, put(abi.bodyMotion, motion, 'motion')));
  }

  getMotion(): abi.BodyMotion {
    return take(abi.bodyMotion, (at) => this.ask((w, id) => c.amble_body_get_motion(w, id, at)));
  }

  destroy(): void {
    this.change(c.amble_body_destroy);
    this.world.bodies.remove(this);
    this.releaseContext();
  }
}
