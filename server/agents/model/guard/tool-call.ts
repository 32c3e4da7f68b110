import { resolve } from 'node:path';
import type { ToolRecord } from '@/lib/conversation/record';
import type { HookAnswer } from '@/lib/hooks/answer';
import type { HookEvent } from '@/lib/hooks/hook';
import type { JsonObject } from '@/lib/json';
import { namesTool, parseRules } from '@/lib/permissions/rules';
import { readScript } from '@/lib/permissions/script';
import { checkValue } from '@/lib/routine/contract';
import { clip } from '@/lib/words';
import { type CallContext, Parked } from '@/server/engine/agent';
import { messageOf } from '@/server/platform/errors';
import type { Hooks, Occasion } from '../hooks/run';
import type { PathGuard, Tool, ToolResult } from '../tools/tool';
import { coversUse, type Judgement, judgeUse, type Policy, stricterOf } from './judge';
import { judgeCommand, reachOf } from './judge-command';
import { sandboxPolicyOf } from './sandbox-policy';
import { withoutSecrets, withSecrets } from './secrets';
import { onlyReads, type Sharing } from './write-lock';

export interface Guards {
  context: CallContext;
  policy: Policy;
  /** Of a subagent: its parent's, which judges each call too. */
  parentPolicy?: Policy;
  sharing?: Sharing;
  hooks: Hooks;
  hasSandbox(): Promise<boolean>;
  pathsFor(leave: Leave): PathGuard;
}

/** What one call has been granted. */
export interface Leave {
  network?: boolean;
  /** A person has consented to it. */
  isConsented?: boolean;
}

const TITLE_LENGTH = 120;
const CUT_OFF = 'This call was cut off, and it is not known how much of it was done. Check before you repeat it.';

/** One call's way through the gate. What is stored under `key` is exactly what the model is told. */
export class ToolCall {
  constructor(
    private readonly guards: Guards,
    private readonly key: string,
    private readonly tool: Tool,
    private readonly id: string,
    private input: JsonObject,
  ) {}

  async pass(): Promise<ToolRecord> {
    const { context, hooks } = this.guards;
    const known = context.recorded(this.key) as ToolRecord | undefined;
    if (known) return known;
    const misfit = this.misfit('The input');
    if (misfit) return this.store(misfit);

    const before = await hooks.fire(this.key, this.occasion('PreToolUse'), this.details());
    if (before.stop) return this.refuse('hook', before.stop, before.stop);
    if (before.decision === 'deny')
      return this.refuse('hook', `A hook blocked it: ${before.reason ?? 'it gave no reason.'}`);
    this.input = before.updatedInput ?? this.input;
    const changedMisfit = before.updatedInput && this.misfit('The input, as a hook changed it,');
    if (changedMisfit) return this.store({ ...changedMisfit, refusedBy: 'hook' });

    // Where hooks may add to the result, it is first stored on its own, so that a crash among them repeats no tool.
    const resultKey = `${this.key} result`;
    const done = context.recorded(resultKey) as ToolRecord | undefined;
    if (done) return this.finish(done);
    const admitted = await this.admit(before);
    if ('tool' in admitted) return admitted;
    const isWatched = (['PostToolUse', 'PostToolUseFailure'] as const).some(
      (event) => hooks.matching(this.occasion(event)).length > 0,
    );
    const run = () => this.run(isWatched ? resultKey : this.key, admitted.input, admitted.leave, before);
    const record = await this.inTurn(admitted.input, run);
    return isWatched && !record.refusedBy ? this.finish(record) : record;
  }

  /** Gives the input to run with, or the record of its refusal. */
  private async admit(hook: HookAnswer): Promise<{ input: JsonObject; leave: Leave } | ToolRecord> {
    const { context, hooks } = this.guards;
    const secrets = this.tool.staysInRun ? [] : context.secretsIn(this.input);
    const revealed = secrets.length > 0 ? withSecrets(this.tool, this.input, context) : { input: this.input };
    if ('problem' in revealed) return this.refuse('rule', revealed.problem);
    const judgement = await this.judge(revealed.input, secrets);
    if (judgement.verdict === 'deny') return this.refuse(judgement.by, judgement.reason);

    const byRules =
      judgement.verdict === 'ask' && !(judgement.isDefault && hook.decision === 'allow') && judgement.reason;
    const byHook = hook.decision === 'ask' && `A hook asks for a person's consent. ${hook.reason ?? ''}`.trim();
    // A question stands once it is put, so that a rejection holds on a machine that would not have asked.
    const questionKey = `${this.key} question`;
    const reason = String(
      context.recorded(questionKey) ?? context.conceal([byRules, byHook].filter(Boolean).join(' ')),
    );
    if (reason) {
      await context.once(questionKey, async () => ({ value: reason }));
      const title = this.title();
      const notification = {
        notification_type: 'permission_prompt',
        title,
        message: `Permission is needed for ${title}`,
      };
      await hooks.fire(this.key, { event: 'Notification', subject: 'permission_prompt' }, notification);
      const { allowed, by, comment } = await context.ask(this.key, {
        title,
        tool: this.tool.name,
        input: this.input,
        reason,
      });
      if (!allowed)
        return this.refuse(
          'person',
          `${by ? `${by} did not allow it.` : 'It was not allowed.'} ${comment ?? ''}`.trim(),
        );
    }
    return { input: revealed.input, leave: { network: judgement.network, isConsented: reason !== '' } };
  }

  /** A path or an address is judged with its secrets in it, and a command with their references, as they stay data. */
  private async judge(revealed: JsonObject, secrets: string[]): Promise<Judgement> {
    const { policy, parentPolicy, hasSandbox } = this.guards;
    const access = this.tool.access(this.input);
    const under = async (rules: Policy): Promise<Judgement> =>
      access.kind === 'command'
        ? judgeCommand(access.command, secrets, rules, await hasSandbox())
        : judgeUse({ tool: this.tool.name, access: this.tool.access(revealed), secrets }, rules);
    return parentPolicy ? stricterOf(await under(policy), await under(parentPolicy)) : under(policy);
  }

  /** Waits for the writers beside it before its start is stored, so a crash meanwhile leaves nothing in doubt. */
  private async inTurn(input: JsonObject, run: () => Promise<ToolRecord>): Promise<ToolRecord> {
    const { sharing, policy, hasSandbox } = this.guards;
    if (!sharing) return run();
    const access = this.tool.access(input);
    if (access.kind === 'command') {
      if (onlyReads(access.command)) return run();
      // A command does not say what it writes, so it is taken to write all that it can. The tool reports a fault in that.
      const sandbox = (await hasSandbox())
        ? await sandboxPolicyOf(policy.limits, false).catch(() => undefined)
        : undefined;
      return sharing.lock.during(sandbox?.writable ?? ['/'], run);
    }
    if (access.kind !== 'write') return run();
    const checked = policy.limits.check('write', access.path);
    if (!checked.ok) return run();
    return sharing.lock.during([checked.real], async () => {
      const holder = await sharing.holds?.take(checked.real);
      if (!holder) return run();
      return this.refuse(
        'path',
        `${holder} is changing ${access.path}. Ask them to make the change, or to say when they are done.`,
      );
    });
  }

  private run(key: string, input: JsonObject, leave: Leave, hook: HookAnswer): Promise<ToolRecord> {
    const { context, pathsFor } = this.guards;
    const effect = async () => {
      const start = performance.now();
      const result = await this.tool
        .run(input, { context, paths: pathsFor(leave), key: this.key })
        .catch((error): ToolResult => {
          if (error instanceof Parked || context.signal.aborted) throw error;
          return { text: messageOf(error), isError: true };
        });
      const changed = hook.updatedInput && 'A hook changed the input of this call before it ran.';
      const record = this.recordOf(withoutSecrets(result, context), Math.round(performance.now() - start));
      return { value: withNotes(record, changed, hook.context) };
    };
    const ifCutOff = this.recordOf({ text: CUT_OFF, isError: true });
    const isSafe = this.tool.readOnly || this.tool.staysInRun;
    return context.once<ToolRecord>(key, effect, isSafe ? undefined : { unsafe: this.subject(), ifCutOff });
  }

  private async finish(record: ToolRecord): Promise<ToolRecord> {
    const { text, isError, response, ms } = record;
    const outcome: JsonObject = isError
      ? { error: text, is_interrupt: false }
      : { tool_response: response ?? { content: text } };
    const occasion = this.occasion(isError ? 'PostToolUseFailure' : 'PostToolUse');
    const after = await this.guards.hooks.fire(this.key, occasion, { ...this.details(), ...outcome, duration_ms: ms });
    const objection = after.decision === 'deny' ? `A hook objects: ${after.reason ?? 'it gave no reason.'}` : undefined;
    return this.store({ ...withNotes(record, objection, after.context), ...(after.stop && { stop: after.stop }) });
  }

  private misfit(subject: string): ToolResult | undefined {
    const checked = checkValue(this.tool.checksOwnInput ? { type: 'object' } : this.tool.inputSchema, this.input);
    if (checked.ok) return undefined;
    return {
      text: `${subject} does not fit ${this.tool.name}. ${checked.problems.map(({ message }) => message).join(' ')}`,
      isError: true,
    };
  }

  private refuse(refusedBy: ToolRecord['refusedBy'], reason: string, stop?: string): Promise<ToolRecord> {
    const text = this.guards.context.conceal(`Refused. ${reason}`);
    return this.store({ text, isError: true, refusedBy, ...(stop && { stop }) });
  }

  private store(result: ToolResult & Partial<ToolRecord>): Promise<ToolRecord> {
    return this.guards.context.once<ToolRecord>(this.key, async () => ({
      value: { ...this.recordOf(result), ...result },
    }));
  }

  private recordOf(result: ToolResult, ms = 0): ToolRecord {
    return { id: this.id, tool: this.tool.name, input: this.input, ...result, ms };
  }

  private subject(): string {
    const { kind: _, ...target } = this.tool.access(this.input);
    return this.guards.context.conceal([this.tool.name, ...Object.values(target)].join(': '));
  }

  private title(): string {
    const text = this.subject().replace(/\s+/g, ' ');
    return clip(text, TITLE_LENGTH);
  }

  private details(): JsonObject {
    const { file_path: path } = this.input;
    const isFile = typeof path === 'string' && !this.tool.name.startsWith('mcp__');
    const input = isFile ? { ...this.input, file_path: resolve(this.guards.context.workDir, path) } : this.input;
    return { tool_name: this.tool.name, tool_input: input, tool_use_id: this.id };
  }

  /** In doubt a hook's `if` holds, as the hook may be a guard. */
  private occasion(event: HookEvent): Occasion {
    const { name } = this.tool;
    const access = this.tool.access(this.input);
    const meets = (text: string): boolean =>
      parseRules([text]).some((rule) =>
        access.kind === 'command'
          ? namesTool(rule, name) && reachOf(rule, access.command, readScript(access.command)) !== 'no'
          : coversUse(rule, { tool: name, access }, this.guards.policy.limits, true),
      );
    return { event, subject: name, meets };
  }
}

function withNotes(record: ToolRecord, ...notes: (string | undefined)[]): ToolRecord {
  return { ...record, text: [record.text, ...notes].filter(Boolean).join('\n\n') };
}
