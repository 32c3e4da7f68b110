import type { Finding, Range } from '@/lib/finding';
import type { JsonObject } from '@/lib/json';
import { Report } from '@/lib/report';
import { BARE_RETURN, parseYaml } from '@/lib/yaml/parse';
import { checkSites } from './check';
import { nameOfFile } from './file-name';
import type { AgentDefinition } from './model';
import { readAgent } from './read/agent';
import { readValue } from './read/values';
import { checkPermissions } from './rules/permissions';
import { reportWrittenSecrets } from './rules/written-secrets';
import { Scopes } from './scope-shape';
import { sitesOfAgent } from './sites';

const FRONT_MATTER = /^(\ufeff?\s*---[ \t]*\r?\n)(.*?)(?<=\n)---[ \t]*(?:\r?\n|$)/s;

interface AgentFileResult {
  findings: Finding[];
  name: string;
  nameRange: Range;
  /** Only when there is no error. */
  agent?: AgentDefinition;
}

/** Checks an agent's own file: YAML, or Markdown whose front matter holds the keys and whose body is the prompt. */
export function checkAgentFile(text: string, { file, config }: { file: string; config?: JsonObject }): AgentFileResult {
  const report = new Report(text);
  const top = { start: 0, end: 0 };
  const unread = (): AgentFileResult => ({ findings: report.findings, name: nameOfFile(file), nameRange: top });
  const parts = /\.md$/i.test(file) ? splitFrontMatter(text) : { keys: { start: 0, end: text.length }, body: '' };
  if (!parts) {
    const advice = 'An agent in Markdown starts with front matter: its keys, between two lines of "---".';
    report.error('yaml', top, /^---\r(?!\n)/.test(text) ? BARE_RETURN : advice);
    return unread();
  }
  const root = parseYaml(report, parts.keys);
  const map = root && readValue(report, root, 'map', 'An agent');
  const draft = map && readAgent(report, map, file, nameOfFile(file));
  if (!draft) return unread();

  let agent = draft.definition;
  if (parts.body && agent.kind === 'model') {
    agent = { ...agent, systemPrompt: [agent.systemPrompt, parts.body].filter(Boolean).join('\n\n') };
  }
  const scopes = new Scopes(undefined, [], config);
  checkSites(sitesOfAgent(report, draft), {
    report,
    graph: { nodes: [], byId: new Map(), artifacts: new Map() },
    scopes,
  });
  checkPermissions(report, draft);
  reportWrittenSecrets(report);
  const { findings, errorCount } = report;
  return { findings, name: agent.name, nameRange: draft.name.range, agent: errorCount === 0 ? agent : undefined };
}

export function splitFrontMatter(text: string): { keys: Range; body: string } | undefined {
  const [whole, opening = '', keys = ''] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const body = text.slice(whole.length).replaceAll('\r\n', '\n').trim();
  return { keys: { start: opening.length, end: opening.length + keys.length }, body };
}
