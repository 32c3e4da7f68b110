import { Hider } from '@/lib/describe/hider';
import { systemPromptFor, taskFor } from '@/lib/describe/prompt';
import { projectReference } from '@/lib/describe/reference';
import { applyReplacements, inStyleOf, plainText } from '@/lib/describe/replacements';
import type { Round, RoundRequest } from '@/lib/describe/rounds';
import { textProblem } from '@/lib/files/text';
import type { Finding } from '@/lib/finding';
import { isSecretName } from '@/lib/heal/teach/secrets';
import { formatNumber } from '@/lib/words';
import { UserError } from '@/server/platform/errors';
import type { Environment } from '@/server/platform/settings';
import { checkRoutineText, type Project } from '@/server/project/project';
import type { App } from '../app';
import { defaultSecrets } from '../secrets/store';
import { askModel, hasProvider } from './ask-model';

/** About 60,000 tokens, which leaves most models room for the reference and an answer. */
const MAX_TEXT_LENGTH = 200_000;

/** One answer of the model, applied to the text and checked. Nothing is saved. */
export async function playRound(
  app: App,
  request: RoundRequest & { file: string },
  signal?: AbortSignal,
): Promise<Round> {
  const { file, text, wishes, retry } = request;
  if (text.length > MAX_TEXT_LENGTH) {
    const limit = formatNumber(MAX_TEXT_LENGTH);
    throw new UserError(
      'invalid',
      `A model is given at most ${limit} characters, and this routine has more. Split it.`,
    );
  }
  if (!(await hasProvider(app))) {
    const message =
      'There is no model to ask. Set ANTHROPIC_API_KEY where Routinely starts, or add a provider in Settings.';
    throw new UserError('invalid', message);
  }
  const project = await app.project();
  const plain = plainText(text);
  const stored = await defaultSecrets(app);
  const hider = new Hider([...secretsOf(project, app.settings.env), ...Object.values(stored)], [plain, ...wishes]);
  const hidden = hider.hide(plain);
  const task = taskFor({
    file,
    text: hidden,
    wishes: wishes.map((wish) => hider.hide(wish)),
    findings: findingsToTell(project, file, plain, hidden),
    retry,
  });
  const outcome = await askModel(
    app,
    systemPromptFor(hider.hide(referenceTo(project, Object.keys(stored)))),
    task,
    signal,
  );

  const resultOf = (result: string, rest: Pick<Round, 'summary' | 'fault' | 'failure'>): Round => ({
    text: result,
    findings: checkRoutineText(project, file, result).findings,
    usage: outcome.usage,
    ...rest,
  });
  if ('failure' in outcome) return resultOf(text, { summary: '', failure: outcome.failure });
  const { summary, edits } = outcome.answer;
  const edited = applyReplacements(hidden, edits);
  if ('fault' in edited) return resultOf(text, { summary, fault: edited.fault });
  const changed = inStyleOf(text, hider.restore(edited.text));
  const fault = textProblem(changed);
  return resultOf(fault ? text : changed, { summary, fault });
}

/** In the words of the hidden text, since a message may quote a value, and without those that hiding caused. */
function findingsToTell(project: Project, file: string, plain: string, hidden: string): Finding[] {
  const place = ({ code, line }: Finding): string => `${code} ${line}`;
  const real = new Set(checkRoutineText(project, file, plain).findings.map(place));
  return checkRoutineText(project, file, hidden).findings.filter((finding) => real.has(place(finding)));
}

function referenceTo({ context, settings }: Project, storedNames: string[]): string {
  const agents = [...context.agents.values()];
  return projectReference({
    agents,
    configNames: Object.keys(settings.config),
    secretNames: [...new Set([...storedNames, ...settings.secretsFromEnv])],
  });
}

function secretsOf({ settings }: Project, env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    settings.secretsFromEnv.includes(name) || (isSecretName(name) && value.length >= 8) ? [value] : [],
  );
}
