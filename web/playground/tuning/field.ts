// A value that a person can set, by typing it or through a link.

export type Value = number | boolean | string;

export interface Range {
  /** Allowed, inclusive. */
  min: number;
  /** Allowed, inclusive. */
  max: number;
  /** Empty if it has none. */
  unit: string;
  /** Default false. */
  whole?: boolean;
}

export interface Field<Name extends string = string> extends Range {
  name: Name;
  /** Its name in C, in scene files and in the address. */
  key: string;
  defaultValue: Value;
  /** What it can be, if its values are words. */
  words?: string[];
}

/** Reads exactly the number that was written, with a decimal point or comma, or says why not. */
export function parseNumber(text: string, { min, max, unit, whole }: Range): number {
  const written = text.trim().replace('−', '-');
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(written)) {
    const [thousands, decimal] = [written.replace(',', ''), written.replace(',', '.')];
    throw new Error(`"${written}" could mean ${thousands} or ${decimal}, so write one of those`);
  }
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(written))
    throw new Error(`"${written}" is not a number`);
  const value = Number(written.replace(',', '.'));
  if (value < min || value > max)
    throw new Error(`${written} is not between ${min} and ${max} ${unit}`.trim());
  if (whole && !Number.isInteger(value)) throw new Error(`${written} is not a whole number`);
  return value;
}

/** Reads what `String` wrote. A word is left for the library to judge. */
export function parseValue(text: string, field: Field): Value {
  if (typeof field.defaultValue === 'number') return parseNumber(text, field);
  if (typeof field.defaultValue === 'string') return text;
  if (text !== 'true' && text !== 'false') throw new Error(`"${text}" is neither true nor false`);
  return text === 'true';
}
