// What the core reports, with objects in place of handles.
import { view } from './binding/core.js';
import type { Body } from './body.js';
import type { Character } from './character.js';
import * as abi from './generated/abi.js';
import type { World } from './world.js';

/** A body or character is null if there was none, or if it has since been destroyed. */
type WithObjects<T> = Omit<T, 'body' | 'character'> & {
  body: Body | null;
  character: Character | null;
};

export type Hit = WithObjects<abi.Hit>;
export type Ground = WithObjects<abi.Ground>;
export type Impulse = WithObjects<abi.Impulse>;
export type FilterQuery = WithObjects<abi.FilterQuery>;

/** Returns whether the two collide. It must answer the same throughout a tick, and only read. */
export type Filter = (query: FilterQuery) => boolean;

export interface WorldEvent extends Omit<abi.Event, 'character' | 'otherBody' | 'otherCharacter'> {
  character: Character | null;
  otherBody: Body | null;
  otherCharacter: Character | null;
}

export function withObjects<T extends { body: abi.BodyId; character: abi.CharacterId }>(
  world: World,
  report: T,
): WithObjects<T> {
  return {
    ...report,
    body: world.bodies.find(report.body),
    character: world.characters.find(report.character),
  };
}

export function readHits(world: World, at: number, count: number): Hit[] {
  return Array.from({ length: count }, (_, i) => readHit(world, at + i * abi.hit.size));
}

export function readHit(world: World, at: number): Hit {
  return withObjects(world, abi.hit.read(view(), at));
}

export function readEvent(world: World, at: number): WorldEvent {
  const event = abi.event.read(view(), at);
  return {
    ...event,
    character: world.characters.find(event.character),
    otherBody: world.bodies.find(event.otherBody),
    otherCharacter: world.characters.find(event.otherCharacter),
  };
}

export function filterHandler(world: World, filter: Filter): (query: number) => boolean {
  return (query) => filter(withObjects(world, abi.filterQuery.read(view(), query)));
}
