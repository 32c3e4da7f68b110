import { isDeepStrictEqual } from 'node:util';
import type { Standing } from '@/lib/publishing/publishing';
import { checkSettings } from '@/lib/routine/check-settings';
import { toYaml } from '@/lib/yaml/write';
import { SETTINGS_FILE } from './layout';
import { checkSources, type Project, type RoutineFile } from './project';
import { merged } from './source-reader';
import { arrange, asSources, MEMORY_FILE, type Texts } from './texts';

/** All that a routine reaches, as a publication keeps it. */
export interface Definitions {
  /** The routine's own. */
  file: string;
  /** `routinely.yaml` has only what the routine reads of it, and `CLAUDE.md` is the memory with its imports. */
  texts: Texts;
  /** Of the routines in `texts`, by file. */
  versions: Record<string, Pick<Standing, 'version' | 'commit'>>;
  /** The protected routines that it calls, as each was published. */
  calls: Definitions[];
  /** The routine's test file. No run reads it: it is what the next request's tests are compared with. */
  tests?: { file: string; text: string };
}

/**
 * Checks a routine from its stored texts alone, and gives it with a project of its own as `home`. Of `present` it takes
 * only what is an admin's to decide and may hold keys: providers, secrets, environments, hooks and MCP servers.
 */
export function checkDefinitions(definitions: Definitions, present: Project): RoutineFile {
  const { [MEMORY_FILE]: memory = '', [SETTINGS_FILE]: settingsText = '', ...texts } = definitions.texts;
  const { config, networkAllow, ignoreList } = checkSettings(settingsText).settings;
  const { settings, claude } = present.sources;
  const home = checkSources(
    present.dir,
    arrange(merged(asSources(texts), settings, claude), { ...present.sources.memory, text: memory, files: [] }),
    { config, networkAllow, ignoreList },
    definitions.calls.map((called) => checkDefinitions(called, present)),
  );
  for (const file of home.routines.values()) {
    if (file.home) continue;
    const { version = null, commit = null } = definitions.versions[file.file] ?? {};
    Object.assign(file, { home, standing: { version, commit, isPublished: true, isDraft: false } });
  }
  const own = [...home.routines.values()].find(({ file }) => file === definitions.file) as RoutineFile;
  return Object.assign(own, { definitions });
}

/** The texts that `root` reaches in `project`. A routine with `definitions` is taken as it was published. */
export function gatherDefinitions(project: Project, root: RoutineFile): Definitions {
  const [family, calls] = [new Set([root]), new Set<Definitions>()];
  for (const member of family) {
    for (const called of (member.calledRoutines ?? []).flatMap((name) => project.routines.get(name) ?? [])) {
      if (called.definitions) calls.add(called.definitions);
      else family.add(called);
    }
  }
  const agents = [...family].flatMap((file) => [
    ...(file.calledAgents ?? []),
    ...Object.values(file.routine?.agents ?? {}),
  ]);
  const models = agents.filter((agent) => agent.kind === 'model');
  const { levels, rules, articles, memory } = project.sources;

  function including(isNeeded: (file: string) => boolean): Definitions {
    const shared = levels.flatMap(({ agentFolders, commands }) => [...agentFolders, commands]);
    const texts: Texts = Object.fromEntries([
      ...[...family].map(({ file, source }) => [file, source]),
      ...[...[...merged(...shared)].filter(([file]) => isNeeded(file)), ...rules, ...articles].flatMap(
        ([file, { source, fault }]) => (fault ? [] : [[file, source]]),
      ),
    ]);
    const settings = settingsReadBy(Object.values(texts), project);
    if (settings) texts[SETTINGS_FILE] = settings;
    if (memory.text && models.some((agent) => agent.memory)) texts[MEMORY_FILE] = memory.text;
    const versions = [...family].map(({ file, standing }) => [
      file,
      { version: standing?.version ?? null, commit: standing?.commit ?? null },
    ]);
    return { file: root.file, texts, versions: Object.fromEntries(versions), calls: [...calls] };
  }

  const isSkill = (file: string) => file.includes('.claude/skills/');
  const usesSkills = models.some(({ tools }) => tools.includes('Skill'));
  const isCalled = (file: string) => agents.some(({ source }) => source === file) || (usesSkills && isSkill(file));
  // An agent can take in a skill, and a command another agent, and neither says so. So the result is tried.
  for (const isNeeded of [isCalled, (file: string) => isCalled(file) || isSkill(file)]) {
    const definitions = including(isNeeded);
    if (!root.routine) return definitions;
    const { routines } = checkDefinitions(definitions, project).home as Project;
    if ([...family].every(({ name, routine }) => isDeepStrictEqual(routines.get(name)?.routine, routine)))
      return definitions;
  }
  return including(() => true);
}

const CONFIG_READ = /(?<![\w./-])config\b(?!\s*:)(?:\.([\p{L}\p{N}_-]+))?/gu;

/** Errs towards too much: `config` with no key after it counts as reading every key. */
function settingsReadBy(texts: string[], { settings }: Project): string | undefined {
  const keys = new Set(texts.flatMap((text) => Array.from(text.matchAll(CONFIG_READ), ([, key]) => key)));
  const config = Object.entries(settings.config).filter(([key]) => keys.has(undefined) || keys.has(key));
  const read = {
    ...(config.length > 0 && { config: Object.fromEntries(config) }),
    ...(settings.networkAllow.length > 0 && { network: { allow: settings.networkAllow } }),
    ...(settings.ignoreList.length > 0 && { ignore_list: settings.ignoreList }),
  };
  return Object.keys(read).length > 0 ? toYaml(read) : undefined;
}
