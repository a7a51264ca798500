import type { World } from 'amble';
import type { Triangles } from 'amble/three';
import { Triangle, Vector3 } from 'three';

const CANDIDATES = 500;
const LEVEL_ENOUGH = Math.cos(Math.PI / 6);

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** The middles of the largest triangles that are level enough to stand on. */
function floors({ origin, vertices }: Triangles): { point: Vector3; facesUp: boolean }[] {
  const [triangle, normal] = [new Triangle(), new Vector3()];
  const found = [];
  for (let i = 0; i < vertices.length; i += 9) {
    [triangle.a, triangle.b, triangle.c].forEach((corner, k) =>
      corner.fromArray(vertices, i + 3 * k),
    );
    if (Math.abs(triangle.getNormal(normal).y) < LEVEL_ENOUGH) continue;
    found.push({
      point: triangle.getMidpoint(new Vector3()).add(origin),
      facesUp: normal.y > 0,
      area: triangle.getArea(),
    });
  }
  return found.sort((a, b) => b.area - a.area).slice(0, CANDIDATES);
}

/**
 * A place with room to stand and to look around, near the middle of the floors. Winding tells a
 * floor from the top of a ceiling, where the file has it right.
 */
export function findStart(world: World, triangles: Triangles): Vector3 | null {
  const candidates = floors(triangles);
  const middle = new Vector3(
    ...(['x', 'y', 'z'] as const).map((axis) => median(candidates.map(({ point }) => point[axis]))),
  );
  candidates.sort(
    (a, b) =>
      Number(b.facesUp) - Number(a.facesUp) ||
      a.point.distanceTo(middle) - b.point.distanceTo(middle),
  );
  for (const radius of [1, 0.35]) {
    const roomy = candidates.find(({ point: { x, y, z } }) => {
      const capsule = { a: { x, y: y + 1.2 * radius, z }, b: { x, y: y + 1.5, z }, radius };
      return !world.findPenetration(capsule);
    });
    if (roomy) return roomy.point;
  }
  return null;
}

/** The heading, in radians left of -Z, with the most room for the camera behind and a walk ahead. */
export function findOpenHeading(world: World, start: Vector3): number {
  const eye = start.clone().setY(start.y + 1.5);
  const room = (yaw: number, reach: number): number => {
    const travel = new Vector3(-Math.sin(yaw), 0, -Math.cos(yaw)).multiplyScalar(reach);
    return world.castRay(eye, travel)?.distance ?? Math.abs(reach);
  };
  const score = (yaw: number): number => Math.round(room(yaw, 12) * room(yaw, -6));
  const headings = Array.from({ length: 16 }, (_, i) => (i * Math.PI) / 8);
  return headings.reduce((best, yaw) => (score(yaw) > score(best) ? yaw : best));
}
