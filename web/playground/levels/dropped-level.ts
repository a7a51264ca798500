import { World } from 'amble';
import { collectTriangles, createLevel } from 'amble/three';
import { Box3, Group, Vector3 } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type { Level } from '../level.js';
import { findOpenHeading, findStart } from './find-start.js';
import type { Size } from './floors.js';
import type { Model } from './model.js';

/** m; the largest mesh that the library takes. */
const MAX_ACROSS = 2e6;

export interface Placement {
  /** Metres in one of the file's units. */
  scale: number;
  up: 'y' | 'z';
}

function describe(triangles: number, size: Vector3, hasStart: boolean, notes: string[]): string {
  const metres = size.toArray().map((side) => Number(side.toPrecision(3)).toLocaleString('en'));
  const facts = `${triangles.toLocaleString('en')} triangle${triangles === 1 ? '' : 's'}, ${metres.join(' × ')} m.`;
  const doubts = [
    !hasStart && 'There is nowhere to stand: try another scale or up axis.',
    size.length() > 3000 && 'If it is in centimetres, set the scale to 0.01.',
    size.y > 2 * size.z && 'If it stands on end, set the up axis to Z.',
  ];
  return [facts, ...notes, ...doubts.filter(Boolean), 'Click or tap a floor to start there.'].join(
    ' ',
  );
}

/** Makes a level of a model, which it leaves as it was, so that a failure changes nothing. */
export function createDroppedLevel(model: Model, { scale, up }: Placement, player: Size): Level {
  const object = new Group().add(clone(model.object));
  object.scale.setScalar(scale);
  object.rotation.x = up === 'z' ? -Math.PI / 2 : 0;

  const triangles = collectTriangles(object);
  if (triangles.vertices.length === 0) throw new Error('it has no triangles');
  const bounds = new Box3()
    .setFromArray(triangles.vertices)
    .translate(new Vector3().copy(triangles.origin));
  const across = Math.max(...bounds.getSize(new Vector3()).toArray());
  if (!(across <= MAX_ACROSS))
    throw new Error(
      `it would be ${across.toPrecision(3)} m across, and the limit is ${MAX_ACROSS / 1000} km`,
    );
  const prepare = (world: World): void => void createLevel(world, object, { userData: model.name });

  const world = new World();
  let start: Vector3 | null;
  let yaw = 0;
  try {
    prepare(world);
    start = findStart(world, triangles, player);
    if (start) yaw = findOpenHeading(world, start);
  } finally {
    world.destroy();
  }

  const center = bounds.getCenter(new Vector3());
  const station = {
    id: 'file',
    title: model.name,
    hint: describe(
      triangles.vertices.length / 9,
      bounds.getSize(new Vector3()),
      start !== null,
      model.notes,
    ),
    center,
    radius: Infinity,
    start: start ?? center.clone().setY(bounds.max.y),
    view: { yaw, pitch: 0.3, distance: 6 },
  };
  return { object, parts: [], rules: [], stations: [station], lowest: bounds.min.y - 20, prepare };
}
