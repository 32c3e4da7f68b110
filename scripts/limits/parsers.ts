import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { previewOf } from '@/components/artifacts/preview';
import { piecesOf } from '@/components/runs/log/ansi';
import { checkChecklist } from '@/lib/checklist/check';
import { importAgent } from '@/lib/claude/agent';
import { importCommand } from '@/lib/claude/command';
import { readMemoryText } from '@/lib/claude/memory';
import { readPrompt } from '@/lib/claude/prompt';
import { cautiousRules, importSettings } from '@/lib/claude/settings';
import { readSeconds } from '@/lib/duration';
import { summarize } from '@/lib/heal/article';
import { checkRuleFile } from '@/lib/heal/rules/check';
import { parseJsonPath } from '@/lib/heal/rules/json-path';
import { literalsOf } from '@/lib/heal/rules/literals';
import { gistOf, signatureOf } from '@/lib/heal/signature';
import { readAnswer } from '@/lib/hooks/answer';
import { forbids, grants } from '@/lib/permissions/command-rules';
import { covers, parsePattern, problemWithPattern } from '@/lib/permissions/patterns';
import { pathsOnlyRead } from '@/lib/permissions/read-only';
import { matchesCommand, matchesDomain, parseRule } from '@/lib/permissions/rules';
import { readScript } from '@/lib/permissions/script';
import { checkMcpFile } from '@/lib/providers/read-mcp';
import { complete } from '@/lib/routine/assist/complete';
import { highlightLine } from '@/lib/routine/assist/highlight';
import { hover } from '@/lib/routine/assist/hover';
import { START } from '@/lib/routine/assist/tokens';
import { checkRoutine } from '@/lib/routine/check';
import { checkAgentFile } from '@/lib/routine/check-agent-file';
import { checkSettings } from '@/lib/routine/check-settings';
import { planEdit } from '@/lib/routine/edit/plan';
import { parseInputText } from '@/lib/routine/input-text';
import { GENERAL_AGENT } from '@/lib/routine/library/agents';
import { readToolList } from '@/lib/routine/tool-list';
import { mismatchesOf } from '@/lib/routine-tests/match';
import { readTests } from '@/lib/routine-tests/read';
import { faultOfCron, nextTicks } from '@/lib/schedule/cron';
import { cronInWords } from '@/lib/schedule/words';
import { renderCommand } from '@/lib/template/command';
import { evaluateCondition } from '@/lib/template/condition';
import { TemplateError } from '@/lib/template/error';
import { renderValue } from '@/lib/template/render';
import { renderUrl } from '@/lib/template/url';
import { readYaml } from '@/lib/yaml/read-any';
import { htmlToText } from '@/server/agents/model/tools/html-text';
import { clientAddress, readProxies } from '@/server/api/client-address';
import { LineSplitter } from '@/server/engine/line-splitter';
import { UserError } from '@/server/platform/errors';
import { retryAfterSeconds } from '@/server/platform/http/retry-after';

export interface Parser {
  /** Valid texts, to be damaged. */
  samples: string[];
  read(text: string): unknown;
}

const EXAMPLES = join(import.meta.dirname, '..', '..', 'examples', 'routines');
const example = (name: string): string => readFileSync(join(EXAMPLES, name), 'utf8');
const ROUTINES = readdirSync(EXAMPLES)
  .filter((name) => !name.includes('.test.'))
  .map(example);

const CONTEXT = { file: 'routines/r.yaml', agents: new Map([[GENERAL_AGENT.name, GENERAL_AGENT]]), config: {} };
const check = (text: string): ReturnType<typeof checkRoutine> => checkRoutine(text, CONTEXT);
const SCOPE = { names: { inputs: { a: `it's "x" $y`, n: 3, list: [1, 'b', { c: null }], host: 'h.test' } } };
const SUBJECT = {
  routine: check(example('inventory.yaml')).routine,
  findAgent: () => undefined,
  findRoutine: () => undefined,
};
const oneStep = (key: string, text: string): string =>
  `name: r\ninputs: { a: { type: string }, n: { type: integer } }\nworkflow:\n  - step: s\n    agent: shell\n    ${key}: ${text}\n`;

const TEMPLATES = [
  '{{ inputs.list[2].c | default: "none" | upcase }} and {{ inputs["a"] | json }}',
  '{% for each in inputs.list %}{% if each == 1 and inputs.n > 2 %}{{ each }}{% else %}-{% endif %}{% endfor %}',
  '{% assign b = inputs.a | split: " " | first %}{{ b | replace: "i", "o" }}{% raw %}{{ c }}{% endraw %}',
];
const COMMANDS = [
  `git log --format='%h {{ inputs.a }}' "$(pwd)/{{ inputs.a }}" | head -n {{ inputs.n }} > out 2>&1 # done`,
  'cat <<EOF\n{{ inputs.a }} $((1 + {{ inputs.n }})) `date`\nEOF\nA=1 env sudo bash -c "ls" && [[ -f $A ]]',
  'for f in *.txt; do case $f in a|b) rm -rf "$f";; esac; done; (cd x; diff <(ls) y) &',
];
const AGENT =
  '---\nname: tidy\ndescription: Tidies files\ntools: Read, Bash(git status:*)\nargument-hint: file depth\n---\nTidy $1 and $ARGUMENTS. See @notes.md and !`git status`.\n';

export const PARSERS: Record<string, Parser> = {
  routine: { samples: ROUTINES, read: check },
  'command in a routine': {
    samples: COMMANDS,
    read: (text) => check(oneStep('inputs', JSON.stringify({ command: text }))),
  },
  'agent file': {
    samples: [
      'name: tidy\ndescription: Tidies.\nsystem_prompt: Tidy up.\ntools: [Read]\ninput_schema: { properties: { a: { type: string } } }\n',
      AGENT,
    ],
    read: (text) => checkAgentFile(text, { file: text.startsWith('---') ? 'agents/a.md' : 'agents/a.yaml' }),
  },
  'routinely.yaml': {
    samples: [
      'config: { base: &b "http://h.test", again: *b }\nnetwork: { allow: [h.test, 10.0.0.0/8] }\nsecrets_from_env: [TOKEN]\n',
    ],
    read: checkSettings,
  },
  'any YAML': { samples: ['a: &x [1, {b: 2}]\nc: *x\n---\n? d\n: |\n  e\n'], read: readYaml },
  'YAML edit': {
    samples: ROUTINES,
    read: (text) => [
      planEdit(text, { type: 'add-step', step: { id: 'added', agent: 'set' } }),
      planEdit(text, { type: 'set', owner: 'routine', path: ['description'], value: 'a: b\nc' }),
    ],
  },
  'pasted steps': {
    samples: ['- step: a\n  agent: set\n  inputs: { n: "{{ workflow.b.output }}" }\n- { step: b, agent: set }\n'],
    read: (yaml) => planEdit(oneStep('inputs', '{ command: ls }'), { type: 'paste-steps', yaml }),
  },
  'editor help': {
    samples: ROUTINES,
    read(text) {
      const { analysis } = check(text);
      const source = { text, context: CONTEXT, analysis };
      return [1, 2, 3].map((quarter) => [complete, hover].map((help) => help(source, (text.length * quarter) >> 2)));
    },
  },
  highlighting: {
    samples: ['  - key: { a: "{{ b | c }}", d: [1, true] } # e'],
    read: (text) => highlightLine(text, START),
  },
  template: { samples: TEMPLATES, read: (text) => renderValue(text, SCOPE) },
  condition: {
    samples: ['(inputs.n >= 2 or inputs.a contains "x") and inputs.list.size != 0', '{{ (inputs.list | size) > 1 }}'],
    read: (text) => evaluateCondition(text, SCOPE),
  },
  'shell template': { samples: COMMANDS, read: (text) => renderCommand(text, SCOPE) },
  'URL template': {
    samples: ['https://{{ inputs.host }}:8/a/{{ inputs.a }}?n={{ inputs.n | raw }}#b'],
    read: (text) => renderUrl(text, SCOPE, () => false),
  },
  cron: {
    samples: ['*/15 9-17 1,15 jan-mar mon-fri', '@daily', '0 0 L * 5#2'],
    read: (cron) => faultOfCron(cron) ?? [cronInWords(cron), nextTicks({ cron, timezone: 'Europe/Paris' }, 1.8e12, 2)],
  },
  duration: { samples: ['1.5 h', '90'], read: readSeconds },
  'input text': {
    samples: ['[1, {"a": 12345678901234567890}]', '-1.5e3', 'yes'],
    read: (text) => ['array', 'number', 'boolean', undefined].map((type) => parseInputText(type ? { type } : {}, text)),
  },
  checklist: {
    samples: [
      '# Release\n\n## Steps\n\n1. Run `npm test`\n2. Build it:\n   ```sh\n   npm run build\n   ```\n\n## Success criteria\n\n- [ ] `dist/app.js` exists\n- [ ] `npm test` passes and prints "ok"\n',
    ],
    read: (text) => checkChecklist(text, 'routines/release.md'),
  },
  'Claude Code agent': { samples: [AGENT], read: (text) => importAgent(text, { file: '.claude/agents/tidy.md' }) },
  'Claude Code command': { samples: [AGENT], read: (text) => importCommand(text, '.claude/commands/tidy.md') },
  'Claude Code memory': {
    samples: ['# Notes\nSee @docs/a.md and `@not`.\n<!-- hidden -->\n```\n@code\n```\n'],
    read: readMemoryText,
  },
  'Claude Code settings': {
    samples: [
      '{"permissions": {"allow": ["Bash(ls:*)"], "deny": ["Read(./.env)"]}, "hooks": {"PreToolUse": [{"matcher": "Bash|Edit", "hooks": [{"type": "command", "command": "true"}]}]}}',
    ],
    read: (text) => [importSettings(text), cautiousRules(text)],
  },
  '.mcp.json': {
    samples: [
      '{"mcpServers": {"a": {"command": "node", "args": ["${DIR:-.}/a.js"]}, "b": {"type": "http", "url": "http://h.test"}}}',
    ],
    read: checkMcpFile,
  },
  prompt: { samples: ['/tidy src deep'], read: readPrompt },
  'tool list': { samples: ['Read, Bash(git add:*, git diff) mcp__a__b'], read: (text) => readToolList([text]) },
  'permission rule': {
    samples: ['Bash(git * --force:*)', 'Read(~/a/**/*.{env,key})', 'WebFetch(domain:*.h.test)'],
    read: (text) => [parseRule(text), matchesCommand(text, text), matchesDomain(text, 'https://a.h.test/')],
  },
  'path pattern': {
    samples: ['//a/**/b*/[cd]?.txt', './.env'],
    read: (text) => problemWithPattern(text) ?? covers(parsePattern(text).names, ['a', 'b', 'c.txt']),
  },
  'shell script': {
    samples: COMMANDS,
    read: (text) =>
      readScript(text).parts.map((part) => [grants('git log:*', part), forbids('rm -rf *', part), pathsOnlyRead(part)]),
  },
  'test file': {
    samples: [example('inventory.test.yaml')],
    read: (text) => readTests(text, SUBJECT),
  },
  'test matcher': {
    samples: ['{ a: { $contains: x }, n: { $not: { $equals: 1 } }, list: [1, b, { c: null }] }'],
    read(text) {
      const file = readTests(`tests:\n  - name: t\n    expect:\n      outputs: ${text}\n`, SUBJECT);
      const nodes = file.tests.flatMap(({ expected }) => [...expected.values()]);
      return nodes.map((node) => mismatchesOf(node, SCOPE.names.inputs, ''));
    },
  },
  'classifier file': {
    samples: [
      '  - error_type: api.gone\n    match: { regex: "no (\\\\w+) here", exit_code: 2 }\n    confidence: 0.9\n',
    ],
    read: (text) => checkRuleFile(text),
  },
  'classifier pattern': {
    samples: ['(?i)no (such|more) \\w+ [a-z]{2,3}(?:x|y)?$'],
    read(regex) {
      const file = `[{ error_type: api.gone, match: { regex: ${JSON.stringify(regex)} } }]`;
      return checkRuleFile(file).rules.length > 0 && literalsOf(regex);
    },
  },
  'JSON path': { samples: ['$.errors[*].code', '$["a b"][0]'], read: parseJsonPath },
  article: { samples: ['# Title\n\nThe gist.\n\n## Causes\n\n- one\n\n## Fixes\n\n1. two\n'], read: summarize },
  'error text': {
    samples: ['Error: ENOENT at /tmp/a/b.js:12:3 pid 44 0xdeadbeef01 "x" 2027-01-02T03:04:05Z\n  at f (a.js:1)'],
    read: (message) => [gistOf(message), signatureOf({ message })],
  },
  "hook's answer": {
    samples: ['{"hookSpecificOutput": {"permissionDecision": "deny", "updatedInput": {"a": 1}}, "continue": false}'],
    read: (stdout) => readAnswer('PreToolUse', { exitCode: 0, stdout, stderr: '' }),
  },
  'log lines': {
    samples: ['one\r\ntwo 🚀\n\nthree'],
    read(text) {
      const splitter = new LineSplitter(undefined);
      return [splitter.push(text), splitter.push(text), splitter.end()];
    },
  },
  'ANSI colours': {
    samples: ['\x1b[1;38;5;9mred\x1b[0m \x1b]8;;http://h.test\x07a\x1b[2K'],
    read: (text) => piecesOf(text, 'e'),
  },
  'artifact preview': {
    samples: ['a,b\n"1,""2""",3\n', '{"a": [1, 2]}'],
    read: (text) => ['text/csv', 'application/json', 'text/markdown'].map((type) => previewOf(text, type, false)),
  },
  HTML: {
    samples: [
      '<h1>A</h1><ul><li><a href="/b?c">d &amp; e</a></ul><pre> f\n</pre><table><tr><td>g</table><script>h</script>',
    ],
    read: (text) => htmlToText(text, 'https://h.test/'),
  },
  'Retry-After': {
    samples: ['120', 'Mon, 04 Jan 2027 10:00:00 GMT'],
    read: (text) => retryAfterSeconds((name) => (name === 'retry-after' ? text : undefined), 1.8e12),
  },
  'proxy addresses': {
    samples: ['10.0.0.1, ::ffff:10.0.0.2, 192.168.0.0/16'],
    read: (text) => [clientAddress('10.0.0.1', text, readProxies('10.0.0.0/8')), readProxies(text)],
  },
};

/** Throws whatever is not a refusal worded for the user. */
export function readOrRefuse({ read }: Parser, text: string): void {
  try {
    read(text);
  } catch (error) {
    const isRefusal = error instanceof UserError || error instanceof TemplateError;
    if (!isRefusal || /call stack|Cannot read prop|is not (a function|iterable)/.test(error.message)) throw error;
  }
}
