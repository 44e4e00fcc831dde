import { connect } from "@dunlin-net/web";
import { drawBodies, drawGhosts } from "./bodies.js";
import { Controls } from "./controls.js";
import { Effects } from "./effects.js";
import { Car, game, measure } from "./gen/game.js";
import { showEnd, showMatch } from "./hud.js";
import { Panel } from "./panel.js";
import { drawPitch } from "./pitch.js";
import { Stage } from "./stage.js";
import "./style.css";

async function play(): Promise<void> {
  const query = new URLSearchParams(location.search);
  // The history's state outlasts a reload, which resumes only under the same name.
  const name = (history.state as string | null) ?? (query.get("name") || `Guest ${Math.floor(10 + 90 * Math.random())}`);
  history.replaceState(name, "");
  const room = query.get("room");
  const client = await connect(location.origin, game, room ? { name, room } : { name, anyRoom: {} });
  client.onDisconnect(showEnd);

  const sizes = client.invoke(measure);
  const pitch = new Stage("#pitch", sizes);
  const stage = new Stage("#play", sizes);
  const controls = new Controls();
  const effects = new Effects(client);
  const panel = new Panel(client);

  requestAnimationFrame(function frame() {
    const me = client.playerEntity();
    const { dir, boost } = controls.read();
    if (client.hasControl(me)) client.setInput(Car, me, { dir: stage.toPitch(dir), boost });
    client.update(); // predicts the ball and every car, and replays them after a wrong guess
    if (client.ended) return;

    if (pitch.resize()) {
      pitch.clear();
      drawPitch(pitch.pen, sizes);
    }
    stage.resize();
    stage.clear();
    if (panel.ghosts) drawGhosts(stage.pen, sizes, client);
    effects.draw(stage.pen);
    drawBodies(stage, sizes, client);
    showMatch(client);
    requestAnimationFrame(frame);
  });

  Object.assign(globalThis, { client }); // to explore from the console
}

play().catch(showEnd);
