import { importAgent } from '@/lib/claude/agent';
import { modelNamed } from '@/lib/claude/model-name';
import { hasErrors } from '@/lib/finding';
import type { JsonObject } from '@/lib/json';
import { checkAgentFile } from '@/lib/routine/check-agent-file';
import { nameOfFile } from '@/lib/routine/file-name';
import { AGENT_KEYS } from '@/lib/routine/keys';
import type { Skill } from '@/lib/routine/model';
import { nearest } from '@/lib/routine/suggest';
import { isClaudeFile } from './layout';
import { asWarning, type SourceFile } from './source-file';

type Checked = ReturnType<typeof checkAgentFile>;

const ALSO_IN_CLAUDE_CODE = ['name', 'description', 'model', 'tools', 'hooks', 'memory'];
const OWN_KEYS = Object.keys(AGENT_KEYS).filter((key) => !ALSO_IN_CLAUDE_CODE.includes(key));

/** Reads an agent's file as its place and content suggest. */
export function checkAnyAgentFile(
  file: string,
  { source, fault }: SourceFile,
  { config, skills }: { config?: JsonObject; skills?: ReadonlyMap<string, Skill> },
): Checked {
  const nameRange = { start: 0, end: 0 };
  const isForeign = isClaudeFile(file);
  if (fault) return { name: nameOfFile(file), nameRange, findings: [isForeign ? asWarning(fault) : fault] };
  const own = isForeign ? undefined : checkAgentFile(source, { file, config });
  if (own && !(/\.md$/i.test(file) && looksCopied(source, own))) return own;
  const { agent, findings } = importAgent(source, { file, skills, defaultTools: isForeign ? undefined : [] });
  return { name: agent.name, nameRange, agent, findings };
}

/** From Claude Code into `agents/`. A file with a key of Routinely's own is held to the language, where a slip is an error. */
function looksCopied(source: string, { findings, agent }: Checked): boolean {
  const keys = source.split('\n---', 1)[0]?.match(/^[a-z_]+(?=:)/gm) ?? [];
  if (keys.some((key) => OWN_KEYS.includes(key) || (key.includes('_') && nearest(key, OWN_KEYS)))) return false;
  const written = (agent?.kind === 'model' && agent.model) || 'inherit';
  return hasErrors(findings) || (modelNamed(written).model ?? written) !== written;
}
