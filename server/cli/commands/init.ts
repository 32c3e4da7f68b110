import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { addFiles, type FileFate, planEntries, planFiles } from '@/server/project/install';
import { ROUTINES_FOLDER, SETTINGS_FILE } from '@/server/project/layout';
import { removeLeftovers } from '@/server/project/leftovers';
import { readFolders, withUsed } from '@/server/project/library';
import { EXAMPLES_DIR } from '@/server/project/routine-files';
import type { EntrySummary } from '@/server/services/library/catalog';
import type { CommonOptions } from '../connect';
import { EXIT } from '../exit';
import { printJson, table } from '../terminal';

interface InitOptions extends CommonOptions {
  /** Each may be several names, with commas between them. */
  template?: string[];
  listTemplates?: boolean;
}

const FATES: Record<FileFate, [verb: string, remark: string]> = {
  new: ['created', ''],
  same: ['kept', ''],
  other: ['kept', 'the project has its own'],
  'left-out': ['skipped', 'it belongs to a definition of which the project has its own'],
};

// It brings the checker along, which plain `init` does without.
const loadCatalog = () => import('@/server/services/library/catalog');

export async function init(dir: string | undefined, options: InitOptions): Promise<number> {
  if (options.listTemplates) return listTemplates(options);
  const target = dir ?? options.project;
  const names = [...new Set(options.template?.flatMap((list) => list.split(',')).map((name) => name.trim()))];
  const entries = withUsed(names);

  removeLeftovers(target);
  const planned = [
    ...planFiles(target, { [SETTINGS_FILE]: readFileSync(join(EXAMPLES_DIR, SETTINGS_FILE), 'utf8') }),
    ...(names.length > 0
      ? planEntries(target, entries)
      : planFiles(target, readFolders(EXAMPLES_DIR, [ROUTINES_FOLDER]))),
  ];
  await addFiles(target, planned);

  if (options.json) {
    const filesThat = (verb: string) => planned.filter(({ fate }) => FATES[fate][0] === verb).map(({ file }) => file);
    const [created, kept, skipped] = ['created', 'kept', 'skipped'].map(filesThat);
    printJson({ project: resolve(target), created, kept, skipped });
    return EXIT.succeeded;
  }
  console.log(table(planned.map(({ file, fate }) => [FATES[fate][0], join(target, file), FATES[fate][1]])));
  for (const name of names) {
    const { about } = (await loadCatalog()).describeEntry(name);
    const needs = needsInWords(about);
    const notes = [...(needs ? [`${name} needs ${needs}`] : []), ...about.starts];
    if (notes.length > 0) console.log(`\n${notes.join('.\n')}.`);
  }
  const where = resolve(target) === resolve('.') ? '' : `, in ${target}`;
  const first = names.length > 0 ? 'routinely test' : 'routinely run self-healing';
  console.log(`\nNext${where}: "${first}" in this terminal, or "routinely serve" for the browser.`);
  if (names.length === 0) console.log('"routinely init --list-templates" shows more routines to start from.');
  return EXIT.succeeded;
}

async function listTemplates({ json }: InitOptions): Promise<number> {
  const entries = (await loadCatalog()).listEntries();
  if (json) {
    printJson(entries);
    return EXIT.succeeded;
  }
  const rows = entries.flatMap((entry, index) => [
    ...(entry.group === entries[index - 1]?.group ? [] : [[], [entry.group]]),
    [`  ${entry.name}`, entry.title],
  ]);
  console.log(`${table(rows.slice(1))}\n\nAdd one with "routinely init --template NAME".`);
  return EXIT.succeeded;
}

function needsInWords({ needs: { model, secrets, programs } }: EntrySummary): string {
  const all = [...(model ? ['a model'] : []), ...secrets.map((name) => `the secret ${name}`), ...programs];
  return new Intl.ListFormat('en').format(all);
}
