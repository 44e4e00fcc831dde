// What the server answers, as package admin writes it. Counts are totals.

export interface Overview {
  game: string;
  tickRate: number;
  rooms: string[];
  total: number;
  sleeping: number;
  playback?: Playback;
}

export interface Playback {
  file: string;
  room: string;
  at: number;
  length: number;
  tick: number;
  speed: number;
  paused: boolean;
  cut: boolean;
}

export interface Summary {
  run: number;
  time: number;
  tick: number;
  scene: string;
  ticks: number;
  late: number;
  busy: number;
  overloaded: boolean;
  waiting: Waiting;
  players: Player[];
  bill?: Statement;
}

export interface Waiting {
  timers: number;
  soonest: { type: string; left: number; about?: number }[];
  questions: number;
  open: { type: string; from: number; to: number; count: number }[];
  jobs: number;
  unfinished: { queue: string; id: number; stage: "saving" | "queued" | "running"; wait: number; failures: number; why?: string }[];
}

export interface Player {
  id: number;
  name: string;
  entity: number;
  team: number;
  bot: boolean;
  away: boolean;
  client?: Client;
}

export interface Client {
  rtt: number;
  lossOut: number;
  lossIn: number;
  sent: number;
  received: number;
  starved: number;
  corrections?: Record<string, number>;
  guesses?: Record<string, number>;
}

export interface Statement {
  player: number;
  from: number;
  sent: number;
  lines: Line[];
}

export interface Line {
  kind: "field" | "record" | "event" | "overhead";
  type?: string;
  name: string;
  bits: number;
}

export interface Chart {
  types: Census[];
  sight?: { from?: Point; range: number };
  entity?: Detail;
}

export interface Census {
  name: string;
  count: number;
  seen: number;
  marks: Mark[];
}

export type Point = [x: number, y: number, z: number];

export interface Mark {
  id: number;
  at?: Point;
  owner?: number;
  controller?: number;
  seen?: boolean;
  predicted?: boolean;
}

export interface Detail extends Mark {
  type: string;
  parent?: number;
  states?: string[];
  predictors?: number[];
  fields: { path: string; text: string; to?: string }[];
  cut?: boolean;
}
