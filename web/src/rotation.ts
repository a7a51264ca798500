import { number } from './binding/codec.js';
import { c } from './binding/core.js';
import { put, take } from './binding/scratch.js';
import * as abi from './generated/abi.js';

/** The same bits in every browser and in C, which `Math.sin` does not promise. */
export function quatFromAxisAngle(axis: abi.Vec3, degrees: number): abi.Quat {
  return take(abi.quat, (at) =>
    c.amble_quat_from_axis_angle(at, put(abi.vec3, axis, 'axis'), number(degrees, 'degrees')),
  );
}
