// Copies values to and from C memory. Types are checked here; ranges are the core's to check.

export interface Codec<T> {
  /** Bytes. */
  readonly size: number;
  read(view: DataView, at: number): T;
  /** `name` is what an error calls the value. */
  write(view: DataView, at: number, value: T, name: string): void;
}

export interface StructCodec<T> extends Codec<T> {
  /** Writes the fields that are given and leaves the rest. */
  patch(view: DataView, at: number, values: Partial<T>): void;
  offsetOf(field: keyof T): number;
}

function refuse(name: string, expected: string, value: unknown): never {
  const shown = typeof value === 'string' ? `"${value}"` : String(value);
  throw new TypeError(`${name} must be ${expected}, not ${shown}`);
}

/** For an argument that goes to C as it is, where anything else would be converted in silence. */
export function number(value: unknown, name: string): number {
  return typeof value === 'number' ? value : refuse(name, 'a number', value);
}

export function unsigned(value: unknown, name: string): number {
  const fits = typeof value === 'number' && value >>> 0 === value;
  return fits ? value : refuse(name, 'a whole number from 0 to 4294967295', value);
}

export const float64: Codec<number> = {
  size: 8,
  read: (view, at) => view.getFloat64(at, true),
  write: (view, at, value, name) => view.setFloat64(at, number(value, name), true),
};

export const uint32: Codec<number> = {
  size: 4,
  read: (view, at) => view.getUint32(at, true),
  write: (view, at, value, name) => view.setUint32(at, unsigned(value, name), true),
};

export const float32: Codec<number> = {
  size: 4,
  read: (view, at) => view.getFloat32(at, true),
  write: (view, at, value, name) => view.setFloat32(at, number(value, name), true),
};

function integer(kind: 'Uint8' | 'Uint16' | 'Int32', size: number, min: number): Codec<number> {
  const max = min + 2 ** (8 * size) - 1;
  return {
    size,
    read: (view, at) => view[`get${kind}`](at, true),
    write(view, at, value, name) {
      const fits = Number.isInteger(value) && value >= min && value <= max;
      if (!fits) refuse(name, `a whole number from ${min} to ${max}`, value);
      view[`set${kind}`](at, value, true);
    },
  };
}

export const uint8 = integer('Uint8', 1, 0);
export const uint16 = integer('Uint16', 2, 0);
export const int32 = integer('Int32', 4, -(2 ** 31));

export function unsignedBig(value: unknown, name: string): bigint {
  const fits = typeof value === 'bigint' && BigInt.asUintN(64, value) === value;
  return fits ? value : refuse(name, 'a bigint of 64 bits', value);
}

export const uint64: Codec<bigint> = {
  size: 8,
  read: (view, at) => view.getBigUint64(at, true),
  write: (view, at, value, name) => view.setBigUint64(at, unsignedBig(value, name), true),
};

export const bool: Codec<boolean> = {
  size: 4,
  read: (view, at) => view.getUint32(at, true) !== 0,
  write(view, at, value: unknown, name) {
    if (typeof value !== 'boolean') refuse(name, 'true or false', value);
    view.setUint32(at, Number(value), true);
  },
};

export interface Enumeration<T> extends Codec<T> {
  readonly words: readonly T[];
  toNumber(word: T, name: string): number;
  toWord(value: number): T;
}

export function enumeration<T extends string>(numbers: Record<T, number>): Enumeration<T> {
  const words = Object.keys(numbers) as T[];
  const toNumber = (word: T, name: string): number =>
    words.includes(word) ? numbers[word] : refuse(name, `one of ${words.join(', ')}`, word);
  const toWord = (value: number): T =>
    words.find((word) => numbers[word] === value) ?? refuse('an enumerator', 'known', value);
  return {
    size: 4,
    words,
    toNumber,
    toWord,
    read: (view, at) => toWord(view.getUint32(at, true)),
    write: (view, at, word, name) => view.setUint32(at, toNumber(word, name), true),
  };
}

export function array<T>(element: Codec<T>, length: number): Codec<T[]> {
  return {
    size: element.size * length,
    read: (view, at) => Array.from({ length }, (_, i) => element.read(view, at + i * element.size)),
    write(view, at, values, name) {
      if (!Array.isArray(values) || values.length !== length) {
        refuse(name, `an array of ${length}`, values);
      }
      for (const [i, value] of values.entries()) {
        element.write(view, at + i * element.size, value, `${name}[${i}]`);
      }
    },
  };
}

type Layout<T> = { [Name in keyof T]: [offset: number, codec: Codec<T[Name]>] };

export function struct<T>(size: number, layout: Layout<T>): StructCodec<T> {
  const byName = new Map<string, [number, Codec<unknown>]>(Object.entries(layout));
  const fields = [...byName].map(([key, [offset, codec]]) => ({ key, offset, codec }));
  return {
    size,
    offsetOf: (field) => layout[field][0],
    read(view, at) {
      const value: Record<string, unknown> = {};
      for (const { key, offset, codec } of fields) value[key] = codec.read(view, at + offset);
      return value as T;
    },
    write(view, at, value, name) {
      if (typeof value !== 'object' || value === null) {
        refuse(name, `an object with ${[...byName.keys()].join(', ')}`, value);
      }
      for (const { key, offset, codec } of fields) {
        codec.write(view, at + offset, value[key as keyof T], `${name}.${key}`);
      }
    },
    patch(view, at, values) {
      for (const [key, value] of Object.entries(values)) {
        const field = byName.get(key);
        if (!field) throw new TypeError(`there is no option named "${key}"`);
        if (value !== undefined) field[1].write(view, at + field[0], value, key);
      }
    },
  };
}
