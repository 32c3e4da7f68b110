export const ENVIRONMENTS = ['development', 'staging', 'production'] as const;

export type EnvironmentName = (typeof ENVIRONMENTS)[number];

export const DEFAULT_ENVIRONMENT = 'development' satisfies EnvironmentName;

/** What a secret may be called: a name that a template, a shell and an env file all take. */
export const SECRET_NAME = /^[A-Za-z_]\w{0,99}$/;

/** Linux takes 128 kB for one variable, and a certificate chain needs far less. */
export const MAX_SECRET_BYTES = 64_000;

export function commandToSet(name: string, environment: EnvironmentName): string {
  return `routinely secret set ${name}${environment === DEFAULT_ENVIRONMENT ? '' : ` --environment ${environment}`}`;
}

/** The line break that `echo`, an editor or a copy adds is not part of a secret. */
export function withoutLastLineBreak(value: string): string {
  return value.replace(/\r?\n$/, '');
}
