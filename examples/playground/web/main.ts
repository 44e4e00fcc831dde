import { connect } from "@dunlin-net/web";
import { Actors } from "./actors.js";
import { Controls } from "./controls.js";
import { Effects } from "./effects.js";
import { game } from "./gen/game.js";
import { wireChat } from "./hud/chat.js";
import { element } from "./hud/dom.js";
import { Panel } from "./hud/panel.js";
import { wirePlots } from "./hud/plots.js";
import { wireScores } from "./hud/scores.js";
import { showEnd, showStatus } from "./hud/status.js";
import { Tags } from "./hud/tags.js";
import { Level } from "./level.js";
import { Stage } from "./stage.js";
import "./style.css";

async function play(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const name = query.get("name") || `Guest ${Math.floor(10 + 90 * Math.random())}`;
  element("#name", HTMLInputElement).value = name;

  const stage = new Stage();
  const client = await connect(location.origin, game, { name, room: query.get("room") ?? undefined });
  const level = new Level(client, stage);
  const panel = new Panel(client);
  const actors = new Actors(client, stage, level);
  const effects = new Effects(client, stage, actors);
  const tags = new Tags(client, stage, actors);
  const controls = new Controls(client, stage, actors, panel);
  wireChat(client);
  wireScores(client);
  wirePlots(client);

  client.onDisconnect((why) => {
    stage.stop();
    showEnd(why);
  });

  stage.run((seconds) => {
    controls.press();
    client.update(); // reads what has arrived, predicts, interpolates, and runs the callbacks
    if (client.ended) return;

    // Platforms are drawn at the same moment as the player who may be riding one.
    const me = client.playerEntity();
    level.draw(client.role(me).predicted ? client.predictTime : client.drawTime);
    actors.draw(seconds, panel.ghost);
    effects.draw(seconds);
    tags.draw();
    stage.follow(actors.body(me), seconds);
    showStatus(client);
  });

  Object.assign(globalThis, { client }); // to explore from the console
}

play().catch(showEnd);
