import { overlaps } from '@/lib/permissions/patterns';
import {
  AGENT_TOOL,
  isAboutKnownTool,
  NETWORK,
  namesTool,
  type PermissionRule,
  parseRule,
  READING_TOOLS,
  WRITING_TOOLS,
} from '@/lib/permissions/rules';
import type { Report } from '@/lib/report';
import type { AgentDraft, StepDraft } from '@/lib/routine/draft';
import type { StepNode } from '@/lib/routine/graph';
import type { AgentDefinition } from '@/lib/routine/model';
import { stringsIn } from '@/lib/yaml/tree';

/** A rule with a path also binds commands, and one against reading also binds writing. */
function hasEffect(rule: PermissionRule, tools: string[]): boolean {
  const writers = [...WRITING_TOOLS, 'Bash'];
  if (rule.tool === NETWORK) return tools.includes('Bash');
  if (rule.tool === 'Read') return [...READING_TOOLS, ...writers].some((tool) => tools.includes(tool));
  if (WRITING_TOOLS.includes(rule.tool)) return writers.some((tool) => tools.includes(tool));
  return tools.some((tool) => namesTool(rule, tool) || namesTool({ text: tool, tool }, rule.tool));
}

export function checkPermissions(report: Report, { map, definition }: AgentDraft): void {
  if (definition.kind !== 'model') return;
  const written = map.entries.get('permissions')?.value;
  const kept = new Set(Object.values(definition.permissions).flat());
  for (const { text, range } of written ? stringsIn(written) : []) {
    const rule = parseRule(text);
    if ('problem' in rule || !kept.has(rule.text) || !isAboutKnownTool(rule) || hasEffect(rule, definition.tools))
      continue;
    if (rule.tool === AGENT_TOOL) {
      report.warning(
        'no-effect',
        range,
        'This agent has no subagents. List them under "subagents", or remove the rule.',
      );
      continue;
    }
    const tool = rule.tool === NETWORK ? 'Bash' : rule.tool;
    report.warning(
      'no-effect',
      range,
      `This agent does not have ${tool}, and a rule gives no tool. Add it to "tools", or remove the rule.`,
    );
  }
  const key = map.entries.get('write_paths')?.key;
  if (key && definition.writePaths?.length && writtenBy(definition).length === 0) {
    report.warning(
      'no-effect',
      key.range,
      'This agent has no tool that writes. Add Edit, Write or Bash to "tools", or remove this.',
    );
  }
}

/** An agent whose only way to write is Bash is taken for a writer when it says what it writes. */
export function writtenBy(agent: AgentDefinition | undefined): string[] {
  if (agent?.kind !== 'model') return [];
  if (WRITING_TOOLS.some((tool) => agent.tools.includes(tool))) return agent.writePaths ?? agent.allowedPaths ?? ['.'];
  return agent.tools.includes('Bash') ? (agent.writePaths ?? []) : [];
}

const writtenIn = ({ agent, team = [] }: StepDraft): string[] => [agent, ...team].flatMap(writtenBy);

/** `order` has each step after those that it waits for. Sets of steps are bits, as there can be 5,000. */
export function checkParallelWrites(report: Report, order: StepNode[]): void {
  const writers = order.filter(({ draft }) => writtenIn(draft).length > 0);
  if (writers.length < 2) return;
  const bits = new Map(writers.map((node, index) => [node, 1n << BigInt(index)]));
  const awaited = new Map<StepNode, bigint>();
  const earlier = new Map<string, { paths: string[]; steps: bigint }>();
  let conditional = 0n;
  for (const node of order) {
    const { agentName, condition, id } = node.draft;
    const bit = bits.get(node) ?? 0n;
    const before = [...node.edges.keys()].reduce((all, other) => all | (awaited.get(other) ?? 0n), 0n);
    awaited.set(node, before | bit);
    if (!bit || !agentName) continue;
    const paths = writtenIn(node.draft);
    // Two steps with conditions are usually the branches of one choice.
    const apart = condition ? before | conditional : before;
    const rivals = [...earlier.values()].find((other) => (other.steps & ~apart) !== 0n && overlaps(paths, other.paths));
    const rival = rivals && writers[(rivals.steps & ~apart).toString(2).length - 1];
    if (rival) {
      report.step = id?.text;
      const message = `This step can run at the same time as "${rival.draft.id?.text}", and both may write the same files. Give their agents separate "write_paths", or add "depends_on".`;
      report.warning('parallel-writes', agentName.range, message);
    }
    const key = JSON.stringify(paths);
    earlier.set(key, { paths, steps: (earlier.get(key)?.steps ?? 0n) | bit });
    if (condition) conditional |= bit;
  }
  report.step = undefined;
}
