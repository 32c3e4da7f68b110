import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { testWorkspace } from './testing/workspace';

const saying = (word) => ({
  'agents/speaker.yaml': `command: [echo, '"${word}"']`,
  'routines/child.yml': `workflow: [{ step: a, agent: set }]\noutputs: "{{ '${word}' }}"`,
  'routinely.yaml': `config: { word: ${word} }`,
  word,
});

test("a server on another --host runs a worktree's files with the project's own definitions", async () => {
  const workspace = await testWorkspace(saying('committed'));
  for (const line of ['init -b main', 'add .', '-c user.name=a -c user.email=a@example.com commit -m first'])
    execFileSync('git', line.split(' '), { cwd: workspace.dir, env: workspace.env, stdio: 'pipe' });
  workspace.write({
    ...saying('own'),
    'routines/top.yaml': `
workspace: { ref: main }
workflow:
  - { step: file, agent: shell, inputs: { command: cat word } }
  - { step: agent, agent: speaker }
  - { step: child, agent: child }
outputs:
  words: ["{{ steps.file.output.stdout }}", "{{ steps.agent.output }}", "{{ steps.child.output }}", "{{ config.word }}"]`,
  });
  const [, url] = await workspace.start('serve --port 0 --host localhost').printed(/(http:\S+)\/api\/auth/);
  expect([new URL(url).hostname, (await fetch(`${url}/healthz`)).status]).toEqual(['localhost', 200]);
  expect((await workspace.json('run top')).json.outputs).toEqual({ words: ['committed', 'own', 'own', 'own'] });
});
