import { isSecretName, withoutSecrets } from '@/lib/heal/teach/secrets';
import { isJsonObject, type Json, type JsonObject } from '@/lib/json';
import type { AgentContract, Routine } from './model';

/** The variable in which a program finds its own `config`, as JSON. */
export const CONFIG_VARIABLE = 'ROUTINELY_CONFIG';

/** Linux takes 128 kB for one variable, and a model reads all of it in each turn. */
export const MAX_AGENT_CONFIG_BYTES = 32_000;

/** What an agent's templates see as `config`. A key of its own takes the place of the project's whole. */
export function configFor(agent: Pick<AgentContract, 'config'>, project: JsonObject): JsonObject {
  return agent.config ? { ...project, ...agent.config } : project;
}

const HIDDEN = '«hidden»';

/** The project's config as a run shows it. A viewer cannot read routinely.yaml, where people do write passwords. */
export function shownConfig(config: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(config).map(([key, value]) => [key, isSecretName(key) ? HIDDEN : shownValue(value)]),
  );
}

function shownValue(value: Json): Json {
  if (typeof value === 'string') return withoutSecrets(value, HIDDEN);
  if (Array.isArray(value)) return value.map(shownValue);
  return isJsonObject(value) ? shownConfig(value) : value;
}

export interface ConfigValue {
  value: Json;
  /** The file that set it. */
  source: string;
  /** The project's value, where an agent's took its place. */
  overrides?: Json;
}

/** The config that a run pinned at its start: the project's, and that of each agent which has its own. */
export interface ConfigReport {
  project: Record<string, ConfigValue>;
  agents: Record<string, Record<string, ConfigValue>>;
}

export function reportConfig({ agents }: Pick<Routine, 'agents'>, project: JsonObject): ConfigReport {
  const valuesOf = (config: JsonObject, source: string, below: JsonObject) =>
    Object.fromEntries(
      Object.entries(config).map(([key, value]) => [
        key,
        { value, source, ...(Object.hasOwn(below, key) && { overrides: below[key] }) },
      ]),
    );
  return {
    project: valuesOf(project, 'routinely.yaml', {}),
    agents: Object.fromEntries(
      Object.entries(agents).flatMap(([name, { config, source }]) =>
        config ? [[name, valuesOf(config, source, project)]] : [],
      ),
    ),
  };
}
