import { isAbsolute } from 'node:path';
import { forbids, grants } from '@/lib/permissions/command-rules';
import { pathsOnlyRead } from '@/lib/permissions/read-only';
import { matchesCommand, NETWORK, namesTool, type PermissionRule, parseRules } from '@/lib/permissions/rules';
import { readScript, type Script, type ScriptPart } from '@/lib/permissions/script';
import { clip } from '@/lib/words';
import { isWithin, realPathOf } from '@/server/platform/real-path';
import { askBy, askForSecrets, coversUse, denyAsBeyond, denyBy, type Judgement, limitsOn, type Policy } from './judge';

const STREAMS = /^\/dev\/(null|zero|urandom|stdin|stdout|stderr|fd\/[012])$/;
const QUOTED_LENGTH = 200;

const quote = (text: string): string => `"${clip(text, QUOTED_LENGTH)}"`;
const changesFolder = ({ words }: ScriptPart): boolean =>
  words.some(({ value }) => ['cd', 'pushd', 'popd'].includes(value));

/** How surely a forbidding rule covers a script: by any of its parts, or by its whole text. */
export function reachOf({ specifier }: PermissionRule, command: string, script: Script): 'yes' | 'perhaps' | 'no' {
  if (specifier === undefined || matchesCommand(specifier, command.trim())) return 'yes';
  const answers = script.parts.map((part) => forbids(specifier, part));
  if (answers.includes('yes')) return 'yes';
  return answers.includes('perhaps') || script.hidden || script.fault ? 'perhaps' : 'no';
}

export function judgeCommand(command: string, secrets: string[], policy: Policy, hasSandbox: boolean): Judgement {
  return new CommandJudge(command, policy, hasSandbox).judge(secrets);
}

class CommandJudge {
  private readonly script: Script;
  /** Relative paths start from the work folder throughout. */
  private readonly staysPut: boolean;

  constructor(
    private readonly command: string,
    private readonly policy: Policy,
    private readonly hasSandbox: boolean,
  ) {
    this.script = readScript(command);
    const { work } = policy.limits.folders;
    this.staysPut = this.script.parts.filter(changesFolder).every((part) => this.folderEnteredBy(part) === work);
  }

  judge(secrets: string[]): Judgement {
    const { policy, script } = this;
    const refusal = this.refusalOfFiles();
    if (refusal) return refusal;
    const denying = this.find(policy.deny, 'Bash', 'yes') ?? this.findForFiles(policy.deny);
    if (denying) return denyBy(denying);
    const only = limitsOn('Bash', policy);
    if (only.length > 0 && !this.isWithinOnly(parseRules(only))) return denyAsBeyond(only);

    const mayConnect = this.hasSandbox && !this.find(policy.deny, NETWORK, 'yes', 'perhaps');
    const askingForNetwork = mayConnect ? this.find(policy.ask, NETWORK, 'yes') : undefined;
    const network =
      mayConnect && (!!askingForNetwork || !this.gapIn(policy.allow, NETWORK, (part) => this.isHarmless(part), true));
    const ask = (reason: string, isDefault = false): Judgement => ({ verdict: 'ask', reason, isDefault, network });
    const asking = this.find(policy.ask, 'Bash', 'yes') ?? askingForNetwork ?? this.findForFiles(policy.ask);
    if (asking) return ask(askBy(asking));
    if (script.fault) return ask(`The command cannot be judged: ${script.fault}.`);
    const possible = this.find([...policy.deny, ...policy.ask], 'Bash', 'perhaps');
    if (possible) return ask(`What it runs is known only once it runs, so the rule ${possible.text} may apply.`);
    if (secrets.length > 0 && this.gapIn(policy.allow, 'Bash', () => false, true)) return ask(askForSecrets(secrets));
    const gap = this.hasSandbox ? undefined : this.gapIn(policy.allow, 'Bash', (part) => this.isHarmless(part), false);
    return gap ? ask(`There is no sandbox, and no rule allows ${gap}.`, true) : { verdict: 'allow', network };
  }

  private find(rules: PermissionRule[], subject: string, ...reaches: string[]): PermissionRule | undefined {
    return rules.find((rule) => namesTool(rule, subject) && reaches.includes(reachOf(rule, this.command, this.script)));
  }

  /** What granting rules leave uncovered, if anything. With `needsRule`, exempt parts alone are not enough. */
  private gapIn(
    all: PermissionRule[],
    subject: string,
    isExempt: (part: ScriptPart) => boolean,
    needsRule: boolean,
  ): string | undefined {
    const { parts, redirects, fault, hidden, doubtful } = this.script;
    const specifiers = all.filter(({ tool }) => tool === subject).map(({ specifier }) => specifier);
    if (specifiers.includes(undefined) || specifiers.includes(this.command.trim())) return undefined;
    const unclear = fault ?? hidden ?? doubtful;
    if (unclear) return quote(unclear);
    const unplaced = this.hasSandbox
      ? undefined
      : redirects.find(({ target }) => !this.isKnown(target.value, target.kind));
    if (unplaced) return `the redirection to ${quote(unplaced.target.text)}`;
    const ungranted = parts.filter((part) => !specifiers.some((specifier) => specifier && grants(specifier, part)));
    const gap = ungranted.find((part) => !isExempt(part));
    if (gap) return quote(gap.text);
    const writes = redirects.some(({ kind, target }) => kind === 'write' && !STREAMS.test(target.value));
    return (needsRule || writes) && ungranted.length === parts.length ? quote(this.command) : undefined;
  }

  /** `psql … | head` is within `Bash(psql:*)`, but reading a file is not. */
  private isWithinOnly(rules: PermissionRule[]): boolean {
    const isFilter = (part: ScriptPart) =>
      pathsOnlyRead(part)?.length === 0 || (changesFolder(part) && this.isHarmless(part));
    return !this.gapIn(rules, 'Bash', isFilter, true);
  }

  private isKnown(path: string, kind = 'fixed'): boolean {
    return kind === 'fixed' && (this.staysPut || isAbsolute(path));
  }

  private folderEnteredBy({ assignments, words }: ScriptPart): string | undefined {
    const [name, target] = words;
    const isPlain = assignments.length === 0 && words.length === 2 && name?.text === 'cd' && target?.kind === 'fixed';
    // Bash takes `..` by name and not through links.
    if (!isPlain || /^-|\.\./.test(target.value)) return undefined;
    const checked = this.policy.limits.check('read', target.value);
    return checked.ok ? checked.real : undefined;
  }

  private isHarmless(part: ScriptPart): boolean {
    if (this.folderEnteredBy(part)) return this.staysPut || this.script.parts.filter(changesFolder).length === 1;
    return (
      pathsOnlyRead(part)?.every((path) => this.isKnown(path) && this.policy.limits.check('read', path).ok) ?? false
    );
  }

  /** The files that the text shows to be read or written. */
  private files(): { kind: 'read' | 'write'; path: string; isRedirect: boolean }[] {
    const { parts, redirects } = this.script;
    const redirected = redirects
      .filter(({ target }) => this.isKnown(target.value, target.kind))
      .map(({ kind, target }) => ({ kind, path: target.value, isRedirect: true }));
    const read = parts
      .flatMap((part) => pathsOnlyRead(part) ?? [])
      .filter((path) => this.isKnown(path))
      .map((path) => ({ kind: 'read' as const, path, isRedirect: false }));
    return [...redirected, ...read].filter(({ path }) => !STREAMS.test(path) && !this.isScratch(path));
  }

  /** The sandbox has a /tmp and a /proc of its own. */
  private isScratch(path: string): boolean {
    const { work, project, data } = this.policy.limits.folders;
    const real = this.hasSandbox && /^\/(tmp|proc)\/[^\0]{1,4096}$/.test(path) ? realPathOf(path) : undefined;
    return (
      real !== undefined &&
      /^\/(tmp|proc)\//.test(real) &&
      ![work, project, data].some((folder) => isWithin(folder, real))
    );
  }

  private refusalOfFiles(): Judgement | undefined {
    for (const { kind, path, isRedirect } of this.files()) {
      const checked = this.policy.limits.check(kind, path);
      if (checked.ok) continue;
      // Whether `cat` may read beyond the work folder is for the sandbox, a rule or a person to say.
      const { work } = this.policy.limits.folders;
      if (checked.cause === 'outside' && !isRedirect && !isWithin(work, realPathOf(path, work) ?? work)) continue;
      return { verdict: 'deny', by: checked.cause === 'rule' ? 'rule' : 'path', reason: checked.reason };
    }
    return undefined;
  }

  private findForFiles(rules: PermissionRule[]): PermissionRule | undefined {
    const { limits } = this.policy;
    const uses = this.files().map(({ kind, path }) => ({
      tool: kind === 'read' ? 'Read' : 'Write',
      access: { kind, path },
    }));
    return rules.find((rule) => uses.some((use) => coversUse(rule, use, limits, true)));
  }
}
