import type { BuiltInAgent } from '@/lib/routine/model';

export const DEFAULT_TEAM_SIZE = 5;
const LARGEST_TEAM = 20;

const text = (description: string) => ({ type: 'string', description });

export const TEAM_AGENT: BuiltInAgent = {
  kind: 'built-in',
  name: 'team',
  source: 'built-in',
  description: 'Has a lead and its members work toward a goal, with a shared task list and messages.',
  idempotent: false,
  inputSchema: {
    type: 'object',
    required: ['goal', 'lead', 'members'],
    additionalProperties: false,
    properties: {
      goal: { ...text('What the team is to achieve.'), minLength: 1 },
      lead: text('The model agent that plans the tasks and gives the result.'),
      members: {
        type: 'array',
        items: { type: 'string' },
        minItems: 1,
        maxItems: LARGEST_TEAM,
        description: 'The model agents that do the tasks. Name one twice for two of it.',
      },
      max_size: {
        type: 'integer',
        minimum: 1,
        maximum: LARGEST_TEAM,
        description: `The most members at one time, without the lead. Default: ${DEFAULT_TEAM_SIZE}, or as many as are listed.`,
      },
    },
  },
  outputSchema: {
    type: 'object',
    required: ['result', 'tasks'],
    properties: {
      result: { description: "The lead's result." },
      tasks: {
        type: 'array',
        description: 'The tasks, all completed, in the order in which they were made.',
        items: {
          type: 'object',
          required: ['id', 'subject', 'description', 'owner', 'blocked_by', 'result'],
          properties: {
            id: text('From "1".'),
            subject: text('The task, in a line.'),
            description: text('The task in full.'),
            owner: text('The member that completed it.'),
            blocked_by: { type: 'array', items: { type: 'string' }, description: 'The tasks that it waited for.' },
            result: text('What its owner reported.'),
          },
        },
      },
    },
  },
};

export function sizeProblem(listed: number, maxSize: number): string | undefined {
  if (listed <= maxSize) return undefined;
  return `The team lists ${listed} members, and its "max_size" is ${maxSize}. Raise that, or list fewer.`;
}
