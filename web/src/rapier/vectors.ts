import type { Quat, Vec3 } from '../generated/abi.js';

export function toPoints(coordinates: ArrayLike<number>): Vec3[] {
  return Array.from({ length: coordinates.length / 3 }, (_, i) => ({
    x: coordinates[3 * i] ?? NaN,
    y: coordinates[3 * i + 1] ?? NaN,
    z: coordinates[3 * i + 2] ?? NaN,
  }));
}

export function rotate({ x, y, z, w }: Quat, v: Vec3): Vec3 {
  const t = { x: 2 * (y * v.z - z * v.y), y: 2 * (z * v.x - x * v.z), z: 2 * (x * v.y - y * v.x) };
  return {
    x: v.x + w * t.x + y * t.z - z * t.y,
    y: v.y + w * t.y + z * t.x - x * t.z,
    z: v.z + w * t.z + x * t.y - y * t.x,
  };
}
