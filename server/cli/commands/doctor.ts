import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { refusalOfProvider } from '@/lib/trust/grants';
import { messageOf } from '@/server/platform/errors';
import { readSettings, type Settings } from '@/server/platform/settings';
import { loadProject } from '@/server/project/project';
import { trustIn } from '@/server/services/launch/trusted-setup';
import { type Check, checkProject, checkProvider, checkSandbox } from '@/server/services/settings/checkup';
import { type ConnectionTest, testConnection } from '@/server/services/settings/connection';
import { providerSources } from '@/server/services/settings/providers';
import { type CommonOptions, hasDatabase, isRemote, withClient } from '../connect';
import { EXIT } from '../exit';
import { callerEnvironment } from '../run-request';
import { harmless, paint, printJson } from '../terminal';

type DoctorOptions = CommonOptions & { connect?: boolean; envFile?: string };

const LOOKS = { ok: ['green', '✓'], warning: ['yellow', '!'], error: ['red', '✗'] } as const;
const NAME_WIDTH = 10;

export async function doctor(options: DoctorOptions): Promise<number> {
  const checks = await (isRemote() ? checkServer(options) : checkHere(options));
  const ok = checks.every(({ status }) => status !== 'error');
  if (options.json) printJson({ ok, checks });
  else console.log(checks.map(describe).join('\n'));
  return ok ? EXIT.succeeded : EXIT.failed;
}

function checkServer(options: DoctorOptions): Promise<Check[]> {
  return withClient(options, async ({ doctor, providers }) => {
    const checks = await doctor.all.query();
    const chosen = options.connect && (await providers.list.query()).find(({ isDefault }) => isDefault);
    return chosen ? withTest(checks, await providers.test.mutate({ name: chosen.name })) : checks;
  });
}

async function checkHere(options: DoctorOptions): Promise<Check[]> {
  const settings = readSettings(options.project, process.env);
  const project = await loadProject(settings.projectDir);
  const sources = providerSources(project, await callerEnvironment(options));
  const checks = [...(await checkStored(settings, options)), checkProvider(sources), checkProject(project)];
  if (!options.connect) return checks;
  const refusal = refusalOfProvider(undefined, project.settings, trustIn(project));
  return withTest(checks, refusal ? { ok: false, message: refusal } : await testConnection(undefined, sources));
}

function failed(advice: string): Check {
  return { name: 'database', status: 'error', message: 'It cannot be opened.', advice };
}

/** The database, and the sandbox whose setting it holds. Looking must not make an embedded one that is not there yet. */
async function checkStored({ dataDir }: Settings, options: CommonOptions): Promise<Check[]> {
  if (!hasDatabase(options)) return [checkRoom(dataDir), await checkSandbox()];
  return withClient(options, async ({ doctor, sandbox }) => [
    await doctor.database.query(),
    await checkSandbox(await sandbox.status.query()),
    ...(await doctor.workers.query()),
    ...(await doctor.exposure.query()),
    ...(await doctor.notifications.query()),
  ]).catch(async (error) => [failed(messageOf(error)), await checkSandbox()]);
}

function checkRoom(dataDir: string): Check {
  let nearest = dataDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    accessSync(`${nearest}/.`, constants.W_OK | constants.X_OK);
  } catch {
    return failed(`${nearest} is no folder that this user can write. Set ROUTINELY_DATA_DIR to one that is.`);
  }
  return { name: 'database', status: 'ok', message: `Embedded. The first run makes it, in ${dataDir}.`, advice: null };
}

function withTest(checks: Check[], { ok, message }: Pick<ConnectionTest, 'ok' | 'message'>): Check[] {
  return checks.map((check) => {
    if (check.name !== 'provider') return check;
    return ok ? { ...check, message: `${check.message} ${message}` } : { ...check, status: 'error', advice: message };
  });
}

function describe({ name, status, message, advice }: Check): string {
  const style = paint(process.stdout);
  const [color, icon] = LOOKS[status];
  const steps = (advice?.split('\n') ?? []).map((line) => `\n  ${' '.repeat(NAME_WIDTH)}→ ${harmless(line)}`);
  return `${style(color, icon)} ${style('bold', name.padEnd(NAME_WIDTH))}${harmless(message)}${steps.join('')}`;
}
