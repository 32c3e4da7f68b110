import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkDefinitions, gatherDefinitions } from './definitions';
import { loadProject } from './project';
import { EXAMPLES_DIR } from './routine-files';
import { writeFiles } from './testing/folder';

async function projectOf(files) {
  const dir = mkdtempSync(join(tmpdir(), 'routinely-definitions-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  writeFiles(dir, files);
  return loadProject(dir);
}

const stored = (project, name) => JSON.parse(JSON.stringify(gatherDefinitions(project, project.routines.get(name))));

test('every example is the same routine from its stored texts, with the folder emptied', async () => {
  const [project, empty] = [await loadProject(EXAMPLES_DIR), await projectOf({})];
  expect(project.routines.size).toBeGreaterThan(0);
  for (const { name, routine } of project.routines.values())
    expect(checkDefinitions(stored(project, name), empty).routine).toEqual(routine);
});

test('a skill that an agent takes in and the memory are stored; keys and what is not read are not', async () => {
  const project = await projectOf({
    'routinely.yaml': 'config: { 语气: "yes", unread: hunter2 }\nsecrets_from_env: [TOKEN]',
    'CLAUDE.md': 'Be brief. @style.md',
    'style.md': 'No jargon.',
    '.claude/settings.local.json': '{ "env": { "KEY": "hunter3" } }',
    '.claude/agents/writer.md':
      '\uFEFF---\r\nname: writer\r\ndescription: Writes\r\ntools: Read\r\nskills: tone\r\n---\r\nWrite.',
    '.claude/agents/other.md': '---\nname: other\ndescription: Unused\n---\nhunter4',
    '.claude/skills/tone/SKILL.md': '---\nname: tone\ndescription: Tone\n---\nStay calm.',
    'routines/post.yaml': 'workflow: [{ step: a, agent: writer, inputs: { task: "{{ config.语气 }}" } }]',
  });
  const definitions = stored(project, 'post');
  expect(JSON.stringify(definitions)).not.toContain('hunter');
  const { routine, home } = checkDefinitions(definitions, await projectOf({}));
  expect(routine.agents.writer.systemPrompt).toContain('Stay calm.');
  expect(home.claude.memory).toContain('No jargon.');
  expect(home.settings).toMatchObject({ config: { 语气: 'yes' }, secretsFromEnv: [] });
});
