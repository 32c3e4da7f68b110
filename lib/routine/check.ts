import {
  checkArtifactReads,
  checkArtifacts,
  checkEarlyFileChecks,
  checkNamedArtifacts,
  checkStepOutputs,
} from '@/lib/artifacts/rules';
import type { Finding } from '@/lib/finding';
import type { JsonObject } from '@/lib/json';
import { Report } from '@/lib/report';
import { checkTriggers, checkWaitAndEmit } from '@/lib/triggers/rules';
import { parseYaml } from '@/lib/yaml/parse';
import { assembleRoutine } from './assemble';
import type { RoutineDraft, StepDraft } from './draft';
import { nameOfFile } from './file-name';
import { buildGraph, type Graph, sortSteps } from './graph';
import type { Routine } from './model';
import { readRoutine } from './read/routine';
import { checkAgentInputs } from './rules/agent-inputs';
import { type KnownAgents, resolveAgents } from './rules/agent-names';
import { checkAlways } from './rules/always';
import { checkApproval } from './rules/approval';
import { checkCache } from './rules/cache';
import { checkCommands } from './rules/commands';
import { checkConditions } from './rules/conditions';
import { reportCycles } from './rules/cycles';
import { checkDelay } from './rules/delay';
import { resolveDelegates } from './rules/delegates';
import { checkList, checkPrevious, findSpecialists } from './rules/elements';
import { checkFinalNewlines } from './rules/final-newline';
import { checkHeal } from './rules/heal';
import { checkParallelWrites, checkPermissions } from './rules/permissions';
import { checkProviders } from './rules/providers';
import { checkReferences } from './rules/references';
import type { RuleContext, SiteRule, StepRule } from './rules/rule';
import { checkSecretFields } from './rules/secret-fields';
import { checkStepIds } from './rules/step-ids';
import { reportWrittenSecrets } from './rules/written-secrets';
import { Scopes } from './scope-shape';
import { type Site, sitesIn, sitesOfAgent, sitesOfLaunch } from './sites';

const STEP_RULES: StepRule[] = [
  checkStepIds,
  checkStepOutputs,
  checkEarlyFileChecks,
  checkNamedArtifacts,
  checkList,
  checkAgentInputs,
  checkDelay,
  checkApproval,
  checkWaitAndEmit,
  checkSecretFields,
  checkHeal,
  checkCache,
];
const SITE_RULES: SiteRule[] = [
  checkReferences,
  checkArtifactReads,
  checkPrevious,
  checkConditions,
  checkFinalNewlines,
  checkCommands,
];

export interface CheckContext extends KnownAgents {
  /** With `/` between its parts. */
  file: string;
  /** Absent when it is not known, so that reads of `config` are not checked. */
  config?: JsonObject;
  /** `routinely.yaml` has errors, so a run would read a `config` with parts missing. */
  hasBrokenSettings?: boolean;
  /** The names under `providers`. Absent when they are not known. */
  providers?: string[];
}

/** What an editor draws, completes and edits from. */
export interface Analysis {
  draft: RoutineDraft;
  graph: Graph;
  scopes: Scopes;
}

interface CheckResult {
  findings: Finding[];
  /** Only when there is no error. */
  routine?: Routine;
  /** Whenever the text is a YAML map, errors or not. */
  analysis?: Analysis;
}

export function checkRoutine(text: string, context: CheckContext): CheckResult {
  const report = new Report(text);
  const root = parseYaml(report);
  const draft = root && readRoutine(report, root, context.file);
  if (!draft) return { findings: report.findings };

  const resolve = resolveAgents(report, draft, context);
  resolveDelegates(report, draft, context);
  const graph = buildGraph(report, draft);
  const { order, cycles } = sortSteps(graph);
  reportCycles(report, cycles);
  const scopes = new Scopes(draft, order, context.config, (step, scope) =>
    findSpecialists(report, step, scope, resolve),
  );
  const rules: RuleContext = { report, routine: draft, graph, scopes, hasBrokenSettings: context.hasBrokenSettings };
  for (const node of graph.nodes) {
    const { draft: step, sites } = node;
    report.step = step.id?.text;
    for (const rule of STEP_RULES) rule(step, rules);
    checkAlways(node, rules);
    checkSites(sites, rules, step);
  }
  report.step = undefined;
  const outputSites = sitesIn(report, draft.outputs, 'template', 'plain');
  checkSites([...outputSites, ...draft.agents.flatMap((agent) => sitesOfAgent(report, agent))], rules);
  checkArtifacts(rules);
  for (const { sites, valueSites, producer } of graph.artifacts.values()) {
    for (const site of sites) {
      const scope = valueSites.includes(site) ? scopes.inArtifact(producer?.draft.id?.text) : scopes.at('plain');
      for (const rule of SITE_RULES) rule(site, scope, rules);
    }
  }
  checkSites(sitesOfLaunch(report, draft), rules);
  for (const agent of draft.agents) checkPermissions(report, agent);
  checkParallelWrites(report, order);
  if (context.providers && !context.hasBrokenSettings) checkProviders(report, draft, context.providers);
  reportWrittenSecrets(report);

  const name = nameOfFile(context.file);
  checkTriggers(name, draft, rules);
  if (draft.name && draft.name.text !== name) {
    // No fix is offered: renaming the file is as likely to be what the author wants.
    const message = `This routine is known as "${name}", after its file. Rename the file, or change "name" to match.`;
    report.warning('name-mismatch', draft.name.range, message);
  }
  const routine = report.errorCount === 0 ? assembleRoutine(report, name, draft, graph, outputSites) : undefined;
  return { findings: report.findings, routine, analysis: { draft, graph, scopes } };
}

export function checkSites(sites: Site[], context: RuleContext, step?: StepDraft): void {
  for (const site of sites) {
    const scope = site.agent ? context.scopes.inAgent(site.agent.definition) : context.scopes.at(site.place, step);
    for (const rule of SITE_RULES) rule(site, scope, context);
  }
}
