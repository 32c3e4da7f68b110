import { checkRoutine } from '@/lib/routine/check';
import { GENERAL_AGENT } from '@/lib/routine/library/agents';
import type { AgentDefinition, Routine } from '@/lib/routine/model';

export function check(text: string, more: AgentDefinition[] = []) {
  const agents = new Map([GENERAL_AGENT, ...more].map((agent) => [agent.name, agent]));
  return checkRoutine(text, { file: 'routines/r.yaml', agents, config: { base: 'http://api.internal' } });
}

export function routineOf(text: string): Routine {
  const { routine, findings } = check(text);
  if (!routine) throw new Error(findings.map(({ message }) => message).join('\n'));
  return routine;
}

/** The same file as other editors and people save it. */
export const VARIANTS: Record<string, (text: string) => string> = {
  plain: (text) => text,
  'CRLF and a BOM': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'a Chinese comment': (text) => `# 每日构建 🚀\n${text}`,
};
