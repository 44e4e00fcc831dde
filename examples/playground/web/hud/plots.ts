import type { Client } from "@dunlin-net/web";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { element, text } from "./dom.js";

const interval = 250; // milliseconds between samples
const samples = 80;

/** Plots the last 20 seconds of the client's statistics. */
export function wirePlots(client: Client): void {
  const trip = plot("Round trip", 100, [{ unit: "ms", colour: "#5eead4" }]);
  const bytes = plot("kB/s", 4, [{ unit: "down", colour: "#7cb8ff", digits: 1 }, { unit: "up", colour: "#ffd45e", digits: 1 }]);
  const corrections = plot("Corrections", 10, [{ unit: "in all", colour: "#ff8a9a" }]);

  let before = client.stats();
  let then = performance.now();
  const timer = setInterval(() => {
    if (client.ended) return clearInterval(timer);
    const stats = client.stats();
    const now = performance.now();
    const elapsed = now - then; // a byte a millisecond is a kB/s
    trip([stats.rtt]);
    bytes([(stats.bytesReceived - before.bytesReceived) / elapsed, (stats.bytesSent - before.bytesSent) / elapsed]);
    corrections([stats.corrections - before.corrections], [stats.corrections]);
    element("#transport", HTMLElement).textContent = client.transport === "websocket" ? "WebSocket" : "WebTransport";
    [before, then] = [stats, now];
  }, interval);
}

interface Line {
  unit: string;
  colour: string;
  digits?: number;
}

/** Adds a plot that reaches at least to ceiling. Its function takes a value for each line, and the figures to print. */
function plot(title: string, ceiling: number, lines: Line[]): (values: number[], figures?: number[]) => void {
  const caption = text("figcaption", title);
  const readout = caption.appendChild(text("output", ""));
  const figure = element("#plots", HTMLElement).appendChild(text("figure", ""));
  figure.append(caption);

  const times = Array.from({ length: samples }, (_, i) => i);
  const history = lines.map(() => times.map((): number | null => null));
  const chart = new uPlot(
    {
      width: 234,
      height: 38,
      padding: [3, 0, 2, 0],
      legend: { show: false },
      cursor: { show: false },
      axes: [{ show: false }, { show: false }],
      scales: { x: { time: false }, y: { range: (_, __, most) => [0, Math.max(ceiling, 1.15 * most)] } },
      series: [{}, ...lines.map(({ colour }) => ({ stroke: colour, fill: `${colour}26`, width: 1.5, points: { show: false } }))],
    },
    [times, ...history],
    figure,
  );

  return (values, figures = values) => {
    history.forEach((line, i) => line.splice(0, samples, ...line.slice(1), values[i] ?? null));
    chart.setData([times, ...history]);
    readout.replaceChildren(
      ...lines.map(({ unit, colour, digits }, i) => text("span", ` ${figures[i]?.toFixed(digits)} ${unit}`, "", colour)),
    );
  };
}
