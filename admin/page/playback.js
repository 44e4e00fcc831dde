// The controls of a server that plays a recording.

import { figure, find, offer, say } from "./dom.js";
import { ask } from "./server.js";

/** @import { Playback } from "./answers.js" */

const pause = find("#pause", HTMLButtonElement);
const speed = find("#speed", HTMLSelectElement);
const seek = find("#seek", HTMLInputElement);
const speeds = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
let paused = false;
let sliding = false;

/** @param {number} seconds */
function clock(seconds) {
  const tenths = Math.round(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {Playback | undefined} status */
export function showPlayback(status) {
  find("#playback", HTMLElement).hidden = !status;
  if (!status) return;
  paused = status.paused;
  say(pause, paused ? "Play" : "Pause");
  offer(speed, [...new Set([...speeds, status.speed])].map((n) => [`${n}`, `${n}×`]), `${status.speed}`);
  seek.max = `${status.length}`;
  if (!sliding) seek.valueAsNumber = status.at;
  say("#clock", `${clock(status.at)} / ${clock(status.length)}`);
  say("#recording", `tick ${figure(status.tick)} of ${status.room}, in ${status.file}${status.cut ? ", which was cut short" : ""}`);
}

/** @typedef {{ paused?: boolean, speed?: number, at?: number }} Order */

/** @type {Order | undefined} */
let waiting;
let sending = false;

/**
 * Sends one order at a time, so that the last that was given holds.
 * @param {Order} order
 */
async function give(order) {
  waiting = { ...waiting, ...order };
  if (sending) return;
  for (sending = true; waiting; ) {
    const body = JSON.stringify(waiting);
    waiting = undefined;
    await ask("playback", { method: "POST", body }).then(showPlayback, (/** @type {Error} */ error) => say("#recording", error.message));
  }
  sending = false;
}

pause.onclick = () => give({ paused: !paused });
speed.onchange = () => give({ speed: Number(speed.value) });
seek.oninput = () => {
  sliding = true;
  give({ at: seek.valueAsNumber });
};
seek.onchange = seek.onblur = () => (sliding = false);
