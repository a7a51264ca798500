// A game's own input and state, which are checked, saved, restored and hashed with a character.
import * as codec from './binding/codec.js';
import { c, view } from './binding/core.js';
import { clear, putString, reserve } from './binding/scratch.js';
import { Body } from './body.js';
import type { Character } from './character.js';
import * as abi from './generated/abi.js';
import { idOrNull } from './handle.js';
import type { World } from './world.js';

interface ValueOfType {
  bool: boolean;
  int32: number;
  uint32: number;
  float: number;
  double: number;
  vec3: abi.Vec3;
  body: Body | null;
}

export interface FieldOptions extends Partial<
  Pick<abi.Field, 'min' | 'max' | 'initial' | 'precision'>
> {
  /** A body is for state only. */
  type: abi.FieldType;
  /** Makes it an array of that many; default none. */
  count?: number;
  /** Input that acts in one tick, as a press does, and then has its initial value again. */
  once?: boolean;
  /** Other players are sent it, for animation. */
  shared?: boolean;
}

export type FieldList = Record<string, FieldOptions>;

export type FieldValues<List extends FieldList> = {
  -readonly [Name in keyof List]: List[Name] extends { count: number }
    ? ValueOfType[List[Name]['type']][]
    : ValueOfType[List[Name]['type']];
};

/** Describes fields by name. Any number of characters, in any world, can declare the same. */
export class Fields<List extends FieldList = FieldList> {
  private constructor(
    readonly set: abi.FieldSet,
    readonly list: List,
  ) {}

  /** What the player asks for; set it between ticks. */
  static input<const List extends FieldList>(list: List): Fields<List> {
    return new Fields('input', list);
  }

  /** What hooks and modes remember. */
  static state<const List extends FieldList>(list: List): Fields<List> {
    return new Fields('state', list);
  }
}

export interface Declaration {
  fields: Fields;
  values: codec.StructCodec<Record<string, unknown>>;
}

function codecOf(world: World, type: abi.FieldType): codec.Codec<unknown> {
  const body: codec.Codec<Body | null> = {
    size: abi.bodyId.size,
    read: (memory, at) => world.bodies.find(abi.bodyId.read(memory, at)),
    write: (memory, at, value, name) =>
      abi.bodyId.write(memory, at, idOrNull(value, Body, world, name), name),
  };
  const { bool, int32, uint32, float32: float, float64: double } = codec;
  return { bool, int32, uint32, float, double, vec3: abi.vec3, body }[type];
}

const roundUp = (size: number, step: number): number => Math.ceil(size / step) * step;

/** Lays the fields out as C would a struct of them, in their order. */
export function declare(character: Character, fields: Fields): Declaration {
  const entries = Object.entries(fields.list);
  const layout: Record<string, [number, codec.Codec<unknown>]> = {};
  let [end, widest] = [0, 4];
  character.change((w, id) => {
    const first = reserve(entries.length * abi.field.size);
    clear(first, entries.length * abi.field.size);
    for (const [i, [name, { once, shared, ...options }]] of entries.entries()) {
      const { type, count } = options;
      abi.fieldType.toNumber(type, `${name}.type`);
      if (count === 0) throw new RangeError(`${name}.count must be at least 1`);
      const one = codecOf(character.world, type);
      const whole = count === undefined ? one : codec.array(one, count);
      const alignment = type === 'double' || type === 'vec3' ? 8 : 4;
      const offset = roundUp(end, alignment);
      const flags = (once ? abi.AMBLE_FIELD_ONCE : 0) | (shared ? abi.AMBLE_FIELD_SHARED : 0);
      const field = { ...options, name: putString(name, 'a name'), offset, flags };
      abi.field.patch(view(), first + i * abi.field.size, field);
      layout[name] = [offset, whole];
      [end, widest] = [offset + whole.size, Math.max(widest, alignment)];
    }
    end = roundUp(end, widest);
    const set = abi.fieldSet.toNumber(fields.set, 'set');
    return c.amble_character_declare_fields(w, id, set, first, abi.field.size, entries.length, end);
  });
  return { fields, values: codec.struct(end, layout) };
}
