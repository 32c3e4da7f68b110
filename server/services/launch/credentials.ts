import type { Routine } from '@/lib/routine/model';
import type { Credentials } from '@/server/platform/secrets/vault';
import type { Environment } from '@/server/platform/settings';
import type { Project } from '@/server/project/project';
import { canReachModel } from './models';

export function serverSecret(project: Project, name: string, env: Environment): string | undefined {
  return project.settings.secretsFromEnv.includes(name) ? env[name] : undefined;
}

/** What the routine needs, from the caller or else from this process. */
export function credentialsFor(
  project: Project,
  routine: Routine,
  { secrets: given = {}, provider }: Partial<Credentials>,
  env: Environment,
): Credentials {
  const secrets = [...routine.secrets, ...(routine.modelSecrets ?? [])].flatMap((name) => {
    const value = Object.hasOwn(given, name) ? given[name] : serverSecret(project, name, env);
    return typeof value === 'string' ? [[name, value]] : [];
  });
  return { secrets: Object.fromEntries(secrets), provider: canReachModel(project, routine) ? provider : undefined };
}
