import { register, release } from './binding/callbacks.js';
import { bool, uint32 } from './binding/codec.js';
import { c, callbackPointers, check } from './binding/core.js';
import { putDef, reserve, scoped, take } from './binding/scratch.js';
import { Body } from './body.js';
import { Character } from './character.js';
import * as abi from './generated/abi.js';
import { idOf } from './handle.js';
import { type Filter, filterHandler, type Hit, readHit, readHits } from './reports.js';
import type { World } from './world.js';

export interface QueryOptions extends Partial<
  Pick<abi.QueryDef, 'includeSensors' | 'includeCharacters' | 'mask'>
> {
  /** Default none. */
  ignoreBody?: Body;
  /** Default none. */
  ignoreCharacter?: Character;
  /** For bodies; default none. */
  filter?: Filter;
}

function withDef<T>(world: World, options: QueryOptions, query: (def: number) => T): T {
  const { ignoreBody, ignoreCharacter, filter, ...rest } = options;
  const context = register({ filter: filter && filterHandler(world, filter) });
  try {
    return scoped(() =>
      query(
        putDef(abi.queryDef, c.amble_query_def_init, rest, {
          ignoreBody: ignoreBody && idOf(ignoreBody, Body, world, 'ignoreBody'),
          ignoreCharacter:
            ignoreCharacter && idOf(ignoreCharacter, Character, world, 'ignoreCharacter'),
          filter: filter ? callbackPointers().filter : 0,
          context,
        }),
      ),
    );
  } finally {
    release(context);
  }
}

type FindOne = (def: number, hit: number, hitSize: number, found: number) => number;

export function findOne(world: World, options: QueryOptions, find: FindOne): Hit | null {
  return withDef(world, options, (def) => {
    const hit = reserve(abi.hit.size);
    const found = take(bool, (at) => check(find(def, hit, abi.hit.size, at)));
    return found ? readHit(world, hit) : null;
  });
}

type FindAll = (def: number, hits: number, size: number, capacity: number, count: number) => number;

export function findAll(world: World, options: QueryOptions, find: FindAll): Hit[] {
  return withDef(world, options, (def) => {
    for (let capacity = 16; ;) {
      const hits = reserve(capacity * abi.hit.size);
      const count = take(uint32, (at) => check(find(def, hits, abi.hit.size, capacity, at)));
      if (count <= capacity) return readHits(world, hits, count);
      capacity = count;
    }
  });
}
