import * as THREE from "three";

/** Returns a mesh that casts and takes shadows. */
export function solid(geometry: THREE.BufferGeometry, material: THREE.Material, x = 0, y = 0, z = 0): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.castShadow = mesh.receiveShadow = true;
  mesh.position.set(x, y, z);
  return mesh;
}

/** Takes an object out of the scene, and frees its meshes and shadows on the GPU. */
export function discard(object: THREE.Object3D): void {
  object.removeFromParent();
  object.traverse((part) => {
    if (part instanceof THREE.Mesh || part instanceof THREE.Points) (part.geometry as THREE.BufferGeometry).dispose();
    if (part instanceof THREE.InstancedMesh || part instanceof THREE.Light) part.dispose();
  });
}

/** Returns a texture that draw paints, on a square whose side is 1. */
export function texture(draw: (pen: CanvasRenderingContext2D) => void, pixels = 256): THREE.CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  pen.scale(pixels, pixels);
  draw(pen);
  const made = new THREE.CanvasTexture(canvas);
  made.colorSpace = THREE.SRGBColorSpace;
  made.wrapS = made.wrapT = THREE.RepeatWrapping;
  made.anisotropy = 4;
  return made;
}

/** Fills a rectangle, which by default is the whole texture. */
export function fill(pen: CanvasRenderingContext2D, style: string | CanvasGradient, x = 0, y = 0, width = 1, height = 1): void {
  pen.fillStyle = style;
  pen.fillRect(x, y, width, height);
}
