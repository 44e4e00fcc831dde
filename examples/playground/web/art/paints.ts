import * as THREE from "three";
import { fill, texture } from "./mesh.js";

/** Returns a pattern in greys, for a paint to tint, that repeats every so many metres. */
function pattern(metres: number, draw: (pen: CanvasRenderingContext2D) => void): THREE.Texture {
  const made = texture((pen) => {
    fill(pen, "white");
    draw(pen);
  });
  made.repeat.setScalar(1 / metres);
  return made;
}

const checks = pattern(4, (pen) => {
  fill(pen, "#f1f1f1", 0, 0, 0.5, 0.5);
  fill(pen, "#f1f1f1", 0.5, 0.5, 0.5, 0.5);
});

const bricks = pattern(3, (pen) => {
  fill(pen, "#d2d2d2");
  for (let row = 0; row < 6; row++) {
    for (let i = -1; i < 3; i++) {
      const light = 93 + ((row * 5 + (i + 3) % 3 * 3) % 7);
      fill(pen, `hsl(0 0% ${light}%)`, (i + (row % 2) / 2) / 3 + 0.006, row / 6 + 0.006, 1 / 3 - 0.012, 1 / 6 - 0.012);
    }
  }
});

const planks = pattern(2.4, (pen) => {
  fill(pen, "#c4c4c4");
  for (let i = 0; i < 4; i++) fill(pen, `hsl(0 0% ${100 - ((i * 5) % 8)}%)`, 0, i / 4 + 0.007, 1, 0.236);
});

const stripes = pattern(1.2, (pen) => {
  pen.transform(1, 0, 1, 1, 0, 0);
  for (const x of [-1, 0]) fill(pen, "#dedede", x, 0, 0.5, 1);
});

/** For each Paint that a block can name: its colour by day and by night, and the rest of its material. */
const paints: Record<string, [string, string, THREE.MeshLambertMaterialParameters?]> = {
  ground: ["#84c566", "#a9bce6", { map: checks }],
  path: ["#f3e2b6", "#cfc6e6", { map: bricks }],
  stone: ["#eee6d6", "#b4b2d8", { map: bricks }],
  steps: ["#f3ead8", "#b5b4dc"],
  deck: ["#e0a56a", "#c79a80", { map: planks }],
  ramp: ["#f0977a", "#d98fae", { map: planks }],
  fence: ["#74b5c6", "#8189c4", { map: planks }],
  platform: ["#ffcf3f", "#ffcf3f", { map: stripes, emissive: "#5c4200" }],
  arch: ["#9a8fe0", "#8a82c4"],
  trunk: ["#a1775a", "#5a4650"],
  leaves: ["#5bbd70", "#3f7f86", { flatShading: true }],
  lamp: ["#fff0c0", "#fff0c0", { emissive: "#ffc46b", emissiveIntensity: 1.4 }],
};

const made = new Map<string, THREE.Material>();

export function isNight(scene: string): boolean {
  return scene === "summit";
}

/** Returns the material of a paint in a scene. One that is not listed is magenta, to be noticed. */
export function paint(name: string, scene: string): THREE.Material {
  const key = `${scene}/${name}`;
  const [day, night, rest] = paints[name] ?? ["magenta", "magenta"];
  const material = made.get(key) ?? new THREE.MeshLambertMaterial({ color: isNight(scene) ? night : day, ...rest });
  made.set(key, material);
  return material;
}
