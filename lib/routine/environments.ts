import { DEFAULT_ENVIRONMENT, type EnvironmentName } from '@/lib/environments';
import type { JsonObject } from '@/lib/json';
import type { Constraints, ProjectSettings } from './model';

type Settings = Pick<ProjectSettings, 'config' | 'environments'>;

/** What a run's templates see as `config`. A key of the environment takes the place of the project's whole. */
export function configIn(
  { config, environments }: Settings,
  environment: EnvironmentName = DEFAULT_ENVIRONMENT,
): JsonObject {
  const own = environments?.[environment]?.config;
  return own ? { ...config, ...own } : config;
}

/** Every key that some environment has, for the checker, which does not know where a routine will run. */
export function configOfAnyEnvironment({ config, environments }: Settings): JsonObject {
  return environments ? Object.assign({}, ...Object.values(environments).map((its) => its.config), config) : config;
}

/** An environment's limits take the place of the routine's, but it only adds to the forbidden actions. */
export function constraintsIn({ environments }: Settings, environment: EnvironmentName, own: Constraints): Constraints {
  const overrides = environments?.[environment]?.constraints;
  if (!overrides) return own;
  const forbiddenActions = [...new Set([...own.forbiddenActions, ...(overrides.forbiddenActions ?? [])])];
  const values = {
    ...own.values,
    ...overrides.values,
    ...(overrides.forbiddenActions && { forbidden_actions: forbiddenActions }),
  };
  return { ...own, ...overrides, forbiddenActions, values };
}
