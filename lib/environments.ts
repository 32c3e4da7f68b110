export const ENVIRONMENTS = ['development', 'staging', 'production'] as const;

export type EnvironmentName = (typeof ENVIRONMENTS)[number];

export const DEFAULT_ENVIRONMENT = 'development' satisfies EnvironmentName;
