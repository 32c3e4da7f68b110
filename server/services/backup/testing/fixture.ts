import { join } from 'node:path';
import { sha256 } from '@/server/platform/hash';

export const FIXTURES_DIR = join(import.meta.dirname, 'fixtures');
export const FIXTURE_SECRET = 'fixture-secret-value';

/** What is stored beside a fixture. Its key and token open nothing else. */
export interface Expectation {
  key: string;
  token: string;
  /** The run that waits for an approval, and its outputs once that is given. */
  waiting: { run: string; outputs: object };
  /** By address. A later version may add fields. */
  answers: Record<string, unknown>;
}

const LONG = 300;
/** These follow the clock and the workers. */
const PASSING = ['next', 'last_tick', 'is_stranded'];

/** What the API answers, with long texts and files as their hashes. */
export async function answerTo(url: string, token: string, path: string): Promise<unknown> {
  const response = await fetch(`${url}${path}`, { headers: { authorization: `Bearer ${token}` } });
  const body = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`${path} answers ${response.status}: ${body}`);
  if (response.headers.has('content-disposition')) return `${body.length} bytes, ${sha256(body.toString('base64'))}`;
  return JSON.parse(body.toString(), (key, value) => {
    if (PASSING.includes(key)) return undefined;
    return typeof value === 'string' && value.length > LONG ? `${value.length} characters, ${sha256(value)}` : value;
  });
}
