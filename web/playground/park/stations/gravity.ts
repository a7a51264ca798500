// Stations that change which way is down.
import type { CharacterState } from 'amble';
import { Box3, CircleGeometry, Quaternion, Vector3 } from 'three';
import { palette } from '../../view/palette.js';
import { ball, box, cone, cylinder, flight, hull, swung, type Triple, turned } from '../pieces.js';
import type { StationPlan } from '../yard.js';

const GRAVITY = 9.81; // m/s²

const PLANET = { radius: 6, height: 13, reach: 10 }; // m

const ROOF = [-0.6, 0.6].flatMap((z): Triple[] => [
  [-0.65, 0, z],
  [0.65, 0, z],
  [0, 0.55, z],
]);

/**
 * The acceleration that turns a velocity as fast as it goes round the planet, so that a jump is like
 * one on flat ground. Gravity alone would let a runner leave: orbit takes only 7.7 m/s here.
 */
function bendRound(center: Vector3, { position, up, height, velocity }: CharacterState): Vector3 {
  // The velocity is that of the capsule's middle, about which it turns.
  const arm = new Vector3().subVectors(position, center).addScaledVector(up, height / 2);
  const spin = arm.clone().cross(velocity).divideScalar(arm.lengthSq());
  return spin.cross(velocity);
}

export const planet: StationPlan = {
  id: 'planet',
  title: 'Small planet',
  hint: `Gravity points at the middle and your up follows it. Run all the way round, and jump underneath. The pull ends ${PLANET.reach - PLANET.radius} m up.`,
  start: [0, PLANET.height + PLANET.radius, 0],
  nameAt: [0, 0, 8],
  view: { pitch: 0.95, distance: 14 },
  build(yard) {
    const { radius, height, reach } = PLANET;
    const ground = radius - 0.05;
    // A spiral spreads the trees and houses evenly; a belt is left clear to run round.
    const sites = Array.from({ length: 44 }, (_, i) =>
      new Vector3().setFromSphericalCoords(1, Math.acos(1 - (i + 0.5) / 22), 2.4 * i),
    );
    const scenery = sites
      .filter((site) => Math.abs(site.x) > 0.3)
      .flatMap((site, i) => {
        const pieces =
          i % 4 === 0
            ? [
                box([1, 0.8, 1], [0, ground, 0], palette.white),
                hull(ROOF, [0, ground + 0.8, 0], palette.danger),
              ]
            : [
                cylinder(0.1, 0.45, [0, ground, 0], palette.darkWood),
                i % 4 === 2
                  ? cone(0.6, 1.2, [0, ground + 0.4, 0], 0x2c9c78)
                  : ball(0.55, [0, ground + 0.35, 0], i % 4 === 1 ? 0x3fae6a : 0xf2a541),
              ];
        return pieces.map((piece) =>
          swung(piece, new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), site)),
        );
      });
    yard.add([ball(radius, [0, -radius, 0], palette.green)], {
      name: 'planet',
      at: [0, height, 0],
    });
    yard.add(scenery, { name: 'scenery', at: [0, height, 0] });
    yard.decal(new CircleGeometry(1.2, 48), [0, 0, 0], palette.violet);
    yard.label('launch pad', [0, 1, 0]);

    const center = yard.toWorld([0, height, 0]);
    yard.rules.push((character) => {
      const state = character.getState();
      const { position, ground: footing } = state;
      if (center.distanceTo(position) < reach) {
        character.setPointGravity(center, GRAVITY);
        if (footing === 'air') character.addForce(bendRound(center, state), 'acceleration');
      } else if (footing === 'stable' && yard.center.distanceTo(position) < 1.2) {
        character.setVelocity({ x: 0, y: 8.5, z: 0 });
        character.leaveGround();
      }
    });
  },
};

export const flipRoom: StationPlan = {
  id: 'flip',
  title: 'Gravity flip',
  hint: 'The violet pad turns gravity over and the teal one turns it back. So does leaving the room.',
  start: [0, 0, 7.5],
  view: { pitch: 0.12, distance: 9 },
  build(yard) {
    const height = 6;
    const posts = [-7.75, 7.75].flatMap((x) =>
      [-7.75, 5.75].map((z) => box([0.5, height, 0.5], [x, 0, z], palette.slate)),
    );
    yard.add([box([16, 0.3, 14], [0, height, -1], palette.white)], {
      name: 'ceiling',
    }).object.castShadow = false;
    yard.add([...posts, box([15, height, 0.3], [0, 0, -7.75], palette.stone)], { name: 'wall' });
    const furniture = [
      ...flight(3, 5, 0.2, 0.4, [-5, 0, -4.6], palette.blue),
      box([3, 1, 3], [-5, 0, -6.1], palette.blue),
    ];
    yard.add(furniture, { name: 'stairs' });
    yard.add(furniture, { name: 'stairs', at: [0, height, 0], rotation: turned([0, 0, 1], 180) });

    const addPad = (
      at: Triple,
      color: number,
      text: string,
      labelHeight: number,
    ): ((position: Vector3) => boolean) => {
      yard.add([cylinder(1.1, 0.04, at, color)], { name: 'pad' });
      yard.label(text, [at[0], labelHeight, at[2] - 1.3]);
      const middle = yard.toWorld(at);
      return (position) => position.distanceTo(middle) < 1.1;
    };
    const onUpPad = addPad([2.5, 0, 1], palette.violet, 'fall up', 0.7);
    const onDownPad = addPad([-2.5, height - 0.04, -1], palette.teal, 'fall down', height - 0.7);

    const room = new Box3(yard.toWorld([-8, -1, -8]), yard.toWorld([8, height + 0.1, 6]));
    yard.rules.push((character) => {
      const state = character.getState();
      const position = new Vector3().copy(state.position);
      const flipped = onUpPad(position) || (state.gravity.y > 0 && !onDownPad(position));
      if (flipped && room.containsPoint(position)) character.setGravity({ x: 0, y: GRAVITY, z: 0 });
    });
  },
};
