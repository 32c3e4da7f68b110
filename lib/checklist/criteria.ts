import type { Check } from '@/lib/routine/model';
import { FENCE } from './sections';

// A machine checks a criterion only where its words leave no doubt. All else is judged by the verifier.

const SPAN = /`([^`\n]+)`/g;
const RUNNERS =
  /^(npm|npx|pnpm|yarn|bunx?|deno|node|tsc|eslint|jest|vitest|make|just|cargo|go|python3?|pytest|tox|ruff|mypy|uv|poetry|mvn|gradle|dotnet|bundle|rake|rspec|composer|phpunit|git|docker|bash|sh|test|grep|true|false|\.\/\S+)(\s|$)/;
const PATH = /^(?!-)[\p{L}\p{N}_.@+/-]+$/u;

const PASSES =
  /\b(pass(es|ed|ing)?|succeed(s|ed)?|successful(ly)?|(is |are )?green|(exits?|returns?)( with)?( (exit )?(code|status))? (0|zero)(?! (?!and)\w)|(with no|without|has no|reports no|no) (errors?|failures?))\b|通过|通過|成功|(无|無|没有|不)(报错|错误|錯誤)|(退出码|返回值?)\s*(为|是)?\s*0(?!\s*[条个行\d])/gi;
const EXISTS = /\b(exists?|present|created|written|generated)\b|存在|已?(生成|创建|写入)/gi;
const FILLED = /\b(not empty|non-?empty)\b|非空|不为空|不為空|有内容/gi;
const ABSENT = /\b((does not|doesn't|must not|no longer) exists?|removed|deleted|absent|gone)\b|不存在|已?删除/gi;
const FILLERS =
  /\b(and|both|all|the|is|are|was|has|been|be|must|should|it|file|folder|directory|command|runs?|running|still)\b|并且|而且|且|并|和|与|都|均|全部|文件|目录|命令|运行|执行|必须|应该?|能够?|已经?|[\s,.;*，。；、✅]/giu;
const CLAIM = `(?:${[PASSES, EXISTS, FILLED].map(({ source }) => source).join('|')})`;
const CLAIM_AFTER = new RegExp(`^(?:\\s|is |and |且|全部|文件|${CLAIM})*${CLAIM}`, 'i');
const CLAIM_BEFORE = new RegExp(`${CLAIM}(?:\\s?[(（:：]\\s?| at )$`, 'i');
/** Words that may turn a criterion round, or make it depend on something. */
const DOUBT =
  /\b(not|no|never|without|fail\w*|unless|if|when|or|either|except|non-?zero)\b|n't|[不无無没未或勿]|失败|如果|若|除/i;
const FORBIDS = /\b(not|never|avoid|without|instead of)\b|n't|不要|不得|不能|不可|不准|不许|禁止|避免|切勿|请勿|别/i;

function isCommand(span: string): boolean {
  return RUNNERS.test(span) || (/^(\w+=\S* )*[a-z][\w./-]* \S/.test(span) && !/\w\(|\s=\s/.test(span));
}

const isPath = (span: string): boolean => PATH.test(span);
const has = (pattern: RegExp, text: string): boolean => text.search(pattern) >= 0;

/** `npm test passes` and `out/a.md exists` are read as if they had backticks. */
function withSpans(text: string): string {
  if (text.includes('`')) return text;
  const [, subject, rest] =
    /^([!-~][ -~]*?) *((?:\b(?:pass(?:es)?|succeeds|exists)\b|通过|成功|存在).*)$/.exec(text) ?? [];
  if (!subject) return text;
  const isPlainCommand =
    /^(npm|pnpm|yarn|npx|make|cargo|go|pytest|node)( |$)/.test(subject) &&
    !/ (must|should|still|and|all|tests)\b/.test(subject);
  return isPlainCommand || (isPath(subject) && /[./]/.test(subject)) ? `\`${subject}\` ${rest}` : text;
}

const MAX_CRITERION_LENGTH = 2_000;

/** `isSettled` when the checks say all that the criterion does. */
export function checksOf(criterion: string): { checks: Check[]; isSettled: boolean } {
  const unread = { checks: [], isSettled: false };
  if (criterion.length > MAX_CRITERION_LENGTH) return unread;
  const text = withSpans(criterion);
  const spans = Array.from(text.matchAll(SPAN), ([, span = '']) => span.trim());
  const words = text.replace(SPAN, ' ');
  const without = (...patterns: RegExp[]): string => patterns.reduce((left, each) => left.replace(each, ' '), words);
  if (spans.length === 0) return unread;
  if (has(ABSENT, words) && spans.every(isPath) && !without(ABSENT, FILLERS).trim())
    return { checks: spans.map((path) => ({ command: `test ! -e ${path}` })), isSettled: true };

  const rest = without(FILLED, PASSES, EXISTS);
  if (DOUBT.test(rest) || has(ABSENT, words)) return unread;
  const isSettled = !rest.replace(FILLERS, '');
  const checks = [...text.matchAll(SPAN)].flatMap(({ 0: written, 1: span = '', index }) => {
    // Among other words, only those right beside it are sure to be about it.
    const [before, after] = [text.slice(0, index), text.slice(index + written.length)];
    const beside = `${CLAIM_BEFORE.exec(before)?.[0] ?? ''} ${CLAIM_AFTER.exec(after)?.[0] ?? ''}`;
    if (isSettled || beside.trim()) return checkOf(span.trim(), isSettled ? words : beside) ?? [];
    return index === 0 && isPath(span) && /\/.*\.\w+$|\.md$/.test(span) && !span.endsWith('.sh') ? { file: span } : [];
  });
  return { checks, isSettled: isSettled && checks.length === spans.length };
}

/** `claim` is what the criterion says of the command or path. */
function checkOf(span: string, claim: string): Check | undefined {
  const [passes, exists, isFilled] = [PASSES, EXISTS, FILLED].map((pattern) => has(pattern, claim));
  const isAboutFile = exists || isFilled;
  if (isCommand(span) && (passes || !isAboutFile)) return { command: span };
  if (passes && !isAboutFile) return /^[a-z][\w-]*$|\/.*\.sh$/.test(span) ? { command: span } : undefined;
  if (!isPath(span) || !(isAboutFile || /[./]/.test(span))) return undefined;
  const mayBeFolder = span.endsWith('/') || !/\.\w+$/.test(span);
  if (mayBeFolder && isFilled) return { command: `test -s ${span} && test -n "$(ls -A ${span})"` };
  return mayBeFolder || (exists && !isFilled) ? { command: `test -e ${span}` } : { file: span };
}

/** The commands that an item tells the reader to run. */
export function commandsIn(item: string): string[] {
  const commands: string[] = [];
  let fence: string | undefined;
  let isForbidden = false;
  for (const line of item.split('\n')) {
    if (FENCE.test(line)) fence = fence === undefined ? line.replace(FENCE, '').trim() : undefined;
    else if (fence === undefined) {
      const marked = line.length > MAX_CRITERION_LENGTH ? '' : withSpans(line);
      for (const { 1: span = '', index } of marked.matchAll(SPAN)) {
        if (isCommand(span.trim()) && !FORBIDS.test(sentenceAt(marked, index))) commands.push(span.trim());
      }
      isForbidden = FORBIDS.test(line.replace(SPAN, ''));
    } else if (/^(|sh|bash|shell|zsh|console)$/.test(fence) && !isForbidden) {
      const command = line
        .replace(/^\$ /, '')
        .replace(/(^|\s)#.*/, '')
        .trim();
      if (isCommand(command)) commands.push(command);
    }
  }
  return commands;
}

/** The words before a place in its sentence, and those after it in its clause. */
function sentenceAt(line: string, index: number): string {
  const before = line
    .slice(0, index)
    .replace(SPAN, '')
    .split(/[.;。；]/)
    .at(-1);
  const after = line
    .slice(index)
    .replace(SPAN, '')
    .replace(PASSES, '')
    .split(/[.,;。，；]/)[0];
  return `${before} ${after}`;
}
