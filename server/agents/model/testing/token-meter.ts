import { createHash } from 'node:crypto';
import { promptOf, withoutCacheMarks } from './request-rules';

const SHORTEST_CACHED = 1_024;
const LOOK_BACK = 20;

/** Counts a prompt's tokens, one for three bytes, and keeps a prompt cache by the real one's rules. */
export class TokenMeter {
  #cached = new Set();

  count(body) {
    return prefixesOf(body).at(-1).tokens;
  }

  /** The three counts of input, which do not overlap. */
  charge(body) {
    const prefixes = prefixesOf(body);
    const marks = [...prefixes.keys()].filter((at) => prefixes[at].isMarked && prefixes[at].tokens >= SHORTEST_CACHED);
    const reachable = marks.flatMap((at) => prefixes.slice(Math.max(0, at - LOOK_BACK), at + 1));
    const read = Math.max(0, ...reachable.filter(({ hash }) => this.#cached.has(hash)).map(({ tokens }) => tokens));
    const marked = prefixes[marks.at(-1)]?.tokens ?? 0;
    for (const at of marks) this.#cached.add(prefixes[at].hash);
    return {
      cache_read_input_tokens: read,
      cache_creation_input_tokens: marked - read,
      input_tokens: prefixes.at(-1).tokens - marked,
    };
  }
}

function prefixesOf(body) {
  const hash = createHash('sha256').update(body.model);
  let tokens = 0;
  return promptOf(body).map((block, at, { length }) => {
    const text = withoutCacheMarks(block);
    tokens += Math.ceil(Buffer.byteLength(text) / 3);
    const isMarked = Boolean(block.cache_control || (body.cache_control && at === length - 1));
    return { tokens, isMarked, hash: hash.update(text).copy().digest('base64') };
  });
}
