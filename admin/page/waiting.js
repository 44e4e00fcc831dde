// The table of the room's unfinished jobs, its unanswered questions and its timers.

import { figure, fill, find, say } from "./dom.js";
import { nameOf, view } from "./view.js";

/** @import { Waiting } from "./answers.js" */

/** @param {Waiting} waiting */
export function showWaiting({ timers, soonest, questions, open, jobs, unfinished }) {
  find("#waiting", HTMLElement).hidden = jobs + questions + timers === 0;
  say("#waiting small", [counted(jobs, "job"), counted(questions, "question"), counted(timers, "timer")].filter(Boolean).join(", "));
  fill("#waiting", [
    ...unfinished.map(({ queue, id, stage, wait, failures, why }) => ({
      cells: [`${queue} #${id}`, failures ? `failed ${figure(failures)}×` : "", wait ? `retry in ${span(wait)}` : stage],
      title: why ?? "",
    })),
    ...open.map(({ type, from, to, count }) => ({ cells: [type, `${nameOf(from)} → ${nameOf(to)}`, `${figure(count)} open`] })),
    ...soonest.map(({ type, left, about }) => ({
      cells: [type, about ? `entity ${about}` : "", `in ${span(left)}`],
      ...(about ? { pick: () => (view.entity = about) } : {}),
    })),
  ]);
}

/**
 * @param {number} n
 * @param {string} noun
 */
function counted(n, noun) {
  return n === 0 ? "" : `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} seconds */
function span(seconds) {
  if (seconds < 120) return `${figure(seconds, 1)} s`;
  return seconds < 7200 ? `${figure(seconds / 60)} min` : `${figure(seconds / 3600, 1)} h`;
}
