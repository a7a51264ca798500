// Small glTF files, whole or damaged. Each is one level triangle, which its node lifts by 3 m.

export const CORNERS = Buffer.from(Float32Array.of(-9, 0, -9, 0, 0, 9, 9, 0, -9).buffer);

/** One white pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==',
  'base64',
);

export const POSITIONS = {
  bufferView: 0,
  componentType: 5126,
  count: 3,
  type: 'VEC3',
  min: [-9, 0, -9],
  max: [9, 0, 9],
};

/** `changes` replace keys at the top of its JSON. */
export function makeGltf(data?: string, texture?: string, changes = {}): string {
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0, translation: [0, 3, 0] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: texture && 0 }] }],
    accessors: [POSITIONS],
    bufferViews: [{ buffer: 0, byteLength: CORNERS.length }],
    buffers: [{ byteLength: CORNERS.length, uri: data }],
    ...(texture && {
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      textures: [{ source: 0 }],
      images: [{ uri: texture }],
    }),
    ...changes,
  });
}

export function makeGlb(text = makeGltf(), binary = CORNERS): Buffer {
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const chunks = Buffer.concat([
    words(json.length),
    Buffer.from('JSON'),
    json,
    words(binary.length),
    Buffer.from('BIN\0'),
    binary,
  ]);
  return Buffer.concat([Buffer.from('glTF'), words(2, 12 + chunks.length), chunks]);
}
