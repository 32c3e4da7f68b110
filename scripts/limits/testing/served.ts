import { readFileSync } from 'node:fs';
import { testWorkspace } from '@/server/cli/testing/workspace';

/** Set by `npm run limits`. */
export const IS_HEAVY = Boolean(process.env.ROUTINELY_TEST_LIMITS);

export const CAPPED = { NODE_OPTIONS: '--max-old-space-size=512' };

export const shell = (command, more = '') =>
  `workflow:\n  - step: a\n    agent: shell\n    inputs: { command: ${JSON.stringify(command)} }\n${more}`;

/** The real server under a cap on memory, with the routines given by name, and one named `small`. */
export async function served(routines = {}, { env: settings = {}, storage = {} } = {}) {
  const all = { small: 'workflow: [{ step: a, agent: set, inputs: { n: 1 } }]', ...routines };
  const files = Object.entries(all).map(([name, text]) => [`routines/${name}.yaml`, text]);
  const workspace = await testWorkspace(Object.fromEntries(files), { storage });
  const env = { ...CAPPED, ...settings };
  const server = await workspace.serve({ env });
  const command = (args) => workspace.run(args, { env });
  const token = (await command('token create test --role admin')).stdout.trim();

  async function ask(path, { headers = {}, ...init } = {}) {
    const response = await fetch(server.url + path, {
      ...init,
      headers: { ...(!headers.cookie && { authorization: `Bearer ${token}` }), ...headers },
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, text, json: isJson ? JSON.parse(text) : undefined };
  }

  const start = (name, body = {}) =>
    ask(`/api/v1/routines/${name}/runs`, { method: 'POST', body: JSON.stringify(body) });
  const report = async (id) => (await ask(`/api/v1/runs/${id}`)).json;

  /** Follows it in the list, which reads no output. Node's fetch would give up on a waiting start after five minutes. */
  async function finish(name, inputs = {}) {
    let { json } = await start(name, { inputs });
    while (['queued', 'running'].includes(json.status)) {
      await new Promise((resolve) => setTimeout(resolve, 250));
      json = (await ask(`/api/v1/runs?routine=${name}`)).json.items.find(({ id }) => id === json.id);
    }
    return json;
  }

  async function run(name, inputs = {}) {
    if (name === 'small') return (await start(name, { inputs, wait: true })).json;
    const ended = await finish(name, inputs);
    return ended.id ? report(ended.id) : ended;
  }

  const peakMb = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))[1]) >> 10;
  return { workspace, server, token, command, ask, start, report, finish, run, peakMb };
}
