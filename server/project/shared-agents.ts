import { importCommand } from '@/lib/claude/command';
import type { Finding } from '@/lib/finding';
import type { JsonObject } from '@/lib/json';
import { Report } from '@/lib/report';
import { BUILT_IN_AGENTS, isReservedName } from '@/lib/routine/built-ins';
import { LIBRARY_AGENTS } from '@/lib/routine/library/agents';
import type { AgentDefinition, ModelAgent, Skill } from '@/lib/routine/model';
import { checkAnyAgentFile } from './agent-file';
import { isClaudeFile, USER_CLAUDE_LABEL } from './layout';
import { libraryRoutines } from './library-routines';
import type { CheckedFile } from './project';
import { asWarning, findingAtTop } from './source-file';
import type { Sources } from './source-reader';

export interface SharedAgents {
  /** The project's, then the user's own, the bundled ones and the built-ins. A command whose name is taken is `/NAME`. */
  agents: Map<string, AgentDefinition>;
  /** Commands and skills, by what follows the `/`. */
  commands: Map<string, ModelAgent>;
  /** Those that a namesake in their own folder hides. */
  hiddenAgents: AgentDefinition[];
  brokenAgents: Map<string, string>;
  skills: Skill[];
  /** The warnings of each file. */
  agentWarnings: Map<string, Finding[]>;
  files: CheckedFile[];
}

/** The project's, or the user's. Earlier folders win. */
export interface AgentLevel {
  agentFolders: Sources[];
  /** Skills, then commands. */
  commands: Sources;
}

export function checkSharedAgents(levels: AgentLevel[], config: JsonObject): SharedAgents {
  const files: CheckedFile[] = [];
  const imported = levels.map(({ commands }) =>
    [...commands].flatMap(([file, { source, fault }]) => {
      if (fault) files.push({ file, source, findings: [asWarning(fault)] });
      return fault ? [] : [{ file, source, ...importCommand(source, file) }];
    }),
  );
  const skills = new Map<string, Skill>();
  for (const { skill } of imported.flat()) if (skill && !skills.has(skill.name)) skills.set(skill.name, skill);

  const found = levels.map(({ agentFolders }) => agentFolders.map((folder) => checkFolder(folder, config, skills)));

  const [agents, commands] = [new Map<string, AgentDefinition>(), new Map<string, ModelAgent>()];
  const brokenAgents = new Map<string, string>();
  // A broken agent still hides one of its name further out: the other is not what the author meant.
  const isFree = (name: string): boolean => !agents.has(name) && !brokenAgents.has(name) && !isReservedName(name);
  for (const [level, folders] of found.entries()) {
    for (const folder of folders) {
      files.push(...folder.files);
      for (const [name, agent] of folder.agents) if (isFree(name)) agents.set(name, agent);
      for (const [name, file] of folder.broken)
        if (!agents.has(name) && !brokenAgents.has(name)) brokenAgents.set(name, file);
    }
    // The user's own commands need no trust, so they must not take on the hooks of a project's agent.
    const findAgent = (name: string) =>
      found
        .slice(level)
        .flat()
        .find((folder) => folder.agents.has(name))
        ?.agents.get(name) ?? LIBRARY_AGENTS.find((agent) => agent.name === name);
    for (const { file, source, name, asAgent } of imported[level] ?? []) {
      const { agent, findings } = asAgent(findAgent);
      const earlier = commands.get(name);
      files.push({ file, source, findings: earlier ? [hiddenBy(earlier), ...findings] : findings });
      if (earlier) continue;
      const callable = isFree(name) && name !== '__proto__' ? agent : { ...agent, name: `/${name}` };
      commands.set(name, callable);
      agents.set(callable.name, callable);
    }
  }
  for (const agent of LIBRARY_AGENTS) if (isFree(agent.name)) agents.set(agent.name, agent);
  for (const [name, { asAgent }] of libraryRoutines()) if (asAgent && isFree(name)) agents.set(name, asAgent);
  for (const agent of Object.values(BUILT_IN_AGENTS)) agents.set(agent.name, agent);
  return {
    agents,
    commands,
    brokenAgents,
    hiddenAgents: found.flat().flatMap(({ hidden }) => hidden),
    skills: [...skills.values()],
    agentWarnings: new Map(files.map(({ file, findings }) => [file, findings])),
    // What the user keeps for Claude Code is not this project's to mend.
    files: files.filter(({ file }) => !file.startsWith(USER_CLAUDE_LABEL)),
  };
}

function checkFolder(folder: Sources, config: JsonObject, skills: ReadonlyMap<string, Skill>) {
  const [agents, broken] = [new Map<string, AgentDefinition>(), new Map<string, string>()];
  const [files, hidden] = [[] as CheckedFile[], [] as AgentDefinition[]];
  for (const [file, read] of folder) {
    const { name, nameRange, agent, findings } = checkAnyAgentFile(file, read, { config, skills });
    const first = agents.get(name);
    const twin = first?.source ?? broken.get(name);
    const report = new Report(read.source);
    const isHidden = first && agent && isClaudeFile(file);
    if (twin && !isClaudeFile(file))
      report.error('duplicate-agent', nameRange, `${twin} declares the agent "${name}" too. Rename one.`);
    files.push({
      file,
      source: read.source,
      findings: [...(isHidden ? [hiddenBy(first)] : report.findings), ...findings],
    });
    if (isHidden) hidden.push(agent);
    else if (agent && !twin) agents.set(name, agent);
    else {
      agents.delete(name);
      broken.set(name, file);
    }
  }
  return { agents, broken, hidden, files };
}

function hiddenBy({ name, source }: AgentDefinition): Finding {
  return asWarning(findingAtTop('duplicate-agent', `${source} is "${name}" too, and is the one used. Rename one.`));
}
