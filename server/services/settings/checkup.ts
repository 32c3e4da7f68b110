import { ENVIRONMENT_PROVIDER } from '@/lib/providers/profile';
import { formatCount, nameSome } from '@/lib/words';
import type { ProviderSources } from '@/server/platform/provider';
import { probeSandbox } from '@/server/platform/sandbox';
import type { Project } from '@/server/project/project';
import type { App } from '../app';
import { listProviders } from './providers';
import type { SandboxStatus } from './sandbox';
import { listTrust } from './trust';

export interface Check {
  name: 'database' | 'sandbox' | 'provider' | 'project' | 'notices' | 'postgres' | 'workers';
  /** With a warning, runs that do not need the thing still work. */
  status: 'ok' | 'warning' | 'error';
  message: string;
  /** What to do. */
  advice: string | null;
}

const MAX_FILES_NAMED = 3;

export async function checkDatabase({ database, key, settings }: App): Promise<Check> {
  const [row] = await database.query<{ version: string }>(`SELECT current_setting('server_version') AS version`, []);
  const version = `Postgres ${row?.version.split(' ')[0]}`;
  const message = database.embedded ? `Embedded ${version}, in ${settings.dataDir}.` : `${version}, on a server.`;
  return { name: 'database', status: key.mismatch ? 'error' : 'ok', message, advice: key.mismatch ?? null };
}

/** Nothing for someone alone, whose steps need no sandbox. */
export function checkTeamSandbox({
  isRequired,
  hasHadAuthors,
  servesProduction,
  fault,
}: SandboxStatus): Check | undefined {
  const name = 'sandbox';
  if (isRequired && fault) {
    const advice = `${fault} Or do without, with "routinely sandbox off".`;
    return { name, status: 'error', message: 'There is none, so runs that start commands are refused.', advice };
  }
  if (isRequired) {
    const files = servesProduction ? " Only runs with production's secrets can change the project's files." : '';
    return { name, status: 'ok', message: `bubblewrap confines every command of a routine.${files}`, advice: null };
  }
  if (!hasHadAuthors) return undefined;
  const message = "It is turned off, so every author can do all that the server's user can.";
  return { name, status: 'warning', message, advice: 'Turn it on with "routinely sandbox auto".' };
}

export async function checkSandbox(status?: SandboxStatus): Promise<Check> {
  const ofTeam = status && checkTeamSandbox(status);
  if (ofTeam) return ofTeam;
  const { fault } = await probeSandbox();
  if (fault === undefined) {
    return {
      name: 'sandbox',
      status: 'ok',
      message: 'bubblewrap confines the commands of model agents.',
      advice: null,
    };
  }
  const message = "There is none, so a model agent's command waits for a person unless a rule allows it.";
  return { name: 'sandbox', status: 'warning', message, advice: fault };
}

/** It sends nothing: a connection test costs tokens, so it is asked for. */
export function checkProvider(sources: ProviderSources): Check {
  const providers = listProviders(sources).filter(({ name, isDefault }) => isDefault || name !== ENVIRONMENT_PROVIDER);
  const chosen = providers.find(({ isDefault }) => isDefault);
  const problems = providers.flatMap(({ problem }) => problem ?? []);
  const message =
    chosen && !chosen.problem
      ? `The default is "${chosen.name}", at ${chosen.address}${chosen.keySecret ? `, with the key in ${chosen.keySecret}` : ''}.`
      : 'Model agents cannot run on the default provider. Other steps need none.';
  const status = chosen && problems.length === 0 ? 'ok' : 'warning';
  return { name: 'provider', status, message, advice: problems.join('\n') || null };
}

export function checkProject(project: Project): Check {
  const filesWith = (severity: string) =>
    project.files.filter(({ findings }) => findings.some((it) => it.severity === severity)).map(({ file }) => file);
  const [broken, doubtful] = [filesWith('error'), filesWith('warning')];
  const untrusted = listTrust(project).filter(({ trusted, isForPrompts }) => !trusted && !isForPrompts).length;
  const named = (files: string[]) => nameSome(files, MAX_FILES_NAMED);
  const advice = [
    broken.length > 0 && `Mend the errors in ${named(broken)}. "routinely lint" shows them.`,
    broken.length === 0 &&
      doubtful.length > 0 &&
      `There are warnings in ${named(doubtful)}. "routinely lint" shows them.`,
    untrusted > 0 &&
      `Nobody has trusted ${untrusted} of its hooks, MCP servers and permissions. "routinely trust" shows what they would run.`,
    project.routines.size === 0 && 'Routines are files in routines/. "routinely init" adds examples.',
  ].filter(Boolean);
  return {
    name: 'project',
    status: broken.length > 0 ? 'error' : advice.length > 0 ? 'warning' : 'ok',
    message: `${formatCount(project.routines.size, 'routine')} in ${project.dir}.`,
    advice: advice.join('\n') || null,
  };
}
