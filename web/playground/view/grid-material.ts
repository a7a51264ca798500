import { MeshLambertMaterial, type MeshLambertMaterialParameters } from 'three';

const fragmentHeader = /* glsl */ `
varying vec3 gridPosition;

// How much of this pixel lines cover. They fade out before they are dense enough to shimmer.
float gridLines(vec3 position, vec3 across, float halfWidth) {
  vec3 pixel = max(fwidth(position), 1e-6);
  vec3 distance = abs(fract(position + 0.5) - 0.5);
  vec3 cover = clamp((halfWidth - distance) / pixel + 0.5, 0.0, 1.0);
  cover *= across * (1.0 - smoothstep(0.03, 0.25, pixel));
  return max(cover.x, max(cover.y, cover.z));
}`;

const fragmentBody = /* glsl */ `
vec3 facing = abs(cross(dFdx(gridPosition), dFdy(gridPosition))) * vec3(1.0, 1.01, 0.99);
vec3 across = 1.0 - step(max(facing.yzx, facing.zxy), facing);
float metres = gridLines(gridPosition, across, 0.012);
float quarters = gridLines(gridPosition * 4.0, across, 0.016);
diffuseColor.rgb *= 1.0 - max(0.24 * metres, 0.07 * quarters);`;

/** A matt material with a line every metre, in the mesh's own frame or in the world's. */
export function gridMaterial(
  parameters: MeshLambertMaterialParameters,
  frame: 'mesh' | 'world' = 'mesh',
): MeshLambertMaterial {
  const material = new MeshLambertMaterial(parameters);
  const place = `
    vec4 gridPoint = vec4(transformed, 1.0);
    #ifdef USE_INSTANCING
      gridPoint = instanceMatrix * gridPoint;
    #endif
    gridPosition = (${frame === 'world' ? 'modelMatrix * ' : ''}gridPoint).xyz;`;
  material.customProgramCacheKey = () => `grid in ${frame}`;
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = `varying vec3 gridPosition;\n${shader.vertexShader}`.replace(
      '#include <project_vertex>',
      `$&${place}`,
    );
    shader.fragmentShader = `${fragmentHeader}\n${shader.fragmentShader}`.replace(
      '#include <color_fragment>',
      `$&${fragmentBody}`,
    );
  };
  return material;
}
