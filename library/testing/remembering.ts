import { temporaryArtifacts } from '@/server/engine/artifacts/store';

/** A project's `run`, in which `artifacts.NAME.previous` is that of the last run that succeeded, as with a database. */
export function remembering({ run }) {
  const kept = new Map();
  const artifacts = { ...temporaryArtifacts, newest: async (_routine, name) => kept.get(name) };
  return async (inputs = {}, options = {}) => {
    const report = await run(inputs, { ...options, engine: { artifacts } });
    if (report.status === 'succeeded') for (const artifact of report.artifacts) kept.set(artifact.name, artifact);
    return report;
  };
}
