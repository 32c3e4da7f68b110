import { resolve } from 'node:path';
import { z } from 'zod';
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
    async run({ skill: name, args = '' }, { context }) {
      const skill = skills.find((candidate) => candidate.name === name.replace(/^\//, ''));
      if (!skill) throw invalid(`There is no skill "${name}". There are: ${skills.map((one) => one.name).join(', ')}.`);
      const folder = resolve(context.projectDir, skill.folder);
      const body = filledIn(skill.body, args, { CLAUDE_SKILL_DIR: folder, CLAUDE_PROJECT_DIR: context.projectDir });
      const note = /!`|^```!/m.test(skill.body) ? ' Commands marked with "!" were not run.' : '';
      return { text: `The files of this skill are in ${folder}.${note}\n\n${body}` };
    },
  });
}

/** In one pass, so that an argument is never read as a placeholder. */
function filledIn(body: string, args: string, folders: Record<string, string>): string {
  const words = [...args.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  let isUsed = false;
  const filled = body.replace(
    /\$\{(CLAUDE_\w+)\}|\$ARGUMENTS(?:\[(\d+)\])?|\$(\d+)/g,
    (whole, folder, index, digits) => {
      if (folder) return folders[folder] ?? whole;
      const value = (index ?? digits) === undefined ? args : words[Number(index ?? digits)];
      isUsed ||= value !== undefined;
      return value ?? whole;
    },
  );
  return args && !isUsed ? `${filled}\n\nARGUMENTS: ${args}` : filled;
}
