import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sha256 } from '@/server/platform/hash';
import { probeInstalled } from '@/server/platform/sandbox';
import { testWorkspace } from './testing/workspace';

const routine = (command) => JSON.stringify({ workflow: [{ step: 's', agent: 'shell', inputs: { command } }] });

it.runIf((await probeInstalled()).sandbox)('is on from the first author until an admin turns it off', async () => {
  const workspace = await testWorkspace({
    'routines/look.yaml': routine('if test -e ../home; then echo free; else echo confined; fi'),
    'routines/peek.yaml': routine('wc -c < early.backup; cat own.backup'),
    'own.backup': 'rows',
    'elsewhere.yaml': routine('true'),
  });
  symlinkSync('../elsewhere.yaml', join(workspace.dir, 'routines/linked.yaml'));
  const { url } = await workspace.serve({ env: { ROUTINELY_SANDBOX: 'off' } });
  const look = async (options = '') => (await workspace.json(`run look${options}`)).json.steps.s.output.stdout.trim();
  expect(await look()).toBe('free');
  expect((await workspace.run('backup early.backup')).code).toBe(0);

  const { stdout: token, stderr } = await workspace.run('token create writer --role author');
  expect(stderr).toContain('With the first author');
  const asAuthor = async (procedure, input) => {
    const headers = { authorization: `Bearer ${token.trim()}`, 'content-type': 'application/json' };
    const body = JSON.stringify(input);
    return (await fetch(`${url}/api/trpc/${procedure}`, { method: 'POST', headers, body })).json();
  };
  expect((await asAuthor('sandbox.change', { mode: 'off' })).error.data.code).toBe('FORBIDDEN');
  const save = { name: 'linked', text: routine('false'), baseHash: sha256(routine('true')) };
  expect((await asAuthor('files.save', save)).error.message).toContain('is a symbolic link');

  expect((await workspace.run('backup late.backup')).stderr).toContain("An author's steps can read");
  expect([workspace.has('late.backup'), (await workspace.run('backup ../home')).code]).toEqual([false, 0]);
  expect((await workspace.json('run peek')).json.steps.s.output.stdout).toBe('0\nrows');

  await workspace.run('token revoke writer');
  expect([await look(), await look(' --local')]).toEqual(['confined', 'free']);
  expect((await workspace.json('sandbox off')).json).toMatchObject({ mode: 'off', isRequired: false });
  expect(await look()).toBe('free');
  expect((await workspace.json('doctor')).json.checks[1]).toMatchObject({ name: 'sandbox', status: 'warning' });
});
