import { expect } from 'vitest';
import { testContext } from '../../testing/call';
import { converse } from '../converse';
import { startMessagesServer } from './messages-server';

export const outputSchema = { type: 'object', required: ['label'], properties: { label: { type: 'string' } } };

export const TRIAGE = {
  kind: 'model',
  name: 'triage',
  source: 'routines/triage.yaml',
  role: 'Label the report.',
  tools: [],
  permissions: { allow: [], ask: [], deny: [] },
  memory: true,
  outputSchema,
};

/** A tool whose `run` gives a text or a whole result. */
export function toolOf(name, run, { readOnly = true } = {}) {
  return {
    name,
    description: `The ${name} tool.`,
    inputSchema: { type: 'object', properties: { n: { type: 'integer' } } },
    readOnly,
    access: () => ({ kind: 'other' }),
    async run(input) {
      const result = await run(input);
      return typeof result === 'string' ? { text: result } : result;
    },
  };
}

export function setupWith(parts) {
  const permissions = TRIAGE.permissions;
  return { memory: '', permissions, hooks: [], mcpServers: {}, skills: [], providers: {}, notices: [], ...parts };
}

/** Holds a conversation with a new server. Without a `window`, that must refuse nothing. The rest is for `testContext`. */
export async function ask(script, definition = {}, options = {}) {
  const { inputs = { report: 'It crashes.' }, tools = [], provider, window, ...overrides } = options;
  const server = await startMessagesServer(script, { window });
  const { context, ...seen } = testContext({
    provider: { ...server.provider, ...provider },
    answer: () => ({ allowed: true }),
    ...overrides,
  });
  const result = await converse({ ...TRIAGE, ...definition }, inputs, context, { extraTools: tools });
  expect(server.rejections.filter((why) => !window || !why.startsWith('prompt is too long'))).toEqual([]);
  return { ...server, reported: server.usages, ...seen, ...result };
}
