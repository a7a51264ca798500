import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Body, Character, Shape } from 'amble';
import { NetClient, NetLink, NetServer } from 'amble/net';
import { DT, near, vec, worldWithFloor } from './support/scene.js';

for (const mode of ['predict', 'follow_client', 'follow_server'] as const) {
  test(`a client walks and is teleported over a slow link, in ${mode}`, () => {
    const [there, here] = [worldWithFloor().world, worldWithFloor().world];
    let hookCalls = 0;
    const server = new NetServer(there, { beforeTick: () => hookCalls++ });
    const client = new NetClient(here);
    const [up, down] = [new NetLink(here, 1), new NetLink(here, 2)];
    for (const link of [up, down]) link.setConditions({ delay: 0.075 });
    const hero = new Character(there, { groundResponse: 0 });
    server.addClient(1);
    server.addCharacter({ id: 1, character: hero, owner: 1, mode });
    client.addCharacter({ id: 1, character: new Character(here, { groundResponse: 0 }) });

    let now = 0;
    const play = (seconds: number, speed: number) => {
      for (let tick = 0; tick < seconds * 60; tick++) {
        now += DT;
        for (const packet of up.receive(now)) server.receive(1, packet);
        there.step(DT);
        server.tick();
        down.send(now, server.write(1));
        for (const packet of down.receive(now)) client.receive(packet);
        for (let due = client.advance(DT).ticksDue; due > 0; due--) {
          client.setCommand(1, { move: vec(speed, 0, 0) });
          here.step(DT);
          client.tick();
          up.send(now, client.write());
        }
      }
    };
    play(3, 0);
    play(2, 4);
    play(1, 0);
    // The client's clock may gain or lose a tick or two on the way.
    near(hero.getState().position.x, 8, 2 * 4 * DT);
    near(client.getView(1).pose.position.x, hero.getState().position.x, 0.01);
    assert.equal(client.getView(1).mode, mode);
    assert.equal(server.getStats(1).rejections, 0n);
    assert.ok(hookCalls > 0);

    server.teleport(1, vec(-20, 0, 0));
    play(1, 0);
    near(client.getView(1).pose.position.x, -20, 0.01);

    assert.equal(server.receive(1, Uint8Array.of(1)), false);
    assert.equal(server.getStats(1).packetsMalformed, 1n);
    there.destroy();
    assert.throws(() => server.tick(), { code: 'AMBLE_ERROR_STALE_HANDLE' });
  });
}

test('a client hears of what is near and not hidden, and can shoot at it', () => {
  const [there, here] = [worldWithFloor().world, worldWithFloor().world];
  const server = new NetServer(there, {
    relevanceRadius: 10,
    maxRewind: 0.5,
    priority: (_client, id) => (id === 2 ? 0 : 1),
  });
  const client = new NetClient(here, { relevanceRadius: 10 });
  server.addClient(1);
  server.setViewpoint(1, vec(0, 0, 0));
  for (const [id, x] of [5, 3, 15].entries()) {
    const character = new Character(there, { position: vec(x, 0, 0), solid: id < 2 });
    server.addCharacter({ id: id + 1, character });
  }
  there.step(DT);
  for (let tick = 0; tick < 3; tick++) server.tick();
  assert.ok(client.receive(server.write(1) ?? new Uint8Array()));
  assert.deepEqual(client.takeChanges(), [{ id: 1, isBody: false, entered: true }]);
  const ray = [vec(0, 1, 0), vec(20, 0, 0)] as const;
  assert.deepEqual(client.aimRay(...ray), client.getMoment(), 'it has added nobody to aim at');
  const shoot = () => server.castRay(1, client.aimRay(...ray), ...ray);
  near(shoot()?.distance ?? NaN, 4.7, 1e-6);

  server.importCharacter(1, server.exportCharacter(3));
  client.changeServer();
  server.removeCharacter(3);
  for (let tick = 0; tick < 40; tick++) server.tick();
  near(shoot()?.distance ?? NaN, 14.7, 1e-3);
  there.destroy();
  here.destroy();
});

test("a client sees another's jump and mode, and steps a crate that it is near", () => {
  const [there, here] = [worldWithFloor().world, worldWithFloor().world];
  const stepped = new Set<number>();
  const server = new NetServer(there);
  const client = new NetClient(here, {
    stepBodies(bodies) {
      for (const body of bodies) {
        stepped.add(body.id);
        body.motion = { ...body.motion, position: vec(1.5, 0.75, 0) };
      }
    },
  });
  server.addClient(1);
  const other = new Character(there, { position: vec(0, 0, 10) });
  for (const end of [server, client]) {
    const { world } = end;
    const shape = Shape.box(world, vec(1, 1, 1));
    const position = vec(1.5, 0.5, 0);
    const takeImpulse = () => undefined;
    end.addBody(
      7,
      new Body(world, { shape, position, kind: 'dynamic', takeImpulse }),
      'replicated',
    );
    end.addCharacter({ id: 1, character: new Character(world), owner: 1 });
    end.addCharacter({ id: 2, character: end === server ? other : new Character(world) });
  }
  const play = (ticks: number) => {
    for (let tick = 0; tick < ticks; tick++) {
      there.step(DT);
      server.tick();
      for (const packet of server.writeAll().values()) client.receive(packet);
      for (let due = client.advance(DT).ticksDue; due > 0; due--) {
        here.step(DT);
        client.tick();
        server.receive(1, client.write() ?? new Uint8Array());
      }
    }
  };
  play(60);
  client.takeEvents();
  other.setCommand({ jump: true });
  play(90);
  assert.deepEqual(
    client.takeEvents().map(({ id, type }) => [id, type]),
    [
      [2, 'jumped'],
      [2, 'landed'],
    ],
  );
  other.setMode('fly');
  play(30);
  assert.equal(client.getView(2).movementMode, 'fly');
  assert.deepEqual([...stepped], [7]);
  near(client.getBodyView(7).position.y, 0.75, 0.01);
  there.destroy();
  here.destroy();
});

test('an alias needs a body that the server has, and one of its own world', () => {
  const { world, floor } = worldWithFloor();
  const server = new NetServer(world);
  const mirror = new Body(world, { shape: Shape.sphere(world, 1) });
  assert.throws(() => server.addBodyAlias(1, mirror), { name: 'AmbleError' });
  server.addBody(1, floor, 'replicated');
  server.addBodyAlias(1, mirror);
  assert.throws(() => server.addBodyAlias(1, worldWithFloor().floor), /alias/);
});
