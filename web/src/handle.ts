import { type Handlers, register, release } from './binding/callbacks.js';
import { check, view } from './binding/core.js';
import { put, reserve, scoped } from './binding/scratch.js';
import * as abi from './generated/abi.js';
import type { World } from './world.js';

/** All three kinds of handle have this layout. */
export type Id = abi.BodyId;

/** A C function whose first two arguments are a world and a handle. */
export type Method = (world: number, id: number) => number;

/** What shapes, bodies and characters have in common. */
export abstract class Handle {
  /** The game's own; Amble never reads it. Default undefined. */
  userData: unknown;
  /** @internal */
  id: Id = { index: 0, generation: 0 };
  /** @internal */
  protected readonly handlers: Handlers = {};
  /** @internal The context pointer that leads to `handlers`. */
  protected context = 0;

  protected constructor(readonly world: World) {}

  /** @internal Runs the C function that creates the object and writes its handle. */
  protected create(call: Method, created?: () => void): void {
    scoped(() => {
      const id = reserve(abi.bodyId.size);
      this.context = register(this.handlers);
      try {
        this.world.change((world) => {
          const result = call(world, id);
          if (result !== abi.AMBLE_OK) return result;
          this.id = abi.bodyId.read(view(), id);
          this.world.contexts.add(this.context);
          created?.();
          return result;
        });
      } finally {
        if (this.id.generation === 0) release(this.context);
      }
    });
  }

  /** @internal */
  protected releaseContext(): void {
    this.world.contexts.delete(this.context);
    release(this.context);
  }

  /** @internal */
  change(call: Method): void {
    this.world.change((world) => call(world, put(abi.bodyId, this.id, 'handle')));
  }

  /** @internal For a C function that takes a const world. */
  ask(call: Method): void {
    scoped(() => check(call(this.world.pointer, put(abi.bodyId, this.id, 'handle'))));
  }
}

/** Finds the object that a C handle names. */
export class HandleTable<T extends Handle> {
  readonly #objects: (T | undefined)[] = [];

  add(object: T): void {
    this.#objects[object.id.index] = object;
  }

  remove(object: T): void {
    this.#objects[object.id.index] = undefined;
  }

  find({ index, generation }: Id): T | null {
    const object = this.#objects[index];
    return object?.id.generation === generation ? object : null;
  }
}

/** The handle of an argument, which must be of the right kind and from the same world. */
export function idOf(
  object: unknown,
  kind: { readonly prototype: Handle },
  world: World,
  name: string,
): Id {
  const isOfKind = object instanceof Handle && Object.getPrototypeOf(object) === kind.prototype;
  if (isOfKind && object.world === world) return object.id;
  throw new TypeError(`${name} ${isOfKind ? 'belongs to another world' : 'is of the wrong kind'}`);
}

/** The same for an argument that may be null. */
export const idOrNull: typeof idOf = (object, ...rest) =>
  object === null ? { index: 0, generation: 0 } : idOf(object, ...rest);
