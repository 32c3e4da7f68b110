import { DEFAULT_ENVIRONMENT } from '@/lib/environments';
import type { App } from './app';

/** Until a project has something of a second environment, its pages offer no choice of one. */
export async function usesEnvironments(app: App): Promise<boolean> {
  const { settings, routines } = await app.project();
  if (settings.environments || [...routines.values()].some(({ routine }) => routine?.environment)) return true;
  return (await app.database.prisma.secret.count({ where: { environment: { not: DEFAULT_ENVIRONMENT } } })) > 0;
}
