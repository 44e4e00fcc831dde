import type { Client, ID, Origin } from "@dunlin-net/web";
import * as THREE from "three";
import { CSS2DObject } from "three/addons/renderers/CSS2DRenderer.js";
import type { Actors } from "./actors.js";
import { colourOf } from "./art/colours.js";
import { discard } from "./art/mesh.js";
import { Ball, type Body, Marble, Scored, Shot, Walker } from "./gen/game.js";
import { text } from "./hud/dom.js";
import type { Stage } from "./stage.js";

interface Effect {
  object: THREE.Object3D;
  age: number;
  span: number;
  animate(progress: number): void;
}

/** Effects shows events as tracers, sparks and points. A player's own shot is heard at once, as it is predicted. */
export class Effects {
  readonly #stage: Stage;
  readonly #actors: Actors;
  readonly #playing = new Set<Effect>();

  constructor(client: Client, stage: Stage, actors: Actors) {
    this.#stage = stage;
    this.#actors = actors;
    client.on(Shot, (shot, origin) => this.#trace(shot, origin));
    const puff = (_: ID, { pos }: Body): void => this.#burst(pos, "white", 12, 1.1);
    client.onDestroy(Ball, puff);
    client.onDestroy(Walker, puff);
    client.onDestroy(Marble, puff);
    client.on(Scored, ({ player, points, at }) => {
      this.#burst(at, "#ffd45e", 10 + 3 * points, 1.6 + points / 6);
      const label = new CSS2DObject(text("div", `+${points}`, "points", colourOf(player)));
      this.#play(label, 1.1, (t) => {
        label.position.copy(at).y += 0.6 + 1.5 * t;
        label.element.style.opacity = String(3 * (1 - t));
      });
    });
  }

  draw(seconds: number): void {
    for (const effect of this.#playing) {
      if (effect.age < effect.span) {
        effect.animate(effect.age / effect.span);
        effect.age += seconds;
      } else {
        discard(effect.object);
        this.#playing.delete(effect);
      }
    }
  }

  #trace(shot: Shot, origin: Origin): void {
    const colour = colourOf(origin.player);
    const from = new THREE.Vector3().copy(shot.from);
    const to = this.#stage.trace(from, new THREE.Vector3().copy(shot.to), this.#actors.body(origin.entity));
    const length = from.distanceTo(to);
    const beam = new THREE.Mesh(new THREE.BoxGeometry(0.09, 0.09, length), new THREE.MeshBasicMaterial({ color: colour }));
    beam.position.copy(from);
    beam.lookAt(to);
    this.#play(beam, 0.25, (t) => {
      beam.position.lerpVectors(from, to, (1 + t) / 2);
      beam.scale.setScalar(1 - t);
    });
    this.#burst(to, colour, 6, 0.8);
  }

  #burst(at: THREE.Vector3Like, color: string, count: number, spread: number): void {
    const sparks = new THREE.InstancedMesh(new THREE.OctahedronGeometry(0.13), new THREE.MeshBasicMaterial({ color }), count);
    const ways = Array.from({ length: count }, () => new THREE.Vector3().randomDirection().multiplyScalar(spread));
    const matrix = new THREE.Matrix4();
    sparks.position.copy(at);
    sparks.frustumCulled = false;
    this.#play(sparks, 0.6, (t) => {
      const out = Math.sqrt(t);
      ways.forEach(({ x, y, z }, i) => {
        sparks.setMatrixAt(i, matrix.makeScale(1 - t, 1 - t, 1 - t).setPosition(x * out, y * out - t * t, z * out));
      });
      sparks.instanceMatrix.needsUpdate = true;
    });
  }

  #play(object: THREE.Object3D, span: number, animate: Effect["animate"]): void {
    if (document.hidden) return discard(object); // events still come, and no frame would clear them away
    this.#stage.scene.add(object);
    this.#playing.add({ object, age: 0, span, animate });
  }
}
