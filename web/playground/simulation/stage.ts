import { Body, type Character, Shape, World } from 'amble';
import type { Level, Part } from '../level.js';

function createBody(world: World, part: Part): Body {
  const children = part.pieces.map(({ solid, position, rotation }) => ({
    shape: solid.shape(world),
    position,
    rotation,
  }));
  const shape = Shape.compound(world, children);
  const body = new Body(world, {
    shape,
    ...(part.script?.(0) ?? part.start),
    ...part.surface,
    userData: part.name,
  });
  for (const each of [shape, ...children.map((child) => child.shape)]) each.destroy();
  return body;
}

/** A level's fixed and scripted parts in a world of their own. A server and a client each have one. */
export class Stage {
  readonly world = new World();
  readonly movers = new Map<Part, Body>();

  constructor(readonly level: Level) {
    try {
      level.prepare(this.world);
      for (const part of level.parts.filter(({ mass }) => mass === undefined)) {
        const body = createBody(this.world, part);
        if (part.script) this.movers.set(part, body);
      }
    } catch (error) {
      this.world.destroy();
      throw error;
    }
  }

  /** Takes the scripted parts to where they are at `time`, by travel or by a leap. */
  runScripts(time: number, how: 'move' | 'teleport' = 'move'): void {
    for (const [part, body] of this.movers) {
      const { position, rotation } = part.script?.(time) ?? part.start;
      body[how](position, rotation);
    }
  }

  applyRules(character: Character): void {
    character.useWorldGravity();
    for (const rule of this.level.rules) rule(character);
  }
}
