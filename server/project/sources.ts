import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CLAUDE_PARTS, readClaudePart } from './claude-folder';
import {
  AGENTS_FOLDER,
  CLASSIFIERS_FOLDER,
  CLAUDE_FOLDER,
  CLAUDE_SETTINGS_FILES,
  isAgentName,
  isArticleName,
  isRoutineName,
  KNOWLEDGE_FOLDER,
  listFolder,
  MCP_FILE,
  ROUTINES_FOLDER,
  SETTINGS_FILE,
  USER_CLAUDE_LABEL,
  USER_FOLDER_LABEL,
  userClaudeFolder,
  userFolder,
} from './layout';
import { type Memory, readMemory } from './memory';
import type { AgentLevel } from './shared-agents';
import { merged, type SourceReader, type Sources } from './source-reader';

/** The text of every file that a project is made of. */
export interface ProjectSources {
  settings: Sources;
  levels: AgentLevel[];
  /** `settings` and `levels` together. */
  definitions: Sources;
  routines: Sources;
  rules: Sources;
  articles: Sources;
  /** Claude Code's settings and `.mcp.json`. */
  claude: Sources;
  memory: Memory;
}

type ClaudeReader = (part: keyof typeof CLAUDE_PARTS) => Promise<Sources>;

export async function readProjectSources(
  reader: SourceReader,
  dir: string,
  withRoutines: boolean,
): Promise<ProjectSources> {
  const read = (folder: string, label: string, accepts: (name: string) => boolean): Promise<Sources> =>
    reader.all(folder, `${label}/`, listFolder(folder).filter(accepts));
  const own = (part: string, accepts: (name: string) => boolean) => read(join(dir, part), part, accepts);
  const users = (part: string, accepts: (name: string) => boolean) =>
    read(userFolder(part), `${USER_FOLDER_LABEL}/${part}`, accepts);
  // Every start of a run comes this way, so a folder that is not there costs one look.
  const claudeAt = (folder: string, label: string): ClaudeReader =>
    existsSync(folder) ? (part) => readClaudePart(reader, folder, label, part) : async () => new Map();
  const ownClaude = claudeAt(join(dir, CLAUDE_FOLDER), CLAUDE_FOLDER);
  const usersClaude = claudeAt(userClaudeFolder(), USER_CLAUDE_LABEL);
  const level = async (agents: Sources, claude: ClaudeReader): Promise<AgentLevel> => ({
    agentFolders: [agents, await claude(AGENTS_FOLDER)],
    commands: merged(await claude('skills'), await claude('commands')),
  });

  const settings = await reader.all(dir, '', [SETTINGS_FILE, 'routinely.yml']);
  const levels = [
    await level(await own(AGENTS_FOLDER, isAgentName), ownClaude),
    await level(await users(AGENTS_FOLDER, isAgentName), usersClaude),
  ];
  const isRoutine = (name: string): boolean => isRoutineName(name) || isArticleName(name);
  return {
    settings,
    levels,
    definitions: merged(settings, ...levels.flatMap(({ agentFolders, commands }) => [...agentFolders, commands])),
    routines: withRoutines
      ? merged(await own(ROUTINES_FOLDER, isRoutine), await ownClaude(ROUTINES_FOLDER))
      : new Map(),
    rules: merged(
      await own(CLASSIFIERS_FOLDER, isRoutineName),
      await ownClaude(CLASSIFIERS_FOLDER),
      await users(CLASSIFIERS_FOLDER, isRoutineName),
      await usersClaude(CLASSIFIERS_FOLDER),
    ),
    articles: await own(KNOWLEDGE_FOLDER, isArticleName),
    claude: await reader.all(dir, '', [...CLAUDE_SETTINGS_FILES, MCP_FILE]),
    memory: await readMemory(reader, dir),
  };
}
