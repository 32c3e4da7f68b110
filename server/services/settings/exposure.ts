import type { Actor, App } from '../app';
import type { Check } from './checkup';
import { isPasswordless, PASSWORDLESS } from './passwordless';
import { readSandboxState } from './sandbox';

/** The ways around the sandbox that this server leaves open. Only an admin is told of them. */
export async function checkExposure(app: App, actor: Actor): Promise<Check[]> {
  if (actor.role !== 'admin' || !(await readSandboxState(app.database)).isRequired) return [];
  const isOpen = await isPasswordless(app.database, app.settings.databaseUrl);
  return isOpen ? [{ name: 'postgres', status: 'error', ...PASSWORDLESS }] : [];
}
