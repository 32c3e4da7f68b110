import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { NO_RULES } from '@/lib/permissions/rules';
import { checkAgentFile } from '@/lib/routine/check-agent-file';
import { testContext } from '@/server/agents/testing/call';
import { projectFolder } from '@/server/project/testing/folder';
import { builtInTools } from '../../tools';
import { openGate } from '../gate';

const TOOLS = ['Read', 'Write', 'Edit', 'Glob', 'Grep', 'Bash', 'WebFetch'];

/** A work folder with `files`. `../` is a folder of the test's own, which holds the user's home. */
export function workFolder(files = {}) {
  const inside = Object.entries({ 'a.txt': 'a\n', ...files }).map(([name, text]) => [join('work', name), text]);
  return join(realpathSync(projectFolder(Object.fromEntries(inside))), 'work');
}

/** The real tools behind the gate of an agent with these keys. `project` is its share of `.claude/settings.json`. */
export async function guarded(dir, keys = {}, { project = {}, ...options } = {}) {
  const { agent, findings } = checkAgentFile(JSON.stringify({ tools: TOOLS, ...keys }), { file: 'agents/worker.yaml' });
  if (!agent) throw new Error(findings[0].message);
  const models = { permissions: { ...NO_RULES, ...project.permissions }, hooks: project.hooks ?? [], skills: [] };
  const seen = testContext({ workDir: dir, models, ...options });
  const gate = await openGate(agent, seen.context);
  let count = 0;
  const use = (name, input) =>
    gate.use(`tool ${++count}.1`, builtInTools([name], seen.context)[0], { id: `call-${count}`, input });
  const read = (name) => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), 'utf8') : undefined);
  return { ...seen, gate, use, bash: (command) => use('Bash', { command }), read };
}
