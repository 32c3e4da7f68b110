import { expect, test } from 'vitest';
import { doubtBeyondRecord } from '@/lib/replay/doubts';
import { rehearse } from '@/server/engine/rehearsal/rehearse';
import { readSettings } from '@/server/platform/settings';
import { loadProject } from '@/server/project/project';
import { projectFolder } from '@/server/project/testing/folder';
import { engineFor } from '@/server/runtime';
import { checkLaunch } from '../launch/launch';
import { snapshotOf } from '../launch/snapshot';

const SOURCE = `constraints: { max_cost: 5, max_tokens: 9000 }
agents:
  - { name: lead, role: Lead., subagents: [reader] }
  - { name: reader, role: Read. }
workflow: [{ step: ask, agent: lead, inputs: { about: this } }]`;

async function familyOf(source: string) {
  const dir = projectFolder({ 'routines/main.yaml': source });
  const project = await loadProject(dir);
  const { file, pinned, environment } = checkLaunch(project, project.routines.get('main'), { inputs: {} });
  const snapshot = snapshotOf(project, file, pinned, environment);
  return (await rehearse(engineFor(readSettings(dir, {})), snapshot, {}, () => ({ output: 'done' }))).family;
}

test.each([
  ['role: Read.', 'role: Skim.', { step: 'ask', reason: '"reader", which works for it, has changed.' }],
  ['max_cost: 5', 'max_cost: 1', { step: null, reason: 'The run cost $2.00, and would stop at $1.00.' }],
  ['max_tokens: 9000', 'max_tokens: 2000', { step: null, reason: expect.stringContaining('4000 tokens') }],
  ['max_cost: 5', 'max_cost: 3', undefined],
  ['agents:', '\n\nagents:', undefined],
])('what a recorded answer cannot show: %j made %j', async (from, to, doubt) => {
  const real = await familyOf(SOURCE);
  Object.assign(real.get(''), { costUsd: 2, unpricedTokens: 4000 });
  expect(doubtBeyondRecord(real, await familyOf(SOURCE.replace(from, to)))).toEqual(doubt);
});
