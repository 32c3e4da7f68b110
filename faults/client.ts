import type { Fleet } from './fleet';
import { waitFor } from './patience';

const TIMEOUT_MS = 20_000;

export interface Answer<Body> {
  status: number;
  body: Body;
}

/** A script that uses the REST API, and asks the next server when one gives no answer. */
export class Client {
  #turn = 0;

  constructor(
    private readonly fleet: Fleet,
    private readonly token: string,
  ) {}

  /** Nothing when the server is gone, frozen, or without its database. */
  async tryOnce<Body>(method: string, path: string, body?: object, key?: string): Promise<Answer<Body> | undefined> {
    const urls = this.fleet.serverUrls;
    if (urls.length === 0) return undefined;
    try {
      const response = await fetch(`${urls[this.#turn++ % urls.length]}/api/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${this.token}`, ...(key && { 'idempotency-key': key }) },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      const answer = { status: response.status, body: (await response.json()) as Body };
      return answer.status < 500 ? answer : undefined;
    } catch {
      return undefined;
    }
  }

  /** `key` makes a request that is not safe to repeat safe. */
  async send<Body>(method: string, path: string, body?: object, key?: string): Promise<Body> {
    const what = `${method} ${path}`;
    const answer = await waitFor(`an answer to ${what}`, () => this.tryOnce<Body>(method, path, body, key), 250);
    if (answer.status >= 400) throw new Error(`${what} got ${answer.status}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  async list<Item>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let cursor: string | null = ''; cursor !== null; ) {
      const page: { items: Item[]; next_cursor: string | null } = await this.send(
        'GET',
        `${path}&limit=200${cursor && `&cursor=${encodeURIComponent(cursor)}`}`,
      );
      items.push(...page.items);
      cursor = page.next_cursor;
    }
    return items;
  }
}
