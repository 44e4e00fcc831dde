// The table of where the chosen player's bytes go.

import { color, figure, fill, find, grey, say } from "./dom.js";
import { nameOf, view } from "./view.js";

/** @import { Line, Summary } from "./answers.js" */

/** @param {Line} line */
const key = (line) => `${line.kind} ${line.type} ${line.name}`;

/** @param {Line} line */
const groupOf = (line) => line.type ?? (line.kind === "event" ? "Events" : "Overhead");

/** @param {Summary} room */
export function showBytes(room) {
  const { bill } = room;
  find("#bytes p", HTMLElement).hidden = bill !== undefined;
  const earlier = view.summaries.find((s) => s.bill?.player === bill?.player && s.bill?.from === bill?.from);
  if (!bill || !earlier?.bill || earlier === room) {
    say("#bytes small", "");
    return fill("#bytes", []);
  }
  const seconds = room.time - earlier.time;
  const sent = (bill.sent - earlier.bill.sent) / seconds;
  const before = new Map(earlier.bill.lines.map((line) => [key(line), line.bits]));
  const lines = bill.lines.map((line) => ({ ...line, rate: (line.bits - (before.get(key(line)) ?? 0)) / 8 / seconds })).filter((line) => line.rate);

  /** @type {(name: string, rate: number) => string[]} */
  const cells = (name, rate) => [name, figure(rate, 1), sent ? `${figure((100 * rate) / sent)}%` : ""];
  const groups = [...new Set(lines.map(groupOf))].map((name) => {
    const parts = lines.filter((line) => groupOf(line) === name).sort((a, b) => b.rate - a.rate);
    return { name, parts, rate: parts.reduce((sum, line) => sum + line.rate, 0) };
  });
  say("#bytes small", `to ${nameOf(bill.player)}, over ${figure(seconds)} s`);
  fill("#bytes", [
    { cells: cells("Sent", sent), classes: ["total"], title: "Payload. Encryption, UDP and IP add their headers to each packet." },
    ...groups.sort((a, b) => b.rate - a.rate).flatMap(({ name, parts, rate }) => {
      const type = view.chart.types.findIndex((t) => t.name === name);
      const tint = type < 0 ? grey : color(type);
      return [
        { cells: cells(name, rate), color: tint, classes: ["group", "dot"] },
        ...parts.map((line) => ({
          cells: cells(line.name, line.rate), color: tint, share: line.rate / sent, classes: ["part", line.kind === "record" && "dim"],
        })),
      ];
    }),
  ]);
}
