import * as THREE from "three";

/** The values of motor.Shape. */
export const Shape = { sphere: 1, capsule: 2, box: 3, ramp: 4 } as const;

/** Returns the geometry of one of the motor's shapes. A flat one's texture is laid out in metres. */
export function shapeOf(shape: number, { x, y, z }: THREE.Vector3Like): THREE.BufferGeometry {
  switch (shape) {
    case Shape.sphere:
      return new THREE.IcosahedronGeometry(x / 2, 1);
    case Shape.capsule:
      return new THREE.CapsuleGeometry(x / 2, y - x, 6, 16);
    case Shape.ramp: {
      const side = new THREE.Shape([new THREE.Vector2(-z / 2, -y / 2), new THREE.Vector2(z / 2, -y / 2), new THREE.Vector2(z / 2, y / 2)]);
      const wedge = new THREE.ExtrudeGeometry(side, { depth: x, bevelEnabled: false });
      return inMetres(wedge.translate(0, 0, -x / 2).rotateY(Math.PI / 2), y);
    }
    default:
      return inMetres(new THREE.BoxGeometry(x, y, z), y);
  }
}

function inMetres(geometry: THREE.BufferGeometry, height: number): THREE.BufferGeometry {
  const at = geometry.getAttribute("position");
  const normal = geometry.getAttribute("normal");
  const uv = geometry.getAttribute("uv");
  for (let i = 0; i < at.count; i++) {
    if (Math.abs(normal.getY(i)) > 0.5) uv.setXY(i, at.getX(i), at.getZ(i));
    else uv.setXY(i, Math.abs(normal.getX(i)) > 0.5 ? at.getZ(i) : at.getX(i), at.getY(i) + height / 2);
  }
  return geometry;
}
