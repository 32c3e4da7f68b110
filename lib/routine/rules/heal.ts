import { PatchError, placeOf } from '@/lib/heal/patch';
import { BRIEF_FIELDS } from '@/lib/heal/repair-brief';
import type { Report } from '@/lib/report';
import type { StepDraft } from '@/lib/routine/draft';
import { ENGINE_INPUTS } from '@/lib/routine/engine-inputs';
import type { AgentDefinition } from '@/lib/routine/model';
import { propertiesOf } from '@/lib/routine/schema';
import { inputSyntax, takesSingleValue } from '@/lib/routine/step-inputs';
import { reportUnknown } from '@/lib/routine/unknown-name';
import type { YamlScalar } from '@/lib/yaml/tree';
import type { StepRule } from './rule';

export const checkHeal: StepRule = (step, { report, routine }) => {
  for (const entry of step.healAllow) checkAllowed(report, step, entry);
  const { repairer, repairerName } = step;
  if (!repairer || !repairerName) return;
  const fault = unfitness(repairer);
  if (fault) report.error('invalid-value', repairerName.range, `"${repairer.name}" cannot repair a step. ${fault}`);
  if (routine?.constraints.forbiddenActions.includes('repair')) {
    const message = '"repair" is in "forbidden_actions", so this agent is never called.';
    report.warning('invalid-value', repairerName.range, message);
  }
};

function unfitness(agent: AgentDefinition): string | undefined {
  if (agent.kind === 'built-in' || agent.kind === 'routine') return 'Name a model agent or a program.';
  if (agent.kind === 'model') {
    const usable = agent.tools.filter((tool) => !agent.permissions.deny.includes(tool));
    const writers = usable.filter((tool) => ['Edit', 'Write', 'Bash'].includes(tool) || tool.startsWith('mcp__'));
    if (writers.length === 0) return 'It has no tool that changes a file. Add Edit, Write or Bash to its "tools".';
    if (agent.writePaths?.length === 0) return 'Its "write_paths" is empty. List the paths that it may change.';
  }
  const given = `A repair gives it an object with: ${BRIEF_FIELDS.join(', ')}.`;
  if (takesSingleValue(agent.inputSchema)) return `Its "input_schema" is not that of an object. ${given}`;
  const { required } = agent.inputSchema ?? {};
  const defaulted = propertiesOf(agent.inputSchema).flatMap(([name, schema]) => ('default' in schema ? name : []));
  const known: unknown[] = [...BRIEF_FIELDS, ...defaulted];
  const missing = Array.isArray(required) ? required.find((name) => !known.includes(name)) : undefined;
  return missing === undefined ? undefined : `It requires the input "${missing}". ${given}`;
}

function checkAllowed(report: Report, { agent, inputs }: StepDraft, { text, range }: YamlScalar): void {
  const [name] = namesIn(text);
  if (name === undefined) {
    report.error('invalid-value', range, 'This needs the path of one input, such as query.per_page, with no "*".');
    return;
  }
  if (!agent || (inputs === undefined && agent.inputSchema === undefined)) return;
  const declared = propertiesOf(agent.inputSchema).map(([key]) => key);
  const candidates = new Set([...declared, ...(inputs?.entries.keys() ?? []), ...Object.keys(ENGINE_INPUTS)]);
  if (declared.length > 0 && !agent.inputSchema?.additionalProperties && !candidates.has(name)) {
    reportUnknown(report, 'unknown-input', `The step has no input "${name}".`, { word: name, range, candidates });
  } else if (
    inputSyntax(agent, name) === 'command' ||
    (inputSyntax(agent, 'command') === 'command' && text === 'env')
  ) {
    const message = `With this, an error's text can lead a model to run any command. Allow one variable, such as env.RETRIES, or use "repair".`;
    report.warning('unsafe-command', range, message);
  }
}

function namesIn(path: string): string[] {
  try {
    const names = placeOf(path);
    return names.some((name) => name === '' || name === '*' || name === '__proto__') ? [] : names;
  } catch (error) {
    if (error instanceof PatchError) return [];
    throw error;
  }
}
