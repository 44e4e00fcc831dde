import * as THREE from "three";
import { fill, texture } from "./mesh.js";
import { isNight, paint } from "./paints.js";

// Nothing here is solid: it is the light, the sky, and what hangs below the island.

function sky(zenith: string, horizon: string): THREE.Texture {
  const made = texture((pen) => {
    const fade = pen.createLinearGradient(0, 0, 0, 0.5);
    fade.addColorStop(0, zenith);
    fade.addColorStop(1, horizon);
    fill(pen, fade);
  });
  made.wrapT = THREE.ClampToEdgeWrapping;
  return made;
}

const day = {
  sky: sky("#4fa8f2", "#dcf1ff"), haze: "#c4e4fc", cloud: "#ffffff", rock: "#a07a5c", top: "#7dc65a",
  sun: "#fff1d6", sunlight: 2.1, above: "#d8eaff", below: "#dccdb4", skylight: 1.75,
};
const night = {
  sky: sky("#141a4a", "#c8709a"), haze: "#75508c", cloud: "#7d6cb5", rock: "#4c4a78", top: "#b9c9ef",
  sun: "#ccd6ff", sunlight: 1.4, above: "#9aa0ea", below: "#b98aa8", skylight: 1.15,
};

/** Lights a level and surrounds it. It returns all that it has added to the scene. */
export function dress(scene: THREE.Scene, name: string, level: THREE.Group): THREE.Group {
  const mood = isNight(name) ? night : day;
  const ground = new THREE.Box3().setFromObject(level.getObjectByName("ground") ?? level);
  scene.background = mood.sky;
  scene.fog = new THREE.Fog(mood.haze, 50, 210);

  const sun = new THREE.DirectionalLight(mood.sun, mood.sunlight);
  sun.position.set(26, 36, 18);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  Object.assign(sun.shadow, { normalBias: 0.05, bias: -0.0003, radius: 2.5 });
  Object.assign(sun.shadow.camera, { left: -30, right: 30, top: 28, bottom: -28, near: 15, far: 85 });

  const group = new THREE.Group().add(sun, new THREE.HemisphereLight(mood.above, mood.below, mood.skylight));
  for (const lamp of level.getObjectsByProperty("name", "lamp")) {
    const light = new THREE.PointLight("#ffb45e", 32, 18, 1.6);
    light.position.copy(lamp.position);
    group.add(light);
  }

  const rock = new THREE.MeshLambertMaterial({ color: mood.rock, flatShading: true });
  group.add(crag(ground, rock), clouds(mood.cloud), isNight(name) ? stars() : flowers(ground, level));
  const top = new THREE.MeshLambertMaterial({ color: mood.top, flatShading: true });
  for (let i = 0; i < 13; i++) group.add(islet(i, rock, top, name));
  scene.add(group);
  return group;
}

/** Returns a number from 0 to 1 that looks random, and is the same on every page. */
function noise(a: number, b: number): number {
  return THREE.MathUtils.seededRandom(Math.round(a * 7919 + b * 104729));
}

/** Returns the rock under the ground, which narrows to a ragged point. */
function crag(ground: THREE.Box3, rock: THREE.Material): THREE.Mesh {
  const { x: width, z: depth } = ground.getSize(new THREE.Vector3());
  const height = 18;
  const geometry = new THREE.BoxGeometry(width, height, depth, 12, 5, 10).translate(0, -height / 2, 0);
  const at = geometry.getAttribute("position");
  for (let i = 0; i < at.count; i++) {
    const [x, y, z] = [at.getX(i), at.getY(i), at.getZ(i)];
    if (y > -0.01) continue;
    const narrow = 1 - 0.8 * (y / height) ** 2 - 0.12 * noise(x + y, z);
    at.setXYZ(i, x * narrow, y - 2.5 * noise(z, x - y), z * narrow);
  }
  return new THREE.Mesh(geometry, rock).translateY(ground.min.y);
}

function islet(n: number, rock: THREE.Material, top: THREE.Material, scene: string): THREE.Object3D {
  const radius = 3 + 4 * noise(n, 1);
  const base = new THREE.Mesh(new THREE.IcosahedronGeometry(radius, 1), rock);
  const at = base.geometry.getAttribute("position");
  for (let i = 0; i < at.count; i++) at.setY(i, Math.min(at.getY(i), 0) * (0.8 + 0.7 * noise(Math.round(at.getX(i)) + n, Math.round(at.getZ(i)))));
  base.add(new THREE.Mesh(new THREE.CylinderGeometry(radius, 1.04 * radius, 0.7, 10).translate(0, 0.2, 0), top));
  for (let i = 0; i < 3; i++) {
    const height = 2.5 + 3 * noise(n, 11 + i);
    const fir = new THREE.Mesh(new THREE.ConeGeometry(0.32 * height, height, 6), paint("leaves", scene));
    fir.position.setFromCylindricalCoords(0.45 * radius, n + 2.1 * i, 0.5 + height / 2);
    base.add(fir);
  }
  base.position.setFromCylindricalCoords(72 + 40 * noise(n, 2), 0.48 * n + 0.15, -6 + 13 * noise(n, 3));
  return base;
}

/** Returns copies of a mesh. Each is placed by put, which may return its colour. */
function scatter(geometry: THREE.BufferGeometry, material: THREE.Material, count: number, put: (copy: THREE.Object3D, i: number) => string): THREE.InstancedMesh {
  const copies = new THREE.InstancedMesh(geometry, material, count);
  for (let i = 0; i < count; i++) {
    const copy = new THREE.Object3D();
    copies.setColorAt(i, new THREE.Color(put(copy, i)));
    copy.updateMatrix();
    copies.setMatrixAt(i, copy.matrix);
  }
  return copies;
}

function clouds(colour: string): THREE.Object3D {
  const puffs = 5;
  const material = new THREE.MeshLambertMaterial({ emissive: colour, emissiveIntensity: 0.55, color: "#bbb", flatShading: true });
  return scatter(new THREE.IcosahedronGeometry(1, 1), material, 36 * puffs, (puff, i) => {
    const cloud = Math.floor(i / puffs);
    const along = (i % puffs) - 2;
    puff.position.setFromCylindricalCoords(55 + 90 * noise(cloud, 4), 2.4 * cloud, -24 + 22 * noise(cloud, 5));
    puff.translateX(3.6 * along).translateZ(3 * noise(i, 6));
    puff.scale.set(1.2, 0.75, 1).multiplyScalar(4.4 - Math.abs(along) + 1.5 * noise(i, 7));
    return colour;
  });
}

function stars(): THREE.Object3D {
  const places = Array.from({ length: 1200 }, () => new THREE.Vector3().randomDirection().multiplyScalar(400));
  const material = new THREE.PointsMaterial({ size: 1.6, sizeAttenuation: false, fog: false });
  return new THREE.Points(new THREE.BufferGeometry().setFromPoints(places), material);
}

/** Returns tufts and flowers, wherever the ground is bare. */
function flowers(ground: THREE.Box3, level: THREE.Group): THREE.Object3D {
  const { lerp } = THREE.MathUtils;
  const colours = ["#ffffff", "#ffe066", "#ff9fb8", "#58ab47", "#58ab47", "#66b84e", "#66b84e"];
  const covered = level.children.map((block) => new THREE.Box3().setFromObject(block).expandByScalar(0.15));
  const geometry = new THREE.OctahedronGeometry(0.1);
  const copies = scatter(geometry, new THREE.MeshLambertMaterial(), 700, (copy, i) => {
    const patch = Math.floor(i / 4);
    const kind = patch % colours.length;
    copy.position.set(lerp(ground.min.x + 1, ground.max.x - 1, noise(patch, 8)), 0.155, lerp(ground.min.z + 1, ground.max.z - 1, noise(patch, 9)));
    copy.rotateY(i * 2).translateX((kind < 3 ? 0.7 : 0.2) * noise(i, 10));
    if (kind >= 3) copy.scale.set(0.7, 2.6, 0.7);
    if (covered.some((box) => box.containsPoint(copy.position))) copy.scale.setScalar(0);
    copy.position.y = 0.05;
    return colours[kind] ?? "white";
  });
  copies.receiveShadow = true;
  return copies;
}
