// Chooses where the player starts in a level that does not say.
import type { World } from 'amble';
import type { Triangles } from 'amble/three';
import { type Ray, Vector3 } from 'three';
import { hasRoom, LEVEL_ENOUGH, type Size, type Spot, surveyFloors } from './floors.js';

/** m from walls and edges; more is no better. */
const AMPLE_CLEARANCE = 4;
/** How many surfaces a click looks through. */
const MAX_LAYERS = 32;

/** The sets of spots within which one can walk. */
function findRegions(spots: Spot[]): Spot[][] {
  const unseen = new Set(spots);
  const regions: Spot[][] = [];
  for (const seed of unseen) {
    const region = [seed];
    unseen.delete(seed);
    for (const { neighbours } of region) region.push(...neighbours.filter((n) => unseen.delete(n)));
    regions.push(region);
  }
  return regions;
}

/** Peels so many rings off the edges of some spots, but never the last one. */
function innermost(spots: Spot[], rings: number): Spot[] {
  const all = new Set(spots);
  const inner = spots.filter(({ neighbours }) => neighbours.filter((n) => all.has(n)).length >= 4);
  return rings > 0 && inner.length > 0 ? innermost(inner, rings - 1) : spots;
}

/** The middle of the level's detail, which on a vast plain is not the middle of its bounds. */
function medianCorner({ origin, vertices }: Triangles): Vector3 {
  const count = Math.min(vertices.length / 3, 10_000);
  const median = (axis: number): number => {
    const cornerAt = (i: number): number => Math.floor((i * vertices.length) / (3 * count));
    const values = Float32Array.from(
      { length: count },
      (_, i) => vertices[3 * cornerAt(i) + axis] ?? 0,
    ).sort();
    return ((values[(count - 1) >> 1] ?? 0) + (values[count >> 1] ?? 0)) / 2;
  };
  return new Vector3(median(0), median(1), median(2)).add(origin);
}

function best<T>(items: T[], score: (item: T) => number): T | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), -Infinity))];
}

/** A place on the largest open floor, clear of its edges and near the middle of the level. */
export function findStart(world: World, triangles: Triangles, player: Size): Vector3 | null {
  const { spots, spacing } = surveyFloors(world, triangles, player);
  const region = best(findRegions(spots), (each) =>
    each.reduce((sum, spot) => sum + spot.worth, 0),
  );
  if (!region) return null;
  const topWorth = best(region, ({ worth }) => worth)?.worth;
  const open = innermost(
    region.filter(({ worth }) => worth === topWorth),
    Math.ceil(AMPLE_CLEARANCE / spacing),
  );
  const middle = medianCorner(triangles);
  return best(open, ({ point }) => -point.distanceTo(middle))?.point ?? null;
}

/** The first floor along a ray with room above it. Walls and ceilings are looked through. */
export function findFloorAlong(
  world: World,
  ray: Ray,
  reach: number,
  player: Size,
): Vector3 | null {
  const from = ray.origin.clone();
  const travel = ray.direction.clone().multiplyScalar(reach);
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const hit = world.castRay(from, travel);
    if (!hit) break;
    from.copy(hit.point);
    // Half the width lets it start beside a wall, from which the library then moves it clear.
    const slim = { radius: player.radius / 2, height: player.height };
    if (hit.normal.y >= LEVEL_ENOUGH && hasRoom(world, from, slim)) return from;
    from.addScaledVector(ray.direction, 0.01);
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
