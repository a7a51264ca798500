import { MathUtils, PlaneGeometry, type Sprite, Vector3 } from 'three';
import type { Level, Station } from '../level.js';
import { createStencil } from '../view/label.js';
import { palette } from '../view/palette.js';
import { box } from './pieces.js';
import { catapult } from './stations/catapult.js';
import { crowd } from './stations/crowd.js';
import { football } from './stations/football.js';
import { flipRoom, planet } from './stations/gravity.js';
import { ice, ICE, ledges, slopes, stairs } from './stations/ground.js';
import { climbing, pool } from './stations/modes.js';
import { conveyors, crusher, lifts, turntable } from './stations/movers.js';
import { cannon, crates, seeSaw } from './stations/rigid-bodies.js';
import { shapes } from './stations/shapes.js';
import { ship } from './stations/ship.js';
import { train } from './stations/train.js';
import { GROUND_ORDER, type StationPlan, Yard } from './yard.js';

const SPACING = 28; // m between the middles of stations

/** Each with its column and row, in the order of the menu. */
const layout: [StationPlan, number, number][] = [
  [stairs, 0, 0],
  [slopes, -1, 0],
  [ledges, -2, 0],
  [ice, 2, 0],
  [lifts, -1, 1],
  [turntable, 1, 0],
  [conveyors, 2, 1],
  [ship, 0, 1],
  [crates, -2, 1],
  [seeSaw, -2, 2],
  [cannon, -1, 2],
  [crusher, 2, 2],
  [planet, 1, 1],
  [flipRoom, 1, 2],
  [crowd, 0, 3.75],
  [train, 4, 0],
  [pool, -3, 0],
  [climbing, -3, 1],
  [shapes, -4, 0],
  [catapult, -3, 2],
  [football, -4, 1],
];

function buildStation(plan: StationPlan, yard: Yard): Station {
  const { id, title, hint, lends, radius = 12 } = plan;
  yard.decal(new PlaneGeometry(2 * radius, 2 * radius), [0, 0, 0], palette.pad);
  plan.build(yard);
  yard.decal(
    new PlaneGeometry(11.2, 1.4),
    plan.nameAt ?? [plan.start[0], 0, plan.start[2] + 1.6],
    palette.lettering,
    createStencil(title.toUpperCase()),
  );
  const view = { yaw: 0, pitch: 0.34, distance: 9, ...plan.view };
  return {
    id,
    title,
    hint,
    lends,
    radius,
    view,
    center: yard.center,
    start: yard.toWorld(plan.start),
    begin: yard.begin,
  };
}

/** Labels are for the station at hand, and must not fill the view either. */
function fade(label: Sprite, eye: Vector3): void {
  const distance = label.getWorldPosition(new Vector3()).distanceTo(eye);
  label.material.opacity =
    MathUtils.smoothstep(distance, 3, 4) * (1 - MathUtils.smoothstep(distance, 25, 29));
  label.visible = label.material.opacity > 0;
}

export function createPark(): Level {
  const grounds = new Yard(new Vector3());
  const ground = grounds.add([box([600, 2, 600], [0, -2, -40], palette.ground)], {
    name: 'ground',
  });
  ground.object.castShadow = false;
  ground.object.renderOrder = GROUND_ORDER;

  const yards = [grounds];
  const [first, ...others] = layout.map(([plan, column, row]) => {
    const yard = new Yard(new Vector3(column * SPACING, 0, -row * SPACING));
    grounds.object.add(yard.object);
    yards.push(yard);
    return buildStation(plan, yard);
  });
  if (!first) throw new Error('the park has no stations');

  return {
    object: grounds.object,
    parts: yards.flatMap((yard) => yard.parts),
    rules: yards.flatMap((yard) => yard.rules),
    stations: [first, ...others],
    lowest: -30,
    prepare: (world) => world.setMaterialGrip(ICE.material, ICE.grip),
    animate(time, eye) {
      for (const yard of yards) {
        for (const label of yard.labels) fade(label, eye);
        for (const animate of yard.animations) animate(time, eye);
      }
    },
  };
}
