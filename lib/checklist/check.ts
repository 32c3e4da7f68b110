import { ARGUMENTS_SCHEMA } from '@/lib/claude/task';
import type { Finding } from '@/lib/finding';
import { TOP } from '@/lib/finding';
import { NO_RULES } from '@/lib/permissions/rules';
import { Report } from '@/lib/report';
import { checkRoutine } from '@/lib/routine/check';
import { GENERAL_AGENT, VERIFIER } from '@/lib/routine/library/agents';
import type { Check, ModelAgent, Routine } from '@/lib/routine/model';
import { BUILT_IN_TOOLS } from '@/lib/routine/tool-list';
import { hasTemplate } from '@/lib/template/syntax';
import { checksOf, commandsIn } from './criteria';
import { type Item, readChecklist } from './sections';

const CHECKLIST_AGENT = 'checklist';
const MAX_ITEMS = 500;

/** A checklist as its page shows it. */
export interface ChecklistPlan {
  trigger: string[];
  steps: string[];
  criteria: { text: string; checks: Check[]; isJudged: boolean }[];
  /** They run without asking. */
  commands: string[];
}

interface CheckedChecklist {
  findings: Finding[];
  description?: string;
  /** Absent when the text is no checklist. */
  checklist?: ChecklistPlan;
  routine?: Routine;
}

export const isChecklistFile = (file: string): boolean => /\.md$/i.test(file);

const textsOf = (items: Item[]): string[] => items.map(({ text }) => text);
/** A checklist has no templates, so its braces stay as they are. */
const literal = (text: string): string => (hasTemplate(text) ? `{% raw %}${text}{% endraw %}` : text);

/** One agent works through the steps, machine checks follow, and the verifier judges the other criteria. */
export function checkChecklist(source: string, file: string): CheckedChecklist {
  const report = new Report(source);
  const { title, trigger, steps, criteria } = readChecklist(source);
  if (steps.length === 0) {
    const message = 'This is not read as a checklist, as it has no list under a heading "Steps" or "执行步骤".';
    report.warning('missing-key', TOP, message);
    return { findings: report.findings };
  }
  if (steps.length + criteria.length > MAX_ITEMS) {
    report.error('limit', TOP, `This checklist passes the limit of ${MAX_ITEMS} steps and criteria. Split it.`);
    return { findings: report.findings, checklist: { trigger: [], steps: [], criteria: [], commands: [] } };
  }
  if (criteria.length === 0) {
    report.warning('missing-key', TOP, 'Nothing checks this work. List criteria under "Done when" or "完成标准".');
  }
  const judged = criteria.map(({ text }) => {
    const { checks, isSettled } = checksOf(text);
    return { text, checks, isJudged: !isSettled };
  });
  const commands = [...new Set(textsOf([...steps, ...criteria]).flatMap(commandsIn))];
  const checklist = { trigger: textsOf(trigger), steps: textsOf(steps), criteria: judged, commands };

  const compiled = compile(checklist, source, file, title);
  for (const { severity, code, message } of compiled.findings) report[severity](code, TOP, message);
  const lines = [steps, criteria].map(([first]) => report.position(first?.offset ?? 0).line);
  const routine = compiled.routine && {
    ...compiled.routine,
    steps: compiled.routine.steps.map((step, index) => ({ ...step, line: lines[index] ?? 1 })),
  };
  return { findings: report.findings, description: title, checklist, routine };
}

function compile({ criteria, commands }: ChecklistPlan, source: string, file: string, description?: string) {
  const permissions = { ...NO_RULES, allow: commands.flatMap(rulesFor) };
  const worker: ModelAgent = {
    ...GENERAL_AGENT,
    ...{ name: CHECKLIST_AGENT, description, source: file, tools: BUILT_IN_TOOLS, permissions },
    role: 'The user message is a checklist. Carry out its steps in order, and run each command exactly as it is written. Its criteria are checked after you finish.',
    inputSchema: ARGUMENTS_SCHEMA,
    task: { text: source.replaceAll('\r\n', '\n').trim(), argumentNames: [] },
  };
  const agents = new Map([worker, { ...VERIFIER, permissions }].map((agent) => [agent.name, agent]));
  const check = criteria
    .flatMap(({ checks }) => checks)
    .map((each) => Object.fromEntries(Object.entries(each).map(([kind, text]) => [kind, literal(text)])));
  const rest = criteria.filter(({ isJudged }) => isJudged).map(({ text }) => literal(text));
  const work = '{{ workflow.work.output }}';
  const workflow = [
    { step: 'work', agent: worker.name, ...(check.length > 0 && { check }) },
    ...(rest.length > 0
      ? [{ step: 'verify', agent: VERIFIER.name, inputs: { criteria: rest, work }, check: 'output.passed' }]
      : []),
  ];
  const outputs = { summary: work, ...(rest.length > 0 && { verdict: '{{ workflow.verify.output.report }}' }) };
  return checkRoutine(JSON.stringify({ description, workflow, outputs }, null, 1), { file, agents });
}

/** Each part of a compound command is judged alone. In a rule, `*` would stand for any text. */
function rulesFor(command: string): string[] {
  const parts = command.match(/(?:"[^"]*"|'[^']*'|[<>]&|[^&|;])+/g) ?? [];
  return parts.filter((part) => part.trim() && !part.includes('*')).map((part) => `Bash(${part.trim()})`);
}
