import { expect, test } from 'vitest';
import { testWorkspace } from './testing/workspace';

const ROUTINE = `workflow:
  - { step: use, agent: shell, inputs: { command: 'printf "%s|\\n" "$T" > got', env: { T: "{{ secrets.TOKEN }}" } } }
`;

test('a secret that is piped in reaches a run, also after the key is rotated', async () => {
  const project = await testWorkspace({ 'routines/use.yaml': ROUTINE });
  const set = await project.run('secret set TOKEN', { stdin: '\ufeff口令 two\r\n' });
  expect(set).toMatchObject({ code: 0, stdout: 'Set TOKEN in development.\n' });
  expect((await project.json('key rotate')).json).toMatchObject({ rotated: true, resealed: 1, unreadable: 0 });
  expect(await project.run('run use')).toMatchObject({ code: 0 });
  expect(project.lines('got')).toEqual(['口令 two|']);

  const inline = await project.run('secret set TOKEN=hunter2');
  expect(inline.code).toBe(2);
  expect(inline.stderr).not.toContain('hunter2');
});
