import { array, number, unsigned } from './binding/codec.js';
import { c, callbackPointers, check, view } from './binding/core.js';
import { put, putBytes, putDef, scoped } from './binding/scratch.js';
import * as abi from './generated/abi.js';
import { Handle, idOf, type Method } from './handle.js';
import type { World } from './world.js';

export interface MeshOptions extends Partial<Pick<abi.MeshDef, 'oneSided'>> {
  /** m; x, y, z for each. */
  vertices: Float32Array | readonly number[];
  /** Three for each triangle; default: the vertices in order. */
  indices?: Uint32Array | Uint16Array | readonly number[];
  /** One for each triangle; default: the body's material. */
  materials?: Uint16Array;
}

/** Sample (column, row) lies at (column * spacingX, height, row * spacingZ). */
export interface HeightFieldOptions
  extends
    Pick<abi.HeightFieldDef, 'columns' | 'rows'>,
    Partial<Pick<abi.HeightFieldDef, 'spacingX' | 'spacingZ' | 'otherDiagonal'>> {
  /** m; [row * columns + column]. */
  heights: Float32Array | readonly number[];
  /** One for each cell, where non-zero leaves it out; default none. */
  holes?: Uint8Array;
  /** One for each cell; default: the body's material. */
  materials?: Uint16Array;
}

export interface CompoundChild extends Partial<abi.Pose> {
  shape: Shape;
}

/** Takes a source's pieces, during `emit` only. The material defaults to the body's. */
export interface Sink {
  addTriangle(id: number, vertices: abi.Vec3[], material?: number): void;
  addShape(id: number, child: CompoundChild, material?: number): void;
}

export interface SourceOptions extends Partial<Pick<abi.SourceDef, 'oneSided' | 'bounds'>> {
  /** Adds at least every piece that touches `bounds`, each always under the same id. */
  emit: (bounds: abi.Bounds, sink: Sink) => void;
}

function poseOf({ position, rotation }: CompoundChild): abi.Pose {
  return {
    position: position ?? { x: 0, y: 0, z: 0 },
    rotation: rotation ?? { x: 0, y: 0, z: 0, w: 1 },
  };
}

/** C trusts these lengths, so they are checked here. */
function putSized(
  data: ArrayLike<number> | undefined,
  length: number,
  name: string,
  kind: typeof Float32Array | typeof Uint16Array | typeof Uint8Array,
): number {
  if (!data) return 0;
  if (data.length !== length) {
    throw new RangeError(`${name} must hold ${length} numbers, not ${data.length}`);
  }
  return putBytes(data instanceof kind ? data : new kind(data));
}

function countTriples({ length }: ArrayLike<number>, name: string): number {
  if (length % 3 !== 0) throw new RangeError(`${name} must hold a multiple of 3, not ${length}`);
  return length / 3;
}

function toIndices(indices: NonNullable<MeshOptions['indices']>): Uint32Array {
  if (indices instanceof Uint32Array) return indices;
  return Uint32Array.from(indices, (index) => unsigned(index, 'an index'));
}

function makeSink(world: World, sink: () => number): Sink {
  return {
    addTriangle: (id, vertices, material = abi.AMBLE_BODY_MATERIAL) =>
      scoped(() => {
        const corners = put(array(abi.vec3, 3), vertices, 'vertices');
        check(
          c.amble_sink_add_triangle(
            sink(),
            unsigned(id, 'id'),
            corners,
            unsigned(material, 'material'),
          ),
        );
      }),
    addShape: (id, child, material = abi.AMBLE_BODY_MATERIAL) =>
      scoped(() => {
        const shape = put(abi.shapeId, idOf(child.shape, Shape, world, 'shape'), 'shape');
        const pose = put(abi.pose, poseOf(child), 'child');
        check(
          c.amble_sink_add_shape(
            sink(),
            unsigned(id, 'id'),
            shape,
            pose,
            unsigned(material, 'material'),
          ),
        );
      }),
  };
}

/** Geometry without a place. Solids are centred on their origin, with full sizes in metres. */
export class Shape extends Handle {
  #isSource = false;

  static #make(world: World, call: Method): Shape {
    const shape = new Shape(world);
    shape.create(call);
    return shape;
  }

  static box(world: World, size: abi.Vec3): Shape {
    return Shape.#make(world, (w, id) =>
      c.amble_shape_create_box(w, put(abi.vec3, size, 'size'), id),
    );
  }

  static sphere(world: World, radius: number): Shape {
    return Shape.#make(world, (w, id) =>
      c.amble_shape_create_sphere(w, number(radius, 'radius'), id),
    );
  }

  /** Along Y; the height includes the caps. */
  static capsule(world: World, radius: number, height: number): Shape {
    return Shape.#make(world, (w, id) =>
      c.amble_shape_create_capsule(w, number(radius, 'radius'), number(height, 'height'), id),
    );
  }

  /** Along Y; a prism of 64 sides. */
  static cylinder(world: World, radius: number, height: number): Shape {
    return Shape.#make(world, (w, id) =>
      c.amble_shape_create_cylinder(w, number(radius, 'radius'), number(height, 'height'), id),
    );
  }

  /** The convex hull of the points, grown all round by `margin` metres. */
  static hull(world: World, points: abi.Vec3[], margin = 0): Shape {
    return Shape.#make(world, (w, id) => {
      const at = put(array(abi.vec3, points.length), points, 'points');
      return c.amble_shape_create_hull(w, at, points.length, number(margin, 'margin'), id);
    });
  }

  static mesh(world: World, { vertices, indices, materials, ...rest }: MeshOptions): Shape {
    return Shape.#make(world, (w, id) => {
      const vertexCount = countTriples(vertices, 'vertices');
      const triangleCount = indices
        ? countTriples(indices, 'indices')
        : countTriples({ length: vertexCount }, 'without indices, vertices');
      const def = putDef(abi.meshDef, c.amble_mesh_def_init, rest, {
        vertexCount,
        vertexStride: 3 * Float32Array.BYTES_PER_ELEMENT,
        triangleCount,
        vertices: putSized(vertices, vertexCount * 3, 'vertices', Float32Array),
        indices: putBytes(indices && toIndices(indices)),
        materials: putSized(materials, triangleCount, 'materials', Uint16Array),
      });
      return c.amble_shape_create_mesh(w, def, id);
    });
  }

  static heightField(
    world: World,
    { heights, holes, materials, ...rest }: HeightFieldOptions,
  ): Shape {
    return Shape.#make(world, (w, id) => {
      const [columns, rows] = [unsigned(rest.columns, 'columns'), unsigned(rest.rows, 'rows')];
      const cells = (columns - 1) * (rows - 1);
      const def = putDef(abi.heightFieldDef, c.amble_height_field_def_init, rest, {
        heights: putSized(heights, columns * rows, 'heights', Float32Array),
        holes: putSized(holes, cells, 'holes', Uint8Array),
        materials: putSized(materials, cells, 'materials', Uint16Array),
      });
      return c.amble_shape_create_height_field(w, def, id);
    });
  }

  static compound(world: World, children: CompoundChild[]): Shape {
    return Shape.#make(world, (w, id) => {
      const { length } = children;
      const ids = children.map(({ shape }) => idOf(shape, Shape, world, 'shape'));
      const shapes = put(array(abi.shapeId, length), ids, 'children');
      const poses = put(array(abi.pose, length), children.map(poseOf), 'children');
      return c.amble_shape_create_compound(w, shapes, poses, length, id);
    });
  }

  /** Geometry that stays with the game, such as voxels or streamed terrain. */
  static source(world: World, { emit, ...rest }: SourceOptions): Shape {
    const shape = new Shape(world);
    let openSink = 0;
    const sink = makeSink(world, () => openSink);
    shape.#isSource = true;
    shape.handlers.emit = (bounds, pointer) => {
      openSink = pointer;
      try {
        emit(abi.bounds.read(view(), bounds), sink);
      } finally {
        openSink = 0;
      }
    };
    shape.create((w, id) => {
      const callback = { emit: callbackPointers().emit, context: shape.context };
      return c.amble_shape_create_source(
        w,
        putDef(abi.sourceDef, c.amble_source_def_init, rest, callback),
        id,
      );
    });
    return shape;
  }

  /** Says that a source's pieces have changed within `bounds`, or anywhere. */
  invalidate(bounds?: abi.Bounds): void {
    this.change((w, id) =>
      c.amble_shape_invalidate(w, id, bounds ? put(abi.bounds, bounds, 'bounds') : 0),
    );
  }

  /** The geometry lives on while a body or compound uses it. */
  destroy(): void {
    this.change(c.amble_shape_destroy);
    // Bodies may go on asking a source, so its callback lasts as long as the world.
    if (!this.#isSource) this.releaseContext();
  }
}
