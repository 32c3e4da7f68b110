import type { Range } from '@/lib/finding';
import type { Strictness } from '@/lib/permissions/read';
import { parseRule } from '@/lib/permissions/rules';
import type { Report } from '@/lib/report';
import { headOf } from '@/lib/routine/read/fields';
import { readValue, type Values } from '@/lib/routine/read/values';
import { didYouMean } from '@/lib/routine/suggest';
import { isNull, type YamlMap, type YamlNode } from '@/lib/yaml/tree';
import { compileMatcher, DEFAULT_HOOK_SECONDS, HOOK_EVENTS, type Hook, type HookEvent, TOOL_EVENTS } from './hook';

/** `statusMessage` is for a terminal's spinner, so nothing is lost without it. */
const HOOK_KEYS = ['type', 'command', 'args', 'timeout', 'if', 'async', 'statusMessage', 'description'];

/** Reads `hooks`, of a routine, an agent or `.claude/settings.json`. It names each hook that it leaves out. */
export function readHooks(node: YamlNode | undefined, report: Report, { strict }: Strictness = {}): Hook[] {
  const map = node && !isNull(node) ? readValue(report, node, 'map', '"hooks"') : undefined;
  const reader = new HookReader(report, strict ? 'error' : 'warning');
  return [...(map?.entries.values() ?? [])].flatMap(({ key, value }) => reader.readEvent(key.text, key.range, value));
}

class HookReader {
  constructor(
    private readonly report: Report,
    private readonly severity: 'error' | 'warning',
  ) {}

  readEvent(name: string, range: Range, node: YamlNode): Hook[] {
    const event = HOOK_EVENTS.find((known) => known === name);
    if (event) return this.mapsIn(node, `"${name}"`).flatMap((group) => this.readGroup(event, group));
    const advice = didYouMean(name, HOOK_EVENTS) || ` The events are ${HOOK_EVENTS.join(', ')}.`;
    return this.leaveOut(
      'unsupported',
      range,
      `The event "${name}" is not supported, so its hooks do not run.${advice}`,
    );
  }

  /** A matcher with its `hooks`, or with the keys of a single hook beside it. */
  private readGroup(event: HookEvent, group: YamlMap): Hook[] {
    const matcher = this.field(group, 'matcher', 'text');
    try {
      compileMatcher(matcher?.text);
    } catch {
      const message =
        'This matcher is not a regular expression, or has a lookaround or a backreference, so its hooks do not run.';
      return this.leaveOut('invalid-value', matcher?.range ?? group.range, message);
    }
    const list = group.entries.get('hooks')?.value;
    const maps = list ? this.mapsIn(list, '"hooks"') : [group];
    this.nameOtherKeys(group, ['matcher', ...(list ? ['hooks', 'description'] : HOOK_KEYS)]);
    const hooks = maps.flatMap((map) => this.readHook(event, map, map !== group));
    return matcher?.text ? hooks.map((hook) => ({ ...hook, matcher: matcher.text })) : hooks;
  }

  private readHook(event: HookEvent, map: YamlMap, isListed: boolean): Hook[] {
    const type = this.field(map, 'type', 'text');
    if (type && type.text !== 'command') {
      const message = `A hook of the type "${type.text}" is not supported, so it does not run. Only "command" is.`;
      return this.leaveOut('unsupported', type.range, message);
    }
    if (isListed) this.nameOtherKeys(map, HOOK_KEYS);
    const command = this.field(map, 'command', 'text');
    if (!command?.text.trim()) return this.leaveOut('missing-key', headOf(map), 'A hook needs "command".');
    if (this.severity === 'error' && /\{\{\s*(inputs|secrets|config|steps|workflow|run)\./.test(command.text)) {
      const message = "A hook's command is run as it is, not rendered. It gets the event on its standard input.";
      this.report.warning('template', command.range, message);
    }
    const condition = this.field(map, 'if', 'text');
    if (condition) {
      const rule = parseRule(condition.text);
      if ('problem' in rule)
        return this.leaveOut('invalid-value', condition.range, `"if" needs a rule. ${rule.problem}`);
      if (!TOOL_EVENTS.some((name) => name === event)) {
        return this.leaveOut(
          'invalid-value',
          condition.range,
          `"if" tests a tool call, so this ${event} hook never runs.`,
        );
      }
    }
    const args = this.field(map, 'args', 'texts');
    return [
      {
        event,
        command: command.text,
        timeoutSeconds: this.field(map, 'timeout', 'duration') ?? DEFAULT_HOOK_SECONDS,
        ...(args && { args: args.map(({ text }) => text) }),
        ...(condition && { if: condition.text }),
        ...(this.field(map, 'async', 'boolean') && { async: true }),
      },
    ];
  }

  private field<Type extends keyof Values>(map: YamlMap, key: string, type: Type): Values[Type] | undefined {
    const node = map.entries.get(key)?.value;
    return node && !isNull(node) ? readValue(this.report, node, type, `"${key}"`) : undefined;
  }

  private mapsIn(node: YamlNode, subject: string): YamlMap[] {
    const items = isNull(node) ? [] : (readValue(this.report, node, 'list', subject)?.items ?? []);
    return items.flatMap((item) => readValue(this.report, item, 'map', 'A hook') ?? []);
  }

  private nameOtherKeys(map: YamlMap, known: string[]): void {
    for (const [word, { key }] of map.entries) {
      if (known.includes(word) || word.startsWith('x-')) continue;
      const message = `"${word}" is not supported in a hook.${didYouMean(word, known)}`;
      this.report[this.severity]('unsupported', key.range, message);
    }
  }

  private leaveOut(code: 'unsupported' | 'invalid-value' | 'missing-key', range: Range, message: string): [] {
    this.report[this.severity](code, range, message);
    return [];
  }
}
