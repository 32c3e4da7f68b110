import type { Finding } from '@/lib/finding';
import { TOP } from '@/lib/finding';
import type { Hook } from '@/lib/hooks/hook';
import { readHooks } from '@/lib/hooks/read';
import { readPermissions } from '@/lib/permissions/read';
import type { PermissionRules } from '@/lib/permissions/rules';
import { Report } from '@/lib/report';
import { ALL_TOOLS, actingTools } from '@/lib/routine/tool-list';
import { parseYaml } from '@/lib/yaml/parse';
import { isNull, type YamlMap } from '@/lib/yaml/tree';
import { leniently } from './foreign-keys';
import { textsOf } from './front-matter';

const KEYS = ['$schema', 'permissions', 'hooks', 'disableAllHooks', 'disabledMcpjsonServers'];
const JSON_STRING = /"(?:[^"\\\n]|\\.)*"/g;
const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;

export interface ClaudeSettings {
  permissions: PermissionRules;
  hooks: Hook[];
  disablesHooks?: boolean;
  disabledServers: string[];
  /** Its rules could not all be read, so every change asks. */
  isBroken: boolean;
  findings: Finding[];
}

/** Reads `.claude/settings.json` or `settings.local.json`. Every finding is a warning. */
export function importSettings(source: string): ClaudeSettings {
  const blanked = source.replace(STRING_OR_COMMENT, (found) => (found[0] === '"' ? found : found.replace(/./g, ' ')));
  const report = new Report(blanked);
  const parsed = leniently(report, (strict) => parseYaml(strict));
  const root = parsed.value;
  const map: YamlMap['entries'] = root?.kind === 'map' ? root.entries : new Map();
  for (const [word, { key }] of map) {
    if (!KEYS.includes(word)) report.warning('unsupported', key.range, `"${word}" is not supported, and is ignored.`);
  }
  const rules = leniently(report, (strict) => readPermissions(map.get('permissions')?.value, strict));
  const hooks = leniently(report, (strict) => readHooks(map.get('hooks')?.value, strict)).value;
  const isBroken = !parsed.isSound || !rules.isSound || (root !== undefined && root.kind !== 'map' && !isNull(root));
  if (isBroken) {
    report.warning('invalid-value', TOP, 'Until this file is mended, agents ask before they change or run anything.');
  }
  const [disablesHooks] = textsOf(map.get('disableAllHooks')?.value);
  return {
    permissions: isBroken ? cautiousRules(blanked) : rules.value,
    hooks,
    disablesHooks: disablesHooks === undefined ? undefined : disablesHooks === 'true',
    disabledServers: textsOf(map.get('disabledMcpjsonServers')?.value),
    isBroken,
    findings: report.findings,
  };
}

/** A stray comma must not lift a ban, so what stands in "deny" and "ask" still counts. */
export function cautiousRules(source: string): PermissionRules {
  const listed = (key: string): string[] => {
    const lists = source.split(new RegExp(`"${key}"\\s*:`)).slice(1);
    return lists.flatMap((rest) => {
      const end = rest.replace(JSON_STRING, (text) => ' '.repeat(text.length)).search(/[\]}:]|$/);
      return Array.from(rest.slice(0, end).matchAll(JSON_STRING), ([text]) =>
        text.slice(1, -1).replace(/\\(.)/g, '$1'),
      );
    });
  };
  return { allow: [], ask: [...listed('ask'), ...actingTools(ALL_TOOLS)], deny: listed('deny') };
}
