// A game that uses each entry point of the installed package.
import RAPIER from '@dimforge/rapier3d-compat';
import { Character, init, World } from 'amble';
import { NetLink } from 'amble/net';
import { RapierAdapter } from 'amble/rapier';
import { createLevel } from 'amble/three';
import { BoxGeometry, Mesh } from 'three';

await Promise.all([init(), RAPIER.init()]);
const world = new World();
createLevel(world, new Mesh(new BoxGeometry(40, 1, 40).translate(0, -0.5, 0)));
const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
physics.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 2, 5).setTranslation(3.505, 2, 0));
const adapter = new RapierAdapter(world, physics);

const hero = new Character(world);
hero.setCommand({ move: { x: 4, y: 0, z: 0 } });
for (let tick = 0; tick < 120; tick++) adapter.step(1 / 60);

const link = new NetLink(world);
link.send(0, Uint8Array.of(7));
const { position, ground } = hero.getState();
console.log(`${world.simd} ${ground} ${position.x.toFixed(2)} ${String(link.receive(1)[0])}`);
