// What the core reports, with objects in place of handles.
import { view } from './binding/core.js';
import type { Body } from './body.js';
import type { Character } from './character.js';
import * as abi from './generated/abi.js';
import { modeName, type ModeName } from './mode.js';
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

type Named = 'character' | 'otherBody' | 'otherCharacter' | 'mode' | 'previousMode';

export interface WorldEvent extends Omit<abi.Event, Named> {
  character: Character | null;
  otherBody: Body | null;
  otherCharacter: Character | null;
  /** For 'mode_changed'; else null. */
  mode: ModeName | null;
  previousMode: ModeName | null;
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
  const changesMode = event.type === 'mode_changed';
  return {
    ...event,
    character: world.characters.find(event.character),
    otherBody: world.bodies.find(event.otherBody),
    otherCharacter: world.characters.find(event.otherCharacter),
    mode: changesMode ? modeName(world, event.mode) : null,
    previousMode: changesMode ? modeName(world, event.previousMode) : null,
  };
}

export function filterHandler(world: World, filter: Filter): (query: number) => boolean {
  return (query) => filter(withObjects(world, abi.filterQuery.read(view(), query)));
}
