import { z } from 'zod';
import { expandTask } from '@/lib/claude/task';
import type { Skill } from '@/lib/routine/model';
import { defineTool, invalid } from './define';
import type { Tool } from './tool';

const DESCRIPTION_LENGTH = 1_024;

export function skillTool(skills: Skill[]): Tool {
  const list = skills.map(({ name, description }) => `- ${name}: ${description.slice(0, DESCRIPTION_LENGTH)}`);
  return defineTool({
    name: 'Skill',
    description:
      `Gives the instructions of one of the project's skills. Use one when it fits the task.\n${list.join('\n')}`.toWellFormed(),
    readOnly: true,
    input: z.object({
      skill: z.string().describe('Its name.'),
      args: z.string().optional().describe('Its arguments, as on a command line.'),
    }),
    access: () => ({ kind: 'other' }),
    async run({ skill: name, args = '' }) {
      const skill = skills.find((candidate) => candidate.name === name.replace(/^\//, ''));
      if (!skill) throw invalid(`There is no skill "${name}". There are: ${skills.map((one) => one.name).join(', ')}.`);
      const body = expandTask({ text: skill.body, argumentNames: [] }, args);
      return { text: `The files of this skill are in ${skill.folder}.\n\n${body}` };
    },
  });
}
