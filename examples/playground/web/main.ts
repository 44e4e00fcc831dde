import { connect } from "@dunlin-net/web";
import { Actors } from "./actors.js";
import { Controls } from "./controls.js";
import { Effects } from "./effects.js";
import { game } from "./gen/game.js";
import { asked, firstName, wireAddress } from "./hud/address.js";
import { wireChat } from "./hud/chat.js";
import { wireRename } from "./hud/names.js";
import { Panel } from "./hud/panel.js";
import { wirePlots } from "./hud/plots.js";
import { wireScores } from "./hud/scores.js";
import { showEnd, showStatus } from "./hud/status.js";
import { Tags } from "./hud/tags.js";
import { Level } from "./level.js";
import { Stage } from "./stage.js";
import "./style.css";

async function play(): Promise<void> {
  wireAddress();
  const stage = new Stage(asked.fine);
  const client = await connect(location.origin, game, { name: firstName, room: asked.room });
  client.onDisconnect(showEnd);

  const panel = new Panel(client);
  const level = new Level(client, stage);
  const actors = new Actors(client, stage, level, panel);
  const effects = new Effects(client, stage, actors);
  const tags = new Tags(client, stage, actors);
  const controls = new Controls(client, stage, actors, panel);
  wireChat(client);
  wireRename(client);
  wireScores(client);
  wirePlots(client);

  stage.run((seconds) => {
    controls.press();
    client.update(); // reads what has arrived, predicts, interpolates, and runs the callbacks
    if (client.ended) return stage.stop();

    // Platforms are drawn at the present, and their riders with them.
    const me = client.playerEntity();
    level.draw(client.predictTime);
    actors.draw(seconds);
    effects.draw(seconds);
    tags.draw();
    stage.follow(actors.body(me), seconds);
    showStatus(client);
  });

  Object.assign(globalThis, { client, stage }); // to explore from the console
}

play().catch(showEnd);
