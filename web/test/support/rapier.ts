import RAPIER from '@dimforge/rapier3d-compat';
import { Character, type Vec3, World } from 'amble';
import { RapierAdapter } from 'amble/rapier';
import { vec } from './scene.js';

await RAPIER.init();
const { ColliderDesc, RigidBodyDesc } = RAPIER;

export function createScene({ floor = true } = {}) {
  const [world, physics] = [new World(), new RAPIER.World(vec(0, -9.81, 0))];
  const fixed = (half: Vec3, at: Vec3) =>
    physics.createCollider(
      ColliderDesc.cuboid(half.x, half.y, half.z).setTranslation(at.x, at.y, at.z),
    );
  const crate = (mass: number, { x, y, z }: Vec3, half = 0.5) => {
    const body = physics.createRigidBody(RigidBodyDesc.dynamic().setTranslation(x, y, z));
    physics.createCollider(ColliderDesc.cuboid(half, half, half).setMass(mass), body);
    return body;
  };
  if (floor) fixed(vec(50, 0.5, 50), vec(0, -0.5, 0));
  const adapter = new RapierAdapter(world, physics);
  const hero = new Character(world, { groundResponse: 0 });
  return { world, physics, adapter, hero, fixed, crate };
}

/** Where a ray from above meets Amble's world. */
export const topAt = (world: World, x: number, z = 0.1) =>
  world.castRay(vec(x, 20, z), vec(0, -40, 0))?.point.y;
