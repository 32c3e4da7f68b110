export interface Span {
  from: number;
  to: number;
}

export interface TimeScale {
  /** Where a time falls, from 0 to 1. */
  place(at: number): number;
  /** Idle stretches that are drawn shorter than they were. */
  gaps: Span[];
  /** Milliseconds from the start. */
  ticks: number[];
}

const MIN_GAP_MS = 30_000;
/** A compressed gap is drawn as this share of the time at work. */
const GAP_SHARE = 0.15;
const MAX_TICKS = 6;
const MIN_TICK_DISTANCE = 0.1;
const TICK_STEPS_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * 1000),
  ...[1, 2, 5, 10, 15, 30, 60, 120, 360, 720, 1440].map((minutes) => minutes * 60_000),
];

/** A run resumed the next day would otherwise draw all its work as two hairlines. */
export function timeScale(whole: Span, work: Span[]): TimeScale {
  const idle = idleSpans(whole, work);
  const worked = lengthOf(whole) - totalOf(idle);
  const gaps = idle.filter((span) => lengthOf(span) > Math.max(MIN_GAP_MS, worked));
  const kept = lengthOf(whole) - totalOf(gaps);
  const gapWidth = kept * GAP_SHARE || 1;
  const width = kept + gaps.length * gapWidth || 1;

  function place(at: number): number {
    let drawn = at - whole.from;
    for (const gap of gaps) {
      const passed = Math.min(Math.max(at - gap.from, 0), lengthOf(gap));
      drawn += (passed / lengthOf(gap)) * gapWidth - passed;
    }
    return Math.min(Math.max(drawn / width, 0), 1);
  }

  const step = TICK_STEPS_MS.find((ms) => width / ms <= MAX_TICKS) ?? width / MAX_TICKS;
  const starts = [whole.from, ...gaps.map((gap) => gap.to)];
  const ticks: number[] = [];
  let lastPlace = Number.NEGATIVE_INFINITY;
  starts.forEach((start, index) => {
    for (let at = start; at <= (gaps[index]?.from ?? whole.to); at += step) {
      if (place(at) - lastPlace < MIN_TICK_DISTANCE * (index > 0 ? 2 : 1)) continue;
      lastPlace = place(at);
      ticks.push(at - whole.from);
    }
  });
  return { place, gaps, ticks };
}

function idleSpans(whole: Span, work: Span[]): Span[] {
  const idle: Span[] = [];
  let busyUntil = whole.from;
  for (const { from, to } of work.toSorted((a, b) => a.from - b.from)) {
    if (from > busyUntil) idle.push({ from: busyUntil, to: from });
    busyUntil = Math.max(busyUntil, to);
  }
  return whole.to > busyUntil ? [...idle, { from: busyUntil, to: whole.to }] : idle;
}

function lengthOf({ from, to }: Span): number {
  return to - from;
}

function totalOf(spans: Span[]): number {
  return spans.reduce((sum, span) => sum + lengthOf(span), 0);
}
