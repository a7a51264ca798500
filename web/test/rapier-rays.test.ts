import assert from 'node:assert/strict';
import { test } from 'node:test';
import RAPIER from '@dimforge/rapier3d-compat';
import type { Quat, Vec3 } from 'amble';
import { createScene } from './support/rapier.js';
import { DT, vec } from './support/scene.js';

const SHAPES_OF_EACH_KIND = process.env.AMBLE_THOROUGH ? 200 : 8;
const RAYS = 40;
const RAY_LENGTH = 30;

let state = Number(process.env.AMBLE_SEED ?? 1);

function between(low: number, high: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return low + ((high - low) * state) / 2 ** 32;
}

const below = (count: number) => Math.floor(between(0, count));
const oneOf = <T>(...choices: T[]) => choices[below(choices.length)] as T;
const within = (reach: number) =>
  vec(between(-reach, reach), between(-reach, reach), between(-reach, reach));
const along = (a: Vec3, b: Vec3, by: number) => vec(a.x + b.x * by, a.y + b.y * by, a.z + b.z * by);
const unit = (a: Vec3) => along(vec(0, 0, 0), a, 1 / Math.hypot(a.x, a.y, a.z));
const size = () => between(0.2, 2);
const border = () => between(0.01, 0.5);
const numbers = (count: number, reach: number) =>
  Float32Array.from({ length: count }, () => between(-reach, reach));

function turn(): Quat {
  const angle = between(0, Math.PI);
  return { ...along(vec(0, 0, 0), unit(within(1)), Math.sin(angle)), w: Math.cos(angle) };
}

const convex = {
  ball: () => new RAPIER.Ball(size()),
  cuboid: () => new RAPIER.Cuboid(size(), size(), size()),
  'flat cuboid': () =>
    new RAPIER.Cuboid(
      ...oneOf<[number, number, number]>(
        [0, size(), size()],
        [size(), 0, size()],
        [size(), size(), 0],
      ),
    ),
  'round cuboid': () => new RAPIER.RoundCuboid(size(), oneOf(0, size()), size(), border()),
  capsule: () => new RAPIER.Capsule(oneOf(0, size(), size()), size()),
  cylinder: () => new RAPIER.Cylinder(oneOf(0, size(), size()), size()),
  'round cylinder': () => new RAPIER.RoundCylinder(size(), size(), border()),
  cone: () => new RAPIER.Cone(size(), size()),
  'round cone': () => new RAPIER.RoundCone(size(), size(), border()),
  triangle: () => new RAPIER.Triangle(within(3), within(3), within(3)),
  'round triangle': () => new RAPIER.RoundTriangle(within(2), within(2), within(2), border()),
  hull: () => new RAPIER.ConvexPolyhedron(numbers(3 * (4 + below(40)), 2), null),
  'round hull': () =>
    new RAPIER.RoundConvexPolyhedron(numbers(3 * (4 + below(40)), 2), null, border()),
};

const kinds: Record<string, () => RAPIER.Shape> = {
  ...convex,
  'half-space': () => new RAPIER.HalfSpace(unit(within(1))),
  mesh() {
    const { FIX_INTERNAL_EDGES, MERGE_DUPLICATE_VERTICES, DELETE_DEGENERATE_TRIANGLES } =
      RAPIER.TriMeshFlags;
    const indices = Uint32Array.from({ length: 3 * (3 + below(30)) }, (_, i) =>
      i < 3 ? i : below(20),
    );
    return new RAPIER.TriMesh(
      numbers(60, 2),
      indices,
      oneOf(undefined, FIX_INTERNAL_EDGES, MERGE_DUPLICATE_VERTICES, DELETE_DEGENERATE_TRIANGLES),
    );
  },
  'height field'() {
    const [rows, columns] = [1 + below(12), 1 + below(12)];
    const scale = vec(between(2, 8), between(-1, 1), between(2, 8));
    return new RAPIER.Heightfield(
      rows,
      columns,
      numbers((rows + 1) * (columns + 1), 1),
      scale,
      oneOf(undefined, RAPIER.HeightFieldFlags.FIX_INTERNAL_EDGES),
    );
  },
  voxels() {
    const points = numbers(3 * (5 + below(60)), 2);
    return new RAPIER.Voxels(
      oneOf<Float32Array | Int32Array>(points, Int32Array.from(points, Math.floor)),
      vec(between(0.2, 1), between(0.2, 1), between(0.2, 1)),
    );
  },
  compound() {
    const shapes = Array.from({ length: 1 + below(5) }, () =>
      oneOf<() => RAPIER.Shape>(...Object.values(convex))(),
    );
    return new RAPIER.Compound(
      shapes,
      shapes.map(() => within(1)),
      shapes.map(turn),
    );
  },
};

/** m. A millimetre, and what 64 sides take from the largest radius. */
const TOLERANCE = 0.001 + 2 * (1 - Math.cos(Math.PI / 64));

for (const [name, create] of Object.entries(kinds)) {
  test(`a random ${name} is met where Rapier's rays meet it`, () => {
    let hits = 0;
    for (let i = 0; i < SHAPES_OF_EACH_KIND; i++) {
      const { world, physics, adapter } = createScene({ floor: false });
      const { x, y, z } = within(1);
      const body = oneOf(
        undefined,
        RAPIER.RigidBodyDesc.fixed(),
        RAPIER.RigidBodyDesc.kinematicPositionBased(),
      );
      const collider = physics.createCollider(
        new RAPIER.ColliderDesc(create()).setTranslation(x, y, z).setRotation(turn()),
        body && physics.createRigidBody(body.setRotation(turn())),
      );
      adapter.step(DT);
      assert.deepEqual(adapter.skipped, []);
      for (let ray = 0; ray < RAYS; ray++) {
        const direction = unit(within(1));
        const origin = along(
          along(collider.translation(), within(1.5), 1),
          direction,
          -RAY_LENGTH / 2,
        );
        if (collider.containsPoint(origin)) continue;
        const theirs = collider.castRay(new RAPIER.Ray(origin, direction), RAY_LENGTH, true);
        const ours = world.castRay(origin, along(vec(0, 0, 0), direction, RAY_LENGTH));
        // Along a ray that grazes, a small gap is a long way, so each hit is held against the other's surface.
        const label = `shape ${i}, ray ${ray}: ${String(ours?.distance)} and ${theirs}`;
        if (theirs >= 0 && !(ours && ours.distance <= theirs + TOLERANCE)) {
          // Rapier's rays end up to some millimetres off a rounded shape.
          const { point } =
            collider.projectPoint(along(origin, direction, theirs), true) ?? assert.fail();
          assert.ok(world.findPenetration({ a: point, b: point, radius: TOLERANCE }), label);
        }
        if (ours && !(theirs >= 0 && theirs <= ours.distance + TOLERANCE)) {
          assert.ok(
            collider.intersectsShape(new RAPIER.Ball(TOLERANCE), ours.point, turn()),
            label,
          );
        }
        hits += Number(theirs >= 0);
      }
      world.destroy();
      physics.free();
    }
    assert.ok(hits > SHAPES_OF_EACH_KIND, `only ${hits} rays hit`);
  });
}
