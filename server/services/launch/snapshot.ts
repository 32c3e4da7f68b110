import { isDeepStrictEqual } from 'node:util';
import type { EnvironmentName } from '@/lib/environments';
import { configIn, constraintsIn } from '@/lib/routine/environments';
import type { Snapshot } from '@/lib/routine/model';
import type { Project, RoutineFile } from '@/server/project/project';
import { otherHome, type Pinned } from './models';

type Known = Pick<Project, 'settings' | 'healingFiles'> & { pinned: Pinned; snapshot: Snapshot };

// One object for as long as nothing changes, so that it is hashed and stored once.
const snapshots = new WeakMap<RoutineFile, Partial<Record<EnvironmentName, Known>>>();

export function snapshotOf(
  project: Project,
  file: RoutineFile,
  pinned: Pinned,
  environment: EnvironmentName,
): Snapshot {
  const { settings, healingFiles } = project;
  const known = snapshots.get(file)?.[environment];
  const isCurrent = known?.settings === settings && known.healingFiles === healingFiles;
  // Trust can change while no file of the project does.
  if (isCurrent && (!(pinned.models || pinned.children) || isDeepStrictEqual(known.pinned, pinned)))
    return known.snapshot;
  const children = [...(pinned.children ?? [])].map(([child, its]) => {
    const home = otherHome(project, child);
    return [
      child.name,
      home ? snapshotOf(home, child, its, environment) : ownSnapshot(project, child, its, environment),
    ];
  });
  const snapshot = {
    ...ownSnapshot(project, file, pinned, environment),
    ...(pinned.children && { children: Object.fromEntries(children) }),
  };
  snapshots.set(file, { ...snapshots.get(file), [environment]: { settings, healingFiles, pinned, snapshot } });
  return snapshot;
}

function ownSnapshot(
  { settings, healingFiles }: Project,
  file: RoutineFile,
  pinned: Pinned,
  environment: EnvironmentName,
): Snapshot {
  const { networkAllow, ignoreList } = settings;
  const { rules, rootCauses } = healingFiles;
  return {
    routine: {
      ...pinned.routine,
      name: file.name,
      constraints: constraintsIn(settings, environment, pinned.routine.constraints),
    },
    file: file.file,
    source: file.source,
    config: configIn(settings, environment),
    networkAllow: pinned.networkAllow ?? networkAllow,
    healing: { rules, rootCauses, ignoreList },
    models: pinned.models,
    standing: file.standing,
  };
}
