import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { fill, solid, texture } from "./mesh.js";
import { Shape, shapeOf } from "./shapes.js";

// Each model is centred on its entity's position, and faces -Z.

const { damp } = THREE.MathUtils;

function gloss(color: string): THREE.MeshPhongMaterial {
  return new THREE.MeshPhongMaterial({ color, shininess: 60, specular: "#444" });
}

const dark = gloss("#202a48");
const white = gloss("#ffffff");
const gold = new THREE.MeshPhongMaterial({ color: "#ffc83d", emissive: "#553500", shininess: 80 });

export class Walker extends THREE.Group {
  readonly #body: THREE.Mesh;
  readonly #feet: THREE.Mesh[];
  readonly #arms: THREE.Mesh[];
  #phase = 0;
  #pace = 0;
  #aloft = 0;
  #stretch = 0;

  constructor(size: THREE.Vector3Like, colour: string) {
    super();
    const skin = gloss(colour);
    this.#body = solid(new THREE.CapsuleGeometry(size.x / 2 + 0.05, size.y - size.x - 0.35, 6, 16), skin).add(
      solid(new RoundedBoxGeometry(0.58, 0.3, 0.3, 3, 0.14), dark, 0, 0.38, -0.27),
      solid(new RoundedBoxGeometry(0.5, 0.6, 0.26, 2, 0.08), white, 0, 0, 0.42),
      solid(new THREE.CylinderGeometry(0.02, 0.02, 0.6, 5), dark, 0.17, 0.55, 0.44),
      solid(new THREE.SphereGeometry(0.07, 8, 6), skin, 0.17, 0.87, 0.44),
    );
    this.#feet = [-1, 1].map((side) => {
      this.#body.add(solid(new THREE.SphereGeometry(0.055, 8, 6), white, 0.12 * side, 0.39, -0.41));
      return solid(new RoundedBoxGeometry(0.24, 0.2, 0.38, 2, 0.09), dark, 0.18 * side, 0.1 - size.y / 2, 0);
    });
    this.#arms = [-1, 1].map((side) => solid(new THREE.CapsuleGeometry(0.11, 0.3, 3, 8).translate(0, -0.2, 0), skin, 0.41 * side, 0.12, 0));
    this.add(this.#body.add(...this.#arms), ...this.#feet);
  }

  /** Strides on the ground, and stretches and flings its arms up in the air. */
  animate(vel: THREE.Vector3Like, grounded: boolean, seconds: number): void {
    const speed = grounded ? Math.hypot(vel.x, vel.z) : 0;
    this.#pace = damp(this.#pace, Math.min(speed / 6, 1), 12, seconds);
    this.#aloft = damp(this.#aloft, Number(!grounded), 12, seconds);
    this.#stretch = damp(this.#stretch, grounded ? 0 : Math.min(Math.abs(vel.y) / 50, 0.18), 25, seconds);
    this.#phase += 3 * speed * seconds;

    const swing = Math.sin(this.#phase) * this.#pace;
    this.#body.position.y = 0.1 + 0.07 * Math.abs(swing);
    this.#body.rotation.set(-0.16 * this.#pace, 0, 0.06 * swing);
    this.#body.scale.set(1 - this.#stretch / 2, 1 + this.#stretch, 1 - this.#stretch / 2);
    this.#feet.forEach((foot, i) => (foot.position.z = (i ? 0.32 : -0.32) * swing));
    this.#arms.forEach((arm, i) => arm.rotation.set((i ? 0.9 : -0.9) * swing, 0, (i ? 1 : -1) * (0.3 + 1.9 * this.#aloft)));
  }
}

export function marble(diameter: number, colour: string): THREE.Object3D {
  const band = new THREE.SphereGeometry(0.508 * diameter, 28, 2, 0, 2 * Math.PI, 1.4, Math.PI - 2.8);
  const ball = solid(new THREE.SphereGeometry(diameter / 2, 28, 18), gloss(colour));
  return ball.add(new THREE.Mesh(band, white).rotateX(0.8), new THREE.Mesh(band, white).rotateX(0.8 + Math.PI / 2));
}

const boards = new THREE.MeshLambertMaterial({
  map: texture((pen) => {
    fill(pen, "#a86f38");
    for (let i = 0; i < 5; i++) fill(pen, i % 2 ? "#dba25e" : "#d29652", i / 5 + 0.008, 0, 0.184, 1);
    for (const [colour, width] of [["#94602e", 0.17], ["#efbd7a", 0.13]] as const) {
      Object.assign(pen, { strokeStyle: colour, lineWidth: width });
      pen.stroke(new Path2D("M.06 .06H.94V.94H.06ZM.06 .94L.94 .06"));
    }
  }),
});

const gores = new THREE.MeshPhongMaterial({
  shininess: 50,
  map: texture((pen) => ["#ff5d5d", "white", "#4da3ff", "white", "#ffd23f", "white"].forEach((colour, i) => fill(pen, colour, i / 6, 0, 1 / 6))),
});

export function crate(shape: number, { x, y, z }: THREE.Vector3Like): THREE.Object3D {
  if (shape === Shape.sphere) return solid(new THREE.SphereGeometry(x / 2, 32, 20).rotateX(0.9).rotateZ(0.5), gores);
  return solid(new RoundedBoxGeometry(x, y, z, 2, 0.05), boards);
}

const rings = texture((pen) => {
  fill(pen, "#ff3d55");
  for (const y of [0.08, 0.29, 0.59, 0.8]) fill(pen, "white", 0, y, 1, 0.11);
});

export class Target extends THREE.Group {
  readonly #skin = new THREE.MeshPhongMaterial({ map: rings, emissiveMap: rings, emissive: "white" });
  #glow = 0;

  constructor(diameter: number) {
    super();
    this.add(solid(new THREE.SphereGeometry(diameter / 2, 28, 20).rotateX(1.35), this.#skin));
  }

  flash(): void {
    this.#glow = 1;
  }

  draw(pos: THREE.Vector3Like, seconds: number): void {
    this.position.copy(pos);
    this.#glow = damp(this.#glow, 0, 7, seconds);
    this.#skin.emissiveIntensity = 0.25 + 3 * this.#glow;
    this.scale.setScalar(1 + 0.3 * this.#glow);
  }
}

export class Chest extends THREE.Group {
  readonly #lid = new THREE.Group();

  constructor({ x, y, z }: THREE.Vector3Like) {
    super();
    const wood = gloss("#a8492f");
    const radius = z / 2;
    const height = y - radius; // of the box under the lid
    const dome = (r: number, length: number): THREE.BufferGeometry =>
      new THREE.CylinderGeometry(r, r, length, 10, 1, false, 0, Math.PI).rotateZ(Math.PI / 2);

    this.#lid.position.set(0, height - y / 2, -radius);
    this.#lid.add(
      solid(dome(radius, x), wood, 0, 0, radius),
      solid(new THREE.BoxGeometry(x, 0.02, z), dark, 0, 0, radius),
      solid(new THREE.BoxGeometry(0.22, 0.3, 0.08), gold, 0, -0.03, z + 0.02),
    );
    this.add(this.#lid, solid(new THREE.BoxGeometry(x, height, z), wood, 0, -radius / 2, 0));
    this.add(solid(new THREE.IcosahedronGeometry(0.42, 1).scale(1.6, 0.7, 1), gold, 0, height - y / 2, 0));
    for (const side of [-0.33 * x, 0.33 * x]) {
      this.#lid.add(solid(dome(radius + 0.03, 0.16), gold, side, 0, radius));
      this.add(solid(new THREE.BoxGeometry(0.16, height + 0.01, z + 0.06), gold, side, -radius / 2, 0));
    }
  }

  draw(pos: THREE.Vector3Like, open: boolean, seconds: number): void {
    this.position.copy(pos);
    this.#lid.rotation.x = damp(this.#lid.rotation.x, open ? -1.9 : 0, 9, seconds);
  }
}

const swirl = texture((pen) => {
  const glow = pen.createRadialGradient(0.5, 0.5, 0, 0.5, 0.5, 0.5);
  glow.addColorStop(0, "white");
  glow.addColorStop(0.45, "#5ee6ff");
  glow.addColorStop(1, "#6a4dff");
  fill(pen, glow);
  Object.assign(pen, { strokeStyle: "#ffffff80", lineWidth: 0.025, lineCap: "round" });
  for (let i = 1; i < 9; i++) {
    pen.beginPath();
    pen.arc(0.5, 0.5, 0.052 * i, 2.2 * i, 2.2 * i + 2.4);
    pen.stroke();
  }
});

export class Gate extends THREE.Mesh {
  constructor() {
    super(new THREE.CircleGeometry(1.55, 40), new THREE.MeshBasicMaterial({ map: swirl, side: THREE.DoubleSide, toneMapped: false }));
  }

  draw(pos: THREE.Vector3Like, seconds: number): void {
    this.position.copy(pos);
    this.rotation.z -= 1.5 * seconds;
  }
}

/** A see-through outline of a walker or a marble. */
export class Ghost extends THREE.Mesh {
  #shape = 0;

  constructor() {
    super(undefined, new THREE.MeshLambertMaterial({ color: "white", emissive: "#9fd8ff", transparent: true, opacity: 0.5, depthWrite: false }));
    this.scale.setScalar(1.12);
  }

  draw(body: { shape: number; size: THREE.Vector3Like; pos: THREE.Vector3Like } | undefined): void {
    this.visible = body !== undefined;
    if (!body) return;
    if (body.shape !== this.#shape) {
      this.geometry.dispose();
      this.geometry = body.shape === Shape.sphere ? new THREE.SphereGeometry(body.size.x / 2) : shapeOf(body.shape, body.size);
      this.#shape = body.shape;
    }
    this.position.copy(body.pos);
  }
}
