// The building blocks of the park. Each is placed by the middle of its underside, in metres.
import RAPIER from '@dimforge/rapier3d-compat';
import { Shape } from 'amble';
import {
  BoxGeometry,
  CylinderGeometry,
  MathUtils,
  Quaternion,
  SphereGeometry,
  Vector3,
} from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import type { Piece, Solid } from '../level.js';

export type Triple = [x: number, y: number, z: number];

export function turned(axis: Triple, degrees: number): Quaternion {
  return new Quaternion().setFromAxisAngle(
    new Vector3(...axis).normalize(),
    MathUtils.degToRad(degrees),
  );
}

function piece(solid: Solid, [x, y, z]: Triple, height: number, color: number): Piece {
  return { solid, position: new Vector3(x, y + height / 2, z), rotation: new Quaternion(), color };
}

export function box([x, y, z]: Triple, at: Triple, color: number): Piece {
  const solid: Solid = {
    geometry: new BoxGeometry(x, y, z),
    shape: (world) => Shape.box(world, { x, y, z }),
    collider: () => RAPIER.ColliderDesc.cuboid(x / 2, y / 2, z / 2),
  };
  return piece(solid, at, y, color);
}

export function cylinder(radius: number, height: number, at: Triple, color: number): Piece {
  const solid: Solid = {
    geometry: new CylinderGeometry(radius, radius, height, 64),
    shape: (world) => Shape.cylinder(world, radius, height),
    collider: () => RAPIER.ColliderDesc.cylinder(height / 2, radius),
  };
  return piece(solid, at, height, color);
}

export function ball(radius: number, at: Triple, color: number): Piece {
  const solid: Solid = {
    geometry: new SphereGeometry(radius, radius > 2 ? 96 : 32, radius > 2 ? 48 : 16),
    shape: (world) => Shape.sphere(world, radius),
    collider: () => RAPIER.ColliderDesc.ball(radius),
  };
  return piece(solid, at, 2 * radius, color);
}

/** The convex hull of corners that are given from `at`. */
export function hull(corners: Triple[], at: Triple, color: number): Piece {
  const points = corners.map((corner) => new Vector3(...corner));
  const solid: Solid = {
    geometry: new ConvexGeometry(points),
    shape: (world) => Shape.hull(world, points),
    collider: () =>
      new RAPIER.ColliderDesc(new RAPIER.ConvexPolyhedron(new Float32Array(corners.flat()), null)),
  };
  return piece(solid, at, 0, color);
}

/** A wedge that rises towards -Z, placed by the foot of its high side. */
export function ramp([width, height, length]: Triple, at: Triple, color: number): Piece {
  const side = (x: number): Triple[] => [
    [x, 0, 0],
    [x, height, 0],
    [x, 0, length],
  ];
  return hull([...side(-width / 2), ...side(width / 2)], at, color);
}

/** Steps that rise towards -Z, placed like a ramp. */
export function flight(
  width: number,
  count: number,
  rise: number,
  tread: number,
  [x, y, z]: Triple,
  color: number,
): Piece[] {
  return Array.from({ length: count }, (_, i) =>
    box([width, rise * (count - i), tread], [x, y, z + (i + 0.5) * tread], color),
  );
}

export function cone(radius: number, height: number, at: Triple, color: number): Piece {
  const base = Array.from({ length: 7 }, (_, i): Triple => {
    const angle = (2 * Math.PI * i) / 7;
    return [radius * Math.cos(angle), 0, radius * Math.sin(angle)];
  });
  return hull([...base, [0, height, 0]], at, color);
}

/** Turns a piece about the origin of its part. */
export function swung(original: Piece, rotation: Quaternion): Piece {
  return {
    ...original,
    position: original.position.clone().applyQuaternion(rotation),
    rotation: rotation.clone().multiply(original.rotation),
  };
}
