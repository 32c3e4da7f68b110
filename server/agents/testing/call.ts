import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUILT_IN_AGENTS } from '@/lib/routine/built-ins';
import { Parked } from '@/server/engine/agent';
import { callWithin } from '@/server/engine/nested-call';
import { within } from '@/server/engine/within';
import { Vault } from '@/server/platform/secrets/vault';
import { findAgent } from '../lookup';

export const SECRET = 'hunter2-0123456789-abcdefghij';

/**
 * A context like the engine's, which knows the secret `TOKEN`. `stored` holds what `once` committed; pass it again to
 * resume. `answer(question, key)` plays the person who is asked, and parks the call by returning nothing.
 */
export function testContext({ stored = new Map(), answer = () => undefined, share = 1, ...overrides } = {}) {
  const logs = { stdout: '', stderr: '', system: '' };
  const [usages, asked, effects] = [[], [], []];
  const vault = new Vault().accept({ secrets: { TOKEN: SECRET } });
  const workDir = overrides.workDir ?? overrides.projectDir ?? tmpdir();
  const context = {
    runId: 'run',
    stepId: 'step',
    signal: new AbortController().signal,
    workDir,
    projectDir: workDir,
    dataDir: join(workDir, '.routinely'),
    networkAllow: [],
    provider: undefined,
    models: undefined,
    routineHooks: [],
    confinement: async () => undefined,
    agents: {},
    log(stream, text) {
      logs[stream] += text;
    },
    overhear() {},
    async once(key, effect, options = {}) {
      if (!stored.has(key)) {
        const { value, usage, failed, starved } = await effect({ share });
        effects.push({ key, failed, ...options });
        if (usage) usages.push(usage);
        if (starved) throw new Parked();
        stored.set(key, JSON.stringify(value));
      }
      return JSON.parse(stored.get(key));
    },
    recorded: (key) => (stored.has(key) ? JSON.parse(stored.get(key)) : undefined),
    async ask(key, question) {
      asked.push({ key, ...question });
      const given = await answer(question, key);
      if (!given) throw new Parked();
      return given;
    },
    within: (prefix) => within(context, prefix),
    call: (key, agent, inputs) => callWithin(context, findAgent, { key, agent, inputs }),
    secret: (name) => vault.contents.secrets[name],
    conceal: (value) => vault.mask(value),
    reveal: (value) => vault.unmask(value),
    secretsIn: (value) => vault.namesIn(value),
    isRead: () => true,
    ...overrides,
  };
  return { context, logs, usages, stored, asked, effects };
}

/** Calls an agent as the engine would, with the options of `testContext`. */
export async function callAgent(nameOrDefinition, inputs, { authoredHost, ...options } = {}) {
  const agent = BUILT_IN_AGENTS[nameOrDefinition] ?? nameOrDefinition;
  const { context, ...seen } = testContext(options);
  return { ...(await findAgent(agent).call({ agent, inputs, authoredHost }, context)), ...seen };
}
