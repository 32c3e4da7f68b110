import { expect, onTestFinished, test, vi } from 'vitest';
import { testWorkspace } from '@/server/cli/testing/workspace';
import { loadProject } from '@/server/project/project';
import { grantTrust, listTrust } from '../settings/trust';
import { findRoutine } from './find-routine';
import { prepareLaunch } from './launch';

test('"network.allow" counts for a prompt only once it is trusted, and for a routine always', async () => {
  const files = {
    'routinely.yaml': 'network: { allow: [wiki.internal] }',
    'routines/own.yaml': 'inputs: { prompt: { type: string } }\nworkflow: [{ step: a, agent: explore }]',
  };
  const { dir, env } = await testWorkspace(files, { storage: false });
  vi.stubEnv('HOME', env.HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  const project = await loadProject(dir);
  const request = { inputs: { prompt: 'Look' }, provider: { apiKey: 'unused-key' } };
  const snapshot = (source) => prepareLaunch(project, findRoutine(project, source), request, {}).snapshot;

  expect(snapshot({ name: 'own' }).networkAllow).toEqual(['wiki.internal']);
  expect(snapshot({ promptFor: {} })).toMatchObject({
    networkAllow: [],
    models: { notices: [expect.stringContaining('"network.allow"')] },
  });
  const items = listTrust(project);
  expect(items).toMatchObject([{ kind: 'network', lines: ['wiki.internal'], isForPrompts: true }]);
  grantTrust(project, [items[0].id], 'ada');
  expect(snapshot({ promptFor: {} })).toMatchObject({ networkAllow: ['wiki.internal'], models: { notices: [] } });
});
