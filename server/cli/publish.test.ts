import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testWorkspace } from './testing/workspace';

const SHIP = `workflow:
  - step: gate
    agent: approval
    inputs:
      approvers: [leads]
      title: Ship it?
`;

test('the commands say who must approve, and show a request with its asker, note and step', async () => {
  const workspace = await testWorkspace({ 'routines/ship.yaml': SHIP });
  expect((await workspace.run('protect ship')).stderr).toContain('too few people to approve a change');

  const { stdout: waiting } = await workspace.run('run ship');
  expect(waiting).toContain('This cannot be approved');
  expect(waiting).not.toContain('reviews approve');

  // No server watches the folder, so the request itself must notice this.
  writeFileSync(join(workspace.dir, 'routines/ship.yaml'), SHIP.replace('Ship it?', 'Ship now?'));
  const { json } = await workspace.json('publish request ship --note Sooner');
  const { stdout: shown } = await workspace.run(`reviews show ${json.id}`);
  expect(shown).toMatch(/Asked by: owner\n[\s\S]*Note: Sooner/);
  expect(shown).toMatch(/- step: gate\n[\s\S]*- +title: Ship it\?\n +\+ +title: Ship now\?/);

  expect((await workspace.run('protect ship --approvals 1')).stderr).toContain('1 request lapsed. To ask again');
});
