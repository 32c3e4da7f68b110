import { expect, test } from 'vitest';
import { startMessagesServer, submit } from '@/server/agents/model/testing/messages-server';
import { installed } from '../testing/installed';

test('a finding moves to the line that it quotes, and one that quotes no line is set aside', async () => {
  const project = installed('code-review', { '和.js': 'export const sum = (a, b) =>\r\n  a + b;\r\n' });
  project.commit();
  project.write({ '和.js': 'export const sum = (a, b) =>\r\n  a - b;\r\n' });
  const real = { file: '和.js', line: 7, code: 'a - b;', severity: 'blocker', problem: 'Wrong.', change: 'Add.' };
  const invented = [
    { ...real, code: 'eval(a)' },
    { ...real, file: 'gone.js' },
  ];
  const model = await startMessagesServer(() => submit({ findings: [real, ...invented] }));

  const run = await project.run({}, { env: model.env });
  expect(run.outputs).toEqual({ findings: [{ ...real, line: 2 }], unplaced: invented });
  expect(run.log).toContain('和.js:2: blocker: Wrong. Add.');
  expect(JSON.stringify(model.bodies[0].messages)).toContain('+  a - b;');

  project.commit();
  expect((await project.run({ strict: true }, { env: model.env })).outputs).toEqual({ findings: [], unplaced: [] });
  expect(model.bodies).toHaveLength(4);
});
