// A run of one step has a name of its own, so that no trigger, memory or replay takes it for a run of the routine.

const PREFIX = 'step:';

export function stepTrialName(routine: string): string {
  return PREFIX + routine;
}

/** The routine of which a run tried one step, going by the run's name. */
export function routineOfStepTrial(name: string): string | undefined {
  return name.startsWith(PREFIX) ? name.slice(PREFIX.length) : undefined;
}
