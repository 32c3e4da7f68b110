export const MEGABYTE = 1024 * 1024;

export const LIMITS = {
  routineBytes: 2 * MEGABYTE,
  steps: 5_000,
  elements: 10_000,
  depth: 64,
  childDepth: 8,
  aliasExpansions: 1_000,
  requestBytes: 10 * MEGABYTE,
  outputBytes: 16 * MEGABYTE,
  runOutputBytes: 256 * MEGABYTE,
  artifactBytes: 1024 * MEGABYTE,
  logBytes: 256 * MEGABYTE,
} as const;
