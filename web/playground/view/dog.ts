import { type BufferGeometry, CapsuleGeometry, SphereGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

const rod = (radius: number, length: number): BufferGeometry =>
  new CapsuleGeometry(radius, length, 6, 14);
const sides = (make: (side: number) => BufferGeometry[]): BufferGeometry[] => [-1, 1].flatMap(make);

/** A dog that about fills a lying capsule: its coat, and its ears, eyes and nose. */
export function createDog(radius: number, length: number): [BufferGeometry, BufferGeometry] {
  // In radii, from the middle of its underside to its nose.
  const nose = length / radius / 2;
  const [shoulder, hip] = [nose - 1.15, 0.75 - nose];
  const coat = [
    rod(0.48, Math.max(0, shoulder - hip))
      .rotateX(Math.PI / 2)
      .translate(0, 1, (shoulder + hip) / 2),
    new SphereGeometry(0.44).translate(0, 1.52, nose - 0.85),
    rod(0.21, 0.4)
      .rotateX(Math.PI / 2)
      .translate(0, 1.4, nose - 0.48),
    rod(0.09, 0.7)
      .rotateX(-0.6)
      .translate(0, 1.5, hip - 0.45),
    ...sides((side) => [shoulder, hip].map((z) => rod(0.16, 0.65).translate(0.3 * side, 0.485, z))),
  ];
  const markings = [
    new SphereGeometry(0.11).translate(0, 1.47, nose - 0.1),
    ...sides((side) => [
      rod(0.17, 0.35)
        .scale(0.5, 1, 1)
        .rotateZ(0.3 * side)
        .translate(0.47 * side, 1.5, nose - 0.92),
      new SphereGeometry(0.065).translate(0.19 * side, 1.7, nose - 0.51),
    ]),
  ];
  const join = (parts: BufferGeometry[]): BufferGeometry =>
    mergeGeometries(parts).scale(radius, radius, radius);
  return [join(coat), join(markings)];
}
