import fc from 'fast-check';
import { messageOf } from '@/server/platform/errors';
import { fuzzSettings, type Pump, pumped, pumps } from './damage';
import { PARSERS, type Parser, readOrRefuse } from './parsers';

/** Each is four times the one before, so time that is quadratic grows sixteenfold. */
const LENGTHS = [16, 64, 256, 1_024, 4_096, 16_384, 65_536];
const MOST_GROWTH = 9;
const NOISE_MS = 150;

let reads = 0;

function cpuMsToRead(parser: Parser, pump: Pump, length: number): number {
  // Some parsers remember their last texts.
  const text = pumped(pump, length + (reads++ % 8) * pump.part.length);
  const start = process.cpuUsage();
  const wallStart = performance.now();
  readOrRefuse(parser, text);
  const { user, system } = process.cpuUsage(start);
  // Other threads add to the one, and other processes to the other.
  return Math.min((user + system) / 1000, performance.now() - wallStart);
}

function faultOf(parser: Parser, pump: Pump): string | undefined {
  let before = NOISE_MS;
  for (const length of LENGTHS) {
    try {
      const isSteep = (ms: number): boolean => ms > NOISE_MS && ms > MOST_GROWTH * before;
      let ms = cpuMsToRead(parser, pump, length);
      if (isSteep(ms)) ms = Math.min(ms, cpuMsToRead(parser, pump, length));
      if (isSteep(ms)) return `${Math.round(before)} ms, then ${Math.round(ms)} ms for ${length} characters`;
      before = ms;
    } catch (error) {
      return `${messageOf(error).slice(0, 200)} at ${length} characters`;
    }
  }
  return undefined;
}

/** The long and deeply nested texts on which a parser crashes, or takes more than linear time. */
export function* growthFaults(names = Object.keys(PARSERS)): Generator<string> {
  for (const name of names) {
    const parser = PARSERS[name] as Parser;
    for (const pump of fc.sample(pumps(parser.samples), fuzzSettings(40))) {
      const fault = faultOf(parser, pump);
      const { before, part, after } = pump;
      if (fault) yield `${name}: ${JSON.stringify([before.slice(-30), part, after.slice(0, 15)])}: ${fault}`;
    }
  }
}
