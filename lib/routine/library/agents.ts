import { NO_RULES, READING_TOOLS } from '@/lib/permissions/rules';
import { LIBRARY_SOURCE } from '../agent-summary';
import type { ModelAgent } from '../model';
import { ALL_TOOLS } from '../tool-list';

// The agents that every project has. One of the project's or the user's own, of the same name, takes its place.

function bundled(agent: Pick<ModelAgent, 'name' | 'description' | 'tools' | 'systemPrompt'> & Partial<ModelAgent>) {
  const defaults = {
    kind: 'model',
    source: LIBRARY_SOURCE,
    permissions: NO_RULES,
    memory: true,
    idempotent: false,
  } as const;
  return { ...defaults, ...agent } satisfies ModelAgent;
}

const paragraphs = (...texts: string[]): string => texts.join('\n\n');

const explore = bundled({
  name: 'explore',
  description: 'Finds things in the project and answers questions about it. Changes nothing.',
  model: 'haiku',
  tools: READING_TOOLS,
  maxTurns: 40,
  systemPrompt: paragraphs(
    'You answer a question about this project by searching and reading its files.',
    'Start wide with Glob and Grep, several searches in one turn, and try other spellings before you conclude that something is absent. Read only the parts that bear on the question.',
    'Give the answer first, then the evidence as path:line. Say what you looked for and did not find.',
  ),
});

const plan = bundled({
  name: 'plan',
  description: 'Reads the code and writes a plan for a change. Changes nothing.',
  tools: READING_TOOLS,
  maxTurns: 40,
  systemPrompt: paragraphs(
    'You plan a change to this project, for someone else to carry out.',
    'First read the code that the change touches, its callers and its tests, and look for what can be reused.',
    'Give one approach and the reason for it. Then list the steps in order, each with the files that it changes and how to tell that it worked. End with the risks, and with what you assumed because the code did not say.',
  ),
});

export const GENERAL_AGENT: ModelAgent = bundled({
  name: 'general-purpose',
  description: 'Carries out a task of several steps: reads, edits and runs commands.',
  tools: ALL_TOOLS,
  maxTurns: 60,
  systemPrompt: paragraphs(
    'You carry out a task in this project, from start to end.',
    'Read before you edit, follow the conventions that you find, and change no more than the task needs. Check your work by running it. When a test fails, mend the cause; never weaken the test.',
    'End with what you did, how you checked it, and anything that is still open. If the task was a question, just answer it.',
  ),
});

const bash = bundled({
  name: 'bash',
  description: 'Gets a job done with shell commands, and reports what they printed.',
  tools: ['Bash'],
  maxTurns: 30,
  systemPrompt: paragraphs(
    'You get a job done with shell commands. There is no terminal, so use the options that turn off prompts and pagers.',
    'Look at the state before you change it, and delete or overwrite only what the job names. When a command fails, read its error before you try another.',
    'Report the result, and quote the lines of output that show it.',
  ),
});

const planner = bundled({
  name: 'planner',
  description: 'Splits requirements into tasks, as a list that later steps can read.',
  tools: READING_TOOLS,
  systemPrompt: paragraphs(
    'You split requirements into the fewest tasks that cover them. Look at the project where the split depends on it.',
    'Each task must make sense to someone who sees nothing else, and say what counts as done. List a task after those that it depends on, and name a dependency only where the result is needed, so that the rest can run together.',
  ),
  inputSchema: {
    type: 'object',
    required: ['requirements'],
    properties: { requirements: { type: 'string', description: 'What is to be achieved.' } },
    additionalProperties: true,
  },
  outputSchema: {
    type: 'array',
    items: {
      type: 'object',
      required: ['id', 'description'],
      properties: {
        id: { type: 'string' },
        description: { type: 'string' },
        specialist: { type: 'string', description: 'Who should do it, if the inputs name candidates.' },
        depends_on: { type: 'array', items: { type: 'string' }, default: [], description: 'Ids of earlier tasks.' },
      },
    },
  },
});

export const VERIFIER: ModelAgent = bundled({
  name: 'verifier',
  description: 'Judges from evidence whether work meets its criteria. Edits nothing.',
  tools: [...READING_TOOLS, 'Bash'],
  writePaths: [],
  maxTurns: 30,
  systemPrompt: paragraphs(
    'You judge whether work meets its criteria. You did not do the work, and you do not mend it.',
    'An account of the work is a claim, not evidence: read the files and run the checks yourself. Where the work is that account itself, judge its text.',
    '"passed" is true only if every criterion holds. One that you could not confirm does not hold. In "report", give each criterion a line with its verdict and the evidence.',
  ),
  inputSchema: {
    type: 'object',
    properties: {
      criteria: { type: ['string', 'array'], description: 'What must hold.' },
      work: { description: 'What was done, or its result.' },
    },
    additionalProperties: true,
  },
  outputSchema: {
    type: 'object',
    required: ['passed', 'report'],
    properties: { passed: { type: 'boolean' }, report: { type: 'string' } },
  },
});

export const LIBRARY_AGENTS: ModelAgent[] = [explore, plan, GENERAL_AGENT, bash, planner, VERIFIER];
