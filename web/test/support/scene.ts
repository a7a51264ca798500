import assert from 'node:assert/strict';
import { Body, init, Shape, type Vec3, World } from 'amble';

await init();

export const DT = 1 / 60;
export const SKIN = 0.005;
export const vec = (x: number, y: number, z: number): Vec3 => ({ x, y, z });

export function near(actual: number | undefined, expected: number, tolerance: number): void {
  const close = actual !== undefined && Math.abs(actual - expected) <= tolerance;
  assert.ok(close, `${actual ?? 'nothing'} is not ${expected} ± ${tolerance}`);
}

export function addBox(world: World, size: Vec3, position: Vec3): Body {
  return new Body(world, { shape: Shape.box(world, size), position });
}

/** Its top is at y = 0. */
export function worldWithFloor(): { world: World; floor: Body } {
  const world = new World();
  return { world, floor: addBox(world, vec(200, 1, 200), vec(0, -0.5, 0)) };
}

export function run(
  stepper: { step(dt: number): void },
  seconds: number,
  afterTick?: () => void,
): void {
  for (let tick = 0; tick < Math.round(seconds / DT); tick++) {
    stepper.step(DT);
    afterTick?.();
  }
}
