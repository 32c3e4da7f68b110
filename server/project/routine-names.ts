import { isChecklistFile } from '@/lib/checklist/check';
import { groupBy } from '@/lib/collections';
import type { RoutineFile } from './project';
import { asWarning, findingAtTop } from './source-file';

/** A checklist gives way to a routine of its name, and Markdown that is no checklist is not listed. */
export function settleNames(files: RoutineFile[]): { listed: RoutineFile[]; others: RoutineFile[] } {
  const listed = refuseTwins(files.filter(({ file }) => !isChecklistFile(file)));
  const owners = new Map(listed.map(({ name, file }) => [name, file]));
  const others: RoutineFile[] = [];
  for (const checked of files.filter(({ file }) => isChecklistFile(file))) {
    const owner = owners.get(checked.name);
    if (!checked.checklist) others.push(checked);
    else if (owner) {
      const message = `${owner} is the routine "${checked.name}" too, and is the one used. Rename one.`;
      others.push({ ...checked, findings: [asWarning(findingAtTop('duplicate-routine', message))] });
    } else {
      owners.set(checked.name, checked.file);
      listed.push(checked);
    }
  }
  return { listed, others };
}

/** Neither of `a.yaml` and `a.yml` runs, as either may be the one that is meant. */
function refuseTwins(files: RoutineFile[]): RoutineFile[] {
  const byName = groupBy(files, ({ name }) => name);
  return files.map((checked) => {
    const twin = byName.get(checked.name)?.find(({ file }) => file !== checked.file)?.file;
    if (!twin) return checked;
    const finding = findingAtTop(
      'duplicate-routine',
      `${twin} is the routine "${checked.name}" too. Remove or rename one.`,
    );
    return { ...checked, routine: undefined, asAgent: undefined, findings: [finding, ...checked.findings] };
  });
}
