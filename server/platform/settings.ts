import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { LABEL, LABEL_RULE } from '@/lib/workers/labels';
import { UserError } from './errors';

export type Environment = Record<string, string | undefined>;

export interface Settings {
  projectDir: string;
  dataDir: string;
  /** A Postgres server. Without it the database is embedded, in `dataDir`. */
  databaseUrl?: string;
  secretKey?: string;
  /** The address by which people reach a server behind a proxy. */
  publicUrl?: string;
  /** Those that this process has, for `runs_on`. */
  labels: string[];
  env: Environment;
}

export function readSettings(project: string, env: Environment): Settings {
  const projectDir = resolve(project);
  if (!statSync(projectDir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError('invalid', `The project folder ${projectDir} does not exist. Make one with "routinely init".`);
  }
  return {
    projectDir,
    dataDir: dataDirOf(projectDir, env),
    // Never DATABASE_URL: in a user's repository that names their own database.
    databaseUrl: env.ROUTINELY_DATABASE_URL || undefined,
    secretKey: env.ROUTINELY_SECRET_KEY || undefined,
    publicUrl: env.ROUTINELY_PUBLIC_URL ? originOf('ROUTINELY_PUBLIC_URL', env.ROUTINELY_PUBLIC_URL) : undefined,
    labels: readLabels('ROUTINELY_LABELS', env.ROUTINELY_LABELS ?? ''),
    env,
  };
}

export function dataDirOf(projectDir: string, env: Environment): string {
  return env.ROUTINELY_DATA_DIR ? resolve(env.ROUTINELY_DATA_DIR) : resolve(projectDir, '.routinely');
}

export function readLabels(setting: string, list: string): string[] {
  const labels = list.split(',').flatMap((label) => label.trim() || []);
  const wrong = labels.find((label) => !LABEL.test(label));
  if (wrong) throw new UserError('invalid', `${setting} has "${wrong}". ${LABEL_RULE}`);
  return [...new Set(labels)];
}

export function originOf(setting: string, url: string): string {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return new URL(url).origin;
  throw new UserError('invalid', `${setting} must be an address such as https://routinely.example.com, not "${url}".`);
}
