// Samples a level's floors on a grid, and finds out which samples one can walk between.
import type { World } from 'amble';
import type { Triangles } from 'amble/three';
import { Triangle, Vector3 } from 'three';

/** In metres. */
export interface Size {
  radius: number;
  height: number;
}

/** A place with room to stand. */
export interface Spot {
  point: Vector3;
  /** 1 on an open floor, and less the more it looks like somewhere that nobody was meant to go. */
  worth: number;
  /** Those next to it on the grid that one can walk to. */
  neighbours: Spot[];
}

/** The least upward part of a floor's normal. */
export const LEVEL_ENOUGH = Math.cos(Math.PI / 4);

/** About how many samples a level gets, however large it is. */
const SAMPLES = 12_000;
/** Bounds the work on slivers, which are long and have no area. */
const MAX_ROWS = 4e6;
const STEP = 0.35; // m
/** m that a ray looks for walls round a spot. */
const SIGHT = 1000;

/** Files often have faces the wrong way round, so none of these rules a spot out. */
const WORTH = { facingDown: 0.1, roof: 0.05, buried: 0.002 };

const UP = new Vector3(0, 1, 0);
const SIDES = [0, 1, 2, 3].map((i) => new Vector3(1, 0, 0).applyAxisAngle(UP, (i * Math.PI) / 2));

interface Sample {
  y: number;
  facesUp: boolean;
}

interface Column<T> {
  row: number;
  place: number;
  items: T[];
}

const keyOf = (row: number, place: number): string => `${row} ${place}`;

/** Off the round numbers, on which walls stand. */
const GRID_SHIFT = 0.437;

function readTriangle({ vertices }: Triangles, index: number, into = new Triangle()): Triangle {
  into.a.fromArray(vertices, 9 * index);
  into.b.fromArray(vertices, 9 * index + 3);
  into.c.fromArray(vertices, 9 * index + 6);
  return into;
}

function forEachFloor(
  triangles: Triangles,
  visit: (face: Triangle, normal: Vector3) => void,
): void {
  const [face, normal] = [new Triangle(), new Vector3()];
  for (let i = 0; i < triangles.vertices.length / 9; i++)
    if (Math.abs(readTriangle(triangles, i, face).getNormal(normal).y) >= LEVEL_ENOUGH)
      visit(face, normal);
}

function chooseSpacing(triangles: Triangles, { radius }: Size): number {
  let [area, length] = [0, 0];
  forEachFloor(triangles, (face) => {
    const { a, b, c } = face;
    area += face.getArea();
    length += Math.max(a.x, b.x, c.x) - Math.min(a.x, b.x, c.x);
  });
  return Math.max(radius, Math.sqrt(area / SAMPLES), length / MAX_ROWS);
}

/** Where the floors cross the grid's upright lines, measured from the triangles' origin. */
function sampleColumns(triangles: Triangles, spacing: number): Map<string, Column<Sample>> {
  const columns = new Map<string, Column<Sample>>();
  const first = (values: number[]): number => Math.ceil(Math.min(...values) / spacing - GRID_SHIFT);
  const last = (values: number[]): number => Math.floor(Math.max(...values) / spacing - GRID_SHIFT);
  forEachFloor(triangles, ({ a, b, c }, normal) => {
    const xs = [a.x, b.x, c.x];
    for (let row = first(xs); row <= last(xs); row++) {
      const x = (row + GRID_SHIFT) * spacing;
      const crossing = (from: Vector3, to: Vector3): number[] =>
        from.x < x === to.x < x
          ? []
          : [from.z + ((to.z - from.z) * (x - from.x)) / (to.x - from.x)];
      const zs = [...crossing(a, b), ...crossing(b, c), ...crossing(c, a)];
      for (let place = first(zs); place <= last(zs); place++) {
        const z = (place + GRID_SHIFT) * spacing;
        const y = a.y - (normal.x * (x - a.x) + normal.z * (z - a.z)) / normal.y;
        const column = columns.get(keyOf(row, place)) ?? { row, place, items: [] };
        columns.set(keyOf(row, place), column);
        const twin = column.items.find((sample) => Math.abs(sample.y - y) < 0.01);
        if (twin) twin.facesUp ||= normal.y > 0;
        else column.items.push({ y, facesUp: normal.y > 0 });
      }
    }
  });
  return columns;
}

export function hasRoom(world: World, foot: Vector3, { radius, height }: Size): boolean {
  const above = (rise: number): Vector3 => foot.clone().addScaledVector(UP, rise);
  // The capsule is lifted clear of a slope, so a ray looks for a lid just over the foot.
  const low = radius / LEVEL_ENOUGH + 0.01;
  const capsule = { a: above(low), b: above(Math.max(low, height - radius)), radius };
  return !world.findPenetration(capsule) && !world.castRay(above(0.01), { x: 0, y: low, z: 0 });
}

/** From inside a solid, or a house that has only an outside, one sees the backs of faces. */
function isBuried(world: World, triangles: Triangles, eye: Vector3): boolean {
  const seesBack = (direction: Vector3): number => {
    const hit = world.castRay(eye, direction.clone().multiplyScalar(SIGHT));
    return hit
      ? Math.sign(readTriangle(triangles, hit.piece).getNormal(new Vector3()).dot(direction))
      : 0;
  };
  return seesBack(UP) > 0 && SIDES.reduce((votes, side) => votes + seesBack(side), 0) >= 0;
}

function canWalk(world: World, from: Vector3, to: Vector3, { radius }: Size): boolean {
  const travel = to.clone().sub(from);
  if (Math.abs(travel.y) > STEP + Math.hypot(travel.x, travel.z)) return false;
  const knee = from.clone().addScaledVector(UP, STEP + radius);
  return !world.castCapsule({ a: knee, b: knee, radius: 0.8 * radius }, travel);
}

/** `world` holds the triangles as its only body. The spacing of the spots is in metres. */
export function surveyFloors(
  world: World,
  triangles: Triangles,
  player: Size,
): { spots: Spot[]; spacing: number } {
  const spacing = chooseSpacing(triangles, player);
  const columns = new Map<string, Column<Spot>>();
  for (const [key, { row, place, items }] of sampleColumns(triangles, spacing)) {
    const spots: Spot[] = [];
    let isOverFloor = false;
    for (const { y, facesUp } of items.sort((a, b) => a.y - b.y)) {
      const point = new Vector3((row + GRID_SHIFT) * spacing, y, (place + GRID_SHIFT) * spacing);
      if (!hasRoom(world, point.add(triangles.origin), player)) continue;
      const buried = isBuried(
        world,
        triangles,
        point.clone().addScaledVector(UP, player.height / 2),
      );
      const worth =
        (facesUp ? 1 : WORTH.facingDown) *
        (isOverFloor ? WORTH.roof : 1) *
        (buried ? WORTH.buried : 1);
      spots.push({ point, worth, neighbours: [] });
      isOverFloor ||= !buried;
    }
    columns.set(key, { row, place, items: spots });
  }

  for (const { row, place, items } of columns.values()) {
    const ahead = [keyOf(row + 1, place), keyOf(row, place + 1)];
    for (const other of ahead.flatMap((key) => columns.get(key)?.items ?? [])) {
      for (const spot of items.filter(({ point }) => canWalk(world, point, other.point, player))) {
        spot.neighbours.push(other);
        other.neighbours.push(spot);
      }
    }
  }
  return { spots: [...columns.values()].flatMap(({ items }) => items), spacing };
}
