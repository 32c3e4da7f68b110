import { canWriteFiles } from '@/lib/artifacts/artifact';
import { isJsonObject, type JsonObject, textEntries, textOf } from '@/lib/json';
import type { PlannedCall, PlannedWrite } from '@/lib/plan/plan';
import type { AgentDefinition, Check, Step } from '@/lib/routine/model';
import { writtenBy } from '@/lib/routine/rules/permissions';
import { teamOf } from '@/lib/routine/team-of';
import { fileStepId } from '@/lib/run/elements';
import { outputOf, type StepState } from '@/lib/run/state';
import { renderCommand } from '@/lib/template/command';
import { TemplateError } from '@/lib/template/error';
import { renderValue } from '@/lib/template/render';
import type { Scope } from '@/lib/template/scope';
import { scopeOfStep } from '@/server/engine/elements';
import { scopeWith } from '@/server/engine/run-context';
import type { Knowledge } from './knowledge';

export function describeCall(knowledge: Knowledge, call: StepState, agent: AgentDefinition): PlannedCall {
  const { id } = call.definition;
  const written = knowledge.written(fileStepId(id));
  // These pass their inputs on, so what `secret` names is among them.
  const holdsSecret = written.secretFields.length > 0 && ['set', 'filter'].includes(agent.name);
  const inputs = (!holdsSecret && call.attempts.at(-1)?.inputs) || {};
  const scope = scopeWith(scopeOfStep(knowledge.run, id), { output: outputOf(call) });
  return {
    id: knowledge.unknownLists.has(written.id) ? id.replace(/\[\d+\]/, '[*]') : id,
    agent: agent.name,
    kind: agent.kind,
    inputs,
    action: call.attempts.length > 0 ? actionOf(agent, inputs) : undefined,
    checks: call.status === 'succeeded' ? written.checks.map((check) => describeCheck(check, scope)) : [],
    problem: call.error?.message,
  };
}

function actionOf(agent: AgentDefinition, inputs: JsonObject): string | undefined {
  if (agent.kind === 'program') return agent.command.join(' ');
  if (agent.kind !== 'built-in') return undefined;
  const text = (name: string): string => textOf(inputs[name] ?? '');
  switch (agent.name) {
    case 'shell':
      return text('command').trimEnd();
    case 'http': {
      const query = isJsonObject(inputs.query) ? String(new URLSearchParams(textEntries(inputs.query))) : text('query');
      const url = text('url') + (query && (text('url').includes('?') ? '&' : '?') + query);
      return `${text('method').toUpperCase() || 'GET'} ${url}`;
    }
    case 'approval':
      return text('title');
    case 'emit':
      return `event ${text('event')}`;
    case 'wait':
      return ['for', 'until', 'event'].flatMap((way) => (text(way) ? `${way} ${text(way)}` : [])).join(', ');
    default:
      return undefined;
  }
}

function describeCheck(check: Check, scope: Scope): string {
  if ('condition' in check) return check.condition.trim();
  if ('file' in check) return `the file ${textOrFault(() => textOf(renderValue(check.file, scope)))}`;
  return `the command ${textOrFault(() => renderCommand(check.command, scope).trim())}`;
}

function textOrFault(render: () => string): string {
  try {
    return render();
  } catch (error) {
    if (error instanceof TemplateError) return `(${error.message})`;
    throw error;
  }
}

type Write = Omit<PlannedWrite, 'steps'>;

export function artifactsOf({ run, snapshot }: Knowledge, { artifacts }: Step): Write[] {
  const definitions = snapshot.routine.artifacts?.definitions ?? [];
  const views = run.scope.names.artifacts as Record<string, { url?: string; path?: string }>;
  return (artifacts?.outputs ?? []).flatMap((artifact) => {
    const { type, templates } = definitions.find(({ name }) => name === artifact) ?? {};
    if (type === 'memory') return { artifact, place: 'memory, for later runs' };
    const fields = [...(templates?.bucket ? ['url' as const] : []), ...(templates?.path ? ['path' as const] : [])];
    if (fields.length === 0) return { artifact, place: 'the files of the run' };
    return fields.map((field) => ({ artifact, place: textOrFault(() => String(views[artifact]?.[field])) }));
  });
}

/** What an agent is able to change, with those that work for it. No plan can read that from a command. */
export function reachOf({ snapshot }: Knowledge, agent: AgentDefinition | undefined, inputs: JsonObject = {}): Write[] {
  const { agents, workspace } = snapshot.routine;
  const ANYTHING = 'whatever its commands write';
  if (!agent || agent.kind === 'routine' || (agent.kind === 'built-in' && !canWriteFiles(agent))) return [];
  const places = teamOf(agents, agent.name, inputs).flatMap((member) => {
    if (member.kind !== 'model') return ANYTHING;
    const paths = writtenBy(member).map((path) => (path === '.' ? 'any file of the project' : path));
    const hooks = [member.hooks, snapshot.routine.hooks, snapshot.models?.hooks].flatMap((each) => each ?? []);
    if (member.tools.includes('Bash')) paths.push(ANYTHING);
    if (member.tools.some((tool) => tool.startsWith('mcp__'))) paths.push('whatever its MCP tools write');
    if (hooks.length > 0) paths.push('whatever its hooks write');
    return paths;
  });
  return places.map((place) => ({ place: workspace ? `${place}, in its own worktree` : place }));
}
