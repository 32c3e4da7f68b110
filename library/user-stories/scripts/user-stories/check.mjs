import { linesOf, readText } from '../delivery-gate/files.mjs';
import { CannotCheck } from '../delivery-gate/report.mjs';
import { withoutSecrets } from '../delivery-gate/secrets.mjs';

const ITEM = /^\s*(?:[-*+]\s|\d+[.)]\s|\d+、)\s*(\S.*)/;

/** Without `written`, it gives the requirements. With it, it traces the stories back to them. */
export default function check({ file, written }, report) {
  const requirements = requirementsIn(withoutSecrets(readText(file)));
  if (requirements.length === 0)
    throw new CannotCheck({ file }, 'It lists no requirement.', 'Start each with "- " or "1. ".');
  report.checked = requirements.length;
  if (!written) return { requirements };

  const { stories, questions } = written;
  for (const { line } of requirements) {
    if (stories.some(({ covers }) => covers.includes(line))) continue;
    report.error(
      'uncovered',
      { file, line },
      'No story covers this requirement.',
      'Make it clearer, and run this again.',
    );
  }
  for (const { title, covers } of stories) {
    if (covers.every((line) => requirements.some((one) => one.line === line))) continue;
    report.error(
      'invented',
      { file },
      `The story "${title}" cites a requirement that is not there.`,
      'Add that one, or drop the story.',
    );
  }
  for (const { line, question } of questions)
    report.warning('unclear', { file, line }, question, 'Answer that in the requirement.');
  const sections = stories.map(({ title, story, criteria, covers }) => {
    const sources = covers.map((line) => `${file}:${line}`).join(', ');
    return `## ${title}\n\n${story}\n\n${criteria.map((criterion) => `- [ ] ${criterion}\n`).join('')}\nFrom ${sources}.\n`;
  });
  return { markdown: sections.join('\n') };
}

function requirementsIn(text) {
  const requirements = [];
  let section;
  let open;
  let isCode = false;
  for (const [index, line] of linesOf(text).entries()) {
    if (/^\s*(?:```|~~~)/.test(line)) isCode = !isCode;
    if (isCode) continue;
    const item = ITEM.exec(line)?.[1];
    if (item) {
      open = { line: index + 1, section, text: item };
      requirements.push(open);
    } else if (/^#+\s/.test(line)) [section, open] = [line.replace(/^#+\s+/, ''), undefined];
    else if (!line.trim()) open = undefined;
    else if (open) open.text += ` ${line.trim()}`;
  }
  return requirements;
}
