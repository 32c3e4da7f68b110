import type { Json } from '@/lib/json';
import type { Plan } from '@/lib/plan/plan';
import { BARE_OUTPUT, type Routine } from '@/lib/routine/model';
import type { Engine } from '@/server/engine/run-context';
import { providerFrom } from '@/server/platform/provider';
import { type Credentials, Vault } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import type { Project } from '@/server/project/project';
import { credentialsFor } from '../launch/credentials';
import type { CheckedLaunch } from '../launch/launch';
import { obstaclesTo } from '../launch/obstacles';
import { snapshotOf } from '../launch/snapshot';
import { checkConstraints, type PastRuns } from './constraints';
import { estimateCost } from './cost';
import { foresee } from './foresee';
import { Survey } from './survey';

export interface PlanSetting {
  engine: Engine;
  /** Of this process. */
  env: Environment;
  credentials: Partial<Credentials>;
  /** As the run would record it. */
  trigger: string;
  /** These three are absent where there is no database. */
  past?: PastRuns;
  /** The secrets that are stored, and that this run would be refused. */
  withheld?: string[];
  refusals?: string[];
}

/** Says what a run would do. The rehearsal is told which secrets are set, and is given none. */
export async function makePlan(project: Project, launch: CheckedLaunch, setting: PlanSetting): Promise<Plan> {
  const { file, pinned, inputs, environment } = launch;
  const { engine, env, trigger, past = { costsUsd: [], durationsMs: [] }, withheld = [], refusals = [] } = setting;
  const snapshot = { ...snapshotOf(project, file, pinned, environment), ignoresCache: launch.noCache };
  const { routine } = snapshot;
  const { secrets, provider = providerFrom(env) } = credentialsFor(project, routine, setting.credentials, env);
  const setSecrets = new Set([...Object.keys(secrets), ...withheld]);

  const foreseen = await foresee(engine, snapshot, inputs, { environment, trigger, setSecrets });
  const survey = new Survey(foreseen);
  const cost = estimateCost(survey.calls, past.costsUsd, provider);
  const { outputs } = foreseen.state;
  // A secret that is withheld is not missing as well.
  const present = { secrets: { ...Object.fromEntries(withheld.map((name) => [name, name])), ...secrets }, provider };
  const plan: Plan = {
    routine: routine.name,
    environment,
    obstacles: [...refusals, ...obstaclesTo(project, pinned, present, env, environment)],
    problems: survey.problems,
    steps: survey.steps,
    agents: survey.agents,
    approvals: survey.approvals,
    writes: survey.writes,
    secrets: secretsOf(routine, secrets, withheld),
    constraints: checkConstraints(routine, cost, past),
    cost,
    outputs: routine.hasBareOutput ? (outputs[BARE_OUTPUT] ?? null) : outputs,
  };
  return masked(
    foreseen.root.unknowns.spell(plan as unknown as Json),
    new Vault().accept({ secrets, provider }),
  ) as unknown as Plan;
}

function secretsOf(routine: Routine, held: Credentials['secrets'], withheld: string[]): Plan['secrets'] {
  return routine.secrets.map((name) => {
    if (withheld.includes(name)) return { name, state: 'withheld' };
    if (Object.hasOwn(held, name)) return { name, state: 'set' };
    return { name, state: routine.optionalSecrets?.includes(name) ? 'optional' : 'missing' };
  });
}

/** The fields that hold the user's data. The others are left alone, since a secret may be as short as "1" or "run". */
const DATA = new Set([
  'inputs',
  'outputs',
  'action',
  'checks',
  'problem',
  'message',
  'title',
  'approvers',
  'place',
  'notes',
]);

/** An input or a setting may hold what is also a secret. */
function masked(value: Json, vault: Vault): Json {
  if (typeof value !== 'object' || value === null || vault.contents.known.length === 0) return value;
  if (Array.isArray(value)) return value.map((each) => masked(each, vault));
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, DATA.has(key) ? vault.mask(field) : masked(field, vault)]),
  );
}
