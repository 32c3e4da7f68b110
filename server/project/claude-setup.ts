import { cautiousRules, importSettings } from '@/lib/claude/settings';
import type { Hook } from '@/lib/hooks/hook';
import { checkMcpFile } from '@/lib/providers/read-mcp';
import type { ModelSetup, Skill } from '@/lib/routine/model';
import { CLAUDE_SETTINGS_FILES, MCP_FILE } from './layout';
import type { Memory } from './memory';
import type { CheckedFile } from './project';
import { asWarning, type SourceFile } from './source-file';
import type { Sources } from './source-reader';

/** What Claude Code's files offer to every model agent, trusted or not. */
export interface ClaudeSetup
  extends Pick<ModelSetup, 'memory' | 'memoryPaths' | 'permissions' | 'hooks' | 'mcpServers' | 'skills' | 'notices'> {
  /** The same hooks, by the file that holds them. */
  hooksByFile: [file: string, hooks: Hook[]][];
  files: CheckedFile[];
}

export function checkClaudeSetup(sources: Sources, memory: Memory, skills: Skill[]): ClaudeSetup {
  const settings = CLAUDE_SETTINGS_FILES.flatMap((file) => {
    const read = sources.get(file);
    return read ? [{ file, source: read.source, ...settingsIn(read) }] : [];
  });
  const rules = (list: keyof ModelSetup['permissions']): string[] => [
    ...new Set(settings.flatMap(({ permissions }) => permissions[list])),
  ];
  const disablesHooks = settings.findLast((each) => each.disablesHooks !== undefined)?.disablesHooks;
  const hooksByFile = disablesHooks ? [] : settings.map(({ file, hooks }): [string, Hook[]] => [file, hooks]);

  const mcp = sources.get(MCP_FILE);
  const { servers, findings } = checkMcpFile(mcp?.source ?? '');
  const disabled = settings.flatMap(({ disabledServers }) => disabledServers);
  const mcpFiles = mcp
    ? [{ file: MCP_FILE, source: mcp.source, findings: (mcp.fault ? [mcp.fault] : findings).map(asWarning) }]
    : [];
  return {
    memory: memory.text,
    memoryPaths: memory.paths,
    permissions: { allow: rules('allow'), ask: rules('ask'), deny: rules('deny') },
    // Claude Code runs a hook once, though both files have it.
    hooks: [...new Map(hooksByFile.flatMap(([, hooks]) => hooks).map((hook) => [JSON.stringify(hook), hook])).values()],
    hooksByFile,
    mcpServers: Object.fromEntries(Object.entries(servers).filter(([name]) => !disabled.includes(name))),
    skills,
    notices: settings
      .filter(({ isBroken }) => isBroken)
      .map(({ file }) => `${file} has faults, so each change asks first. "routinely lint" shows them.`),
    files: [
      ...settings.map(({ file, source, findings }) => ({ file, source, findings })),
      ...mcpFiles,
      ...memory.files,
    ],
  };
}

function settingsIn({ source, fault }: SourceFile): ReturnType<typeof importSettings> {
  const read = importSettings(source);
  return fault ? { ...read, permissions: cautiousRules(''), isBroken: true, findings: [asWarning(fault)] } : read;
}
