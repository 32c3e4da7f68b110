import { expect, test } from 'vitest';
import { edit, read, startMessagesServer, submit, write } from '@/server/agents/model/testing/messages-server';
import { installed } from '../testing/installed';

test('the fixer is told the finding, and then the failing test, and mends both', async () => {
  const project = installed('plan-execute-verify', {
    'package.json': `{ "scripts": { "test": "grep -q 'a + b' sum.js || { echo sum does not add; exit 1; }" } }`,
    '.npmrc': 'update-notifier=false',
  });
  const finding = { file: 'sum.js', line: 1, problem: 'It is not exported.', change: 'Export it.' };
  const model = await startMessagesServer([
    submit({ tasks: [{ task: 'Write sum.', files: ['sum.js'] }] }),
    submit({ requirements: ['sum is exported.'] }),
    write('sum.js', 'const sum = (a, b) => a - b;\n'),
    submit({ changed: ['sum.js'] }),
    submit({ findings: [finding] }),
    ...[read('sum.js'), edit('sum.js', 'const', 'export const'), 'Exported.'],
    submit({ findings: [] }),
    ...[read('sum.js'), edit('sum.js', 'a - b', 'a + b'), 'It adds.'],
    submit({ findings: [] }),
  ]);
  const run = await project.run({ goal: 'Add sum.' }, { env: model.env });
  expect(run).toMatchObject({ status: 'succeeded', heals: [{ agent: 'fixer' }, { agent: 'fixer' }] });
  expect(JSON.stringify(model.bodies[5].messages)).toContain(finding.change);
  expect(JSON.stringify(model.bodies[9].messages)).toContain('sum does not add');
  expect(project.read('sum.js')).toBe('export const sum = (a, b) => a + b;\n');
});
