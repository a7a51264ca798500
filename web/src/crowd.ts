import { array, number } from './binding/codec.js';
import { c, check } from './binding/core.js';
import { putBytes, reserve, scoped, take } from './binding/scratch.js';
import { Character, type CharacterState, withModeName } from './character.js';
import * as abi from './generated/abi.js';
import { idOf } from './handle.js';
import type { World } from './world.js';

/** A fixed list of characters that is steered and read in one call each. */
export class Crowd {
  readonly characters: readonly Character[];
  readonly #ids: DataView;

  constructor(
    readonly world: World,
    characters: readonly Character[],
  ) {
    this.characters = [...characters];
    const codec = array(abi.characterId, characters.length);
    const ids = characters.map((each) => idOf(each, Character, world, 'a character'));
    this.#ids = new DataView(new ArrayBuffer(codec.size));
    codec.write(this.#ids, 0, ids, 'characters');
  }

  #checkFloats(floats: Float32Array, each: number, name: string): number {
    const needed = this.characters.length * each;
    if (floats instanceof Float32Array && floats.length >= needed) return needed;
    throw new RangeError(`${name} must be a Float32Array of at least ${needed}`);
  }

  /** Sets the `move` of each one's command, in m/s: x, y, z for each. */
  setMoves(moves: Float32Array): void {
    this.#checkFloats(moves, 3, 'moves');
    const { length } = this.characters;
    scoped(() =>
      check(
        c.amble_walker_set_moves(this.world.pointer, putBytes(this.#ids), length, putBytes(moves)),
      ),
    );
  }

  getStates(): CharacterState[] {
    const { length } = this.characters;
    const states = take(array(abi.characterState, length), (at) =>
      check(
        c.amble_character_get_states(
          this.world.pointer,
          putBytes(this.#ids),
          length,
          at,
          abi.characterState.size,
        ),
      ),
    );
    return states.map((state) => withModeName(this.world, state));
  }

  /**
   * Writes each one's drawn pose as a column-major 4 by 4 matrix, which is the layout of three.js's
   * `InstancedMesh.instanceMatrix.array`.
   */
  getDrawMatrices(matrices: Float32Array, alpha = 1): void {
    const floats = this.#checkFloats(matrices, 16, 'matrices');
    scoped(() => {
      const at = reserve(floats * Float32Array.BYTES_PER_ELEMENT);
      const [ids, count] = [putBytes(this.#ids), this.characters.length];
      check(
        c.amble_character_get_draw_matrices(
          this.world.pointer,
          ids,
          count,
          number(alpha, 'alpha'),
          at,
        ),
      );
      matrices.set(new Float32Array(c.memory.buffer, at, floats));
    });
  }
}
