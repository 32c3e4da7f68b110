import type { Range } from '@/lib/finding';
import { ownValue } from '@/lib/json';
import { summaryOf } from '@/lib/routine/agent-summary';
import type { AgentDefinition } from '@/lib/routine/model';
import { type Shape, shapeOfSchema } from '@/lib/routine/shape';
import { formatPath } from '@/lib/template/syntax';
import { nameSome } from '@/lib/words';
import { FILTER_NOTES } from './filter-notes';
import { entryOf, outline, type Part } from './outline';
import { typeLabel } from './paths';
import { agentsOf, idOf, type Source, stepsOf } from './place';
import { scheduleHover } from './schedule-note';
import { type Subject, subjectAt } from './subject';

const MAX_LISTED = 12;

/** All of it is plain text. */
export interface Hover {
  range: Range;
  title: string;
  /** A type or a kind. */
  detail?: string;
  paragraphs: string[];
}

type Note = Pick<Hover, 'title' | 'detail'> & { paragraphs: (string | undefined)[] };

export function hover(source: Source, offset: number): Hover | undefined {
  const root = outline(source.text);
  const subject = subjectAt(source, root, offset);
  if (!subject) return scheduleHover(root, offset);
  const note = describe(subject, root, source);
  return note && { ...note, range: subject.range, paragraphs: note.paragraphs.flatMap((text) => text || []) };
}

function describe(subject: Subject, root: Part, source: Source): Note | undefined {
  const title = subject.name;
  switch (subject.kind) {
    case 'key': {
      const { path, shape, description } = subject.place;
      const isInput = path[2] === 'inputs' && path.length > 3 && shape.schema;
      if (isInput) return { title, detail: typeLabel(shape), paragraphs: [description, ...factsOf(shape)] };
      return description === undefined ? undefined : { title, paragraphs: [description] };
    }
    case 'path': {
      const { path, shape } = subject;
      const paragraphs = [shape.description, ...factsOf(shape), fieldsOf('Fields', shape)];
      return { title: formatPath(path.map((key) => ({ key }))), detail: typeLabel(shape), paragraphs };
    }
    case 'filter': {
      const note = ownValue(FILTER_NOTES, title);
      return note && { title: note[0], detail: 'filter', paragraphs: [note[1]] };
    }
    case 'agent': {
      const agent = agentsOf(source).get(title);
      return agent && describeAgent(agent, source.context.file);
    }
    case 'step': {
      const step = stepsOf(root).find((part) => idOf(part)?.text === title);
      if (!step) return undefined;
      const draft = source.analysis?.graph.byId.get(title)?.draft;
      const output = draft && source.analysis?.scopes.resultOf(draft);
      const agent = entryOf(step, 'agent')?.value?.text;
      const paragraphs = [draft?.description, output && fieldsOf('Gives', output)];
      return { title, detail: agent ? `step that calls ${agent}` : 'step', paragraphs };
    }
  }
}

function describeAgent(agent: AgentDefinition, file: string): Note {
  return {
    title: agent.name,
    detail: `${agent.kind} agent`,
    paragraphs: [
      summaryOf(agent).description,
      fieldsOf('Takes', shapeOfSchema(agent.inputSchema)),
      fieldsOf('Gives', shapeOfSchema(agent.outputSchema)),
      agent.kind === 'built-in' || agent.source === file ? undefined : `From ${agent.source}.`,
    ],
  };
}

function factsOf({ choices, schema }: Shape): (string | undefined)[] {
  return [
    choices && `One of: ${listed(choices.map(String))}.`,
    schema?.default === undefined ? undefined : `Default: ${JSON.stringify(schema.default)}.`,
  ];
}

function fieldsOf(lead: string, { fields }: Shape): string | undefined {
  if (!fields?.size) return undefined;
  return `${lead}: ${listed(Array.from(fields, ([name, field]) => `${name} (${typeLabel(field)})`))}.`;
}

function listed(words: string[]): string {
  return nameSome(words, MAX_LISTED);
}
