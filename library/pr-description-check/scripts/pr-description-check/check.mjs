import { linesOf } from '../delivery-gate/files.mjs';
import { secretIn } from '../delivery-gate/secrets.mjs';

const MAX_TITLE = 72;
const ISSUE = /#\d+\b|\b(?!UTF-|SHA-|ISO-)[A-Z][A-Z\d]+-\d+\b|\/issues\/\d+/;
const SAYS_NOTHING = /^[\s>*_.-]*(?:\[ \].*|todo|tbd)?[\s*_.]*$/i;

export default function check({ title, body, sections, require_issue }, report) {
  checkTitle(title.trim(), report);
  const at = (index) => ({ file: 'description', line: index + 1 });
  for (const [index, line] of linesOf(body).entries()) {
    const kind = secretIn(line);
    if (kind) report.error('secret', at(index), `This looks like ${kind}.`, 'Revoke it, and take it out.');
  }

  // A template's hints are comments, and do not count as text.
  const lines = linesOf(body.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]/g, '')));
  const headings = headingsIn(lines);
  const saysSomething = (from, to) =>
    lines.slice(from, to).some((line) => !SAYS_NOTHING.test(line) && !/^#{1,6}\s/.test(line));
  report.checked += 2 + sections.length;
  if (!saysSomething(0)) report.error('empty', at(0), 'There is no description.', 'Say what changes, and why.');
  for (const name of sections) {
    const own = headings.find(({ text }) => text.toLowerCase().includes(name.toLowerCase()));
    const next = own && headings.find(({ index, level }) => index > own.index && level <= own.level);
    if (!own)
      report.error('missing-section', at(lines.length - 1), `There is no section "${name}".`, `Add "## ${name}".`);
    else if (!saysSomething(own.index + 1, next?.index)) {
      report.error('empty-section', at(own.index), `The section "${name}" is empty.`, 'Fill it in.');
    }
  }
  for (const [index, line] of lines.entries()) {
    if (/^\s*[-*] \[ \]/.test(line))
      report.warning('open-task', at(index), 'This box is not ticked.', 'Do it, or remove it.');
  }
  if (require_issue && !ISSUE.test([title, ...lines].join('\n'))) {
    report.error('no-issue', at(0), 'It names no issue.', 'Add one, as in "Closes #12".');
  }
}

function checkTitle(title, report) {
  const at = { file: 'title' };
  const kind = secretIn(title);
  if (kind) report.error('secret', at, `This looks like ${kind}.`, 'Revoke it, and take it out.');
  if (/^(?:(?:fix(?:es)?|updates?|changes?|misc)\W*)?$/i.test(title)) {
    report.error('vague-title', at, 'The title does not say what changes.', 'Name the change.');
  }
  if (/^\W*(?:wip\b|draft[:\])]|do not merge|fixup!)/i.test(title)) {
    report.error('unfinished', at, 'The title marks the work as unfinished.', 'Finish it, and remove the mark.');
  }
  if ([...title].length > MAX_TITLE) {
    report.warning('long-title', at, `The title has over ${MAX_TITLE} characters.`, 'Move detail to the description.');
  }
}

function headingsIn(lines) {
  let isCode = false;
  return lines.flatMap((line, index) => {
    if (/^\s*(?:```|~~~)/.test(line)) isCode = !isCode;
    const match = !isCode && /^ {0,3}(#{1,6})\s(.*)/.exec(line);
    return match ? [{ index, level: match[1].length, text: match[2] }] : [];
  });
}
