// Writes a report in Markdown of starred repositories.
import { readFileSync } from 'node:fs';

const DAY_MS = 86_400_000;
const { repos, user, language, idle_days, at, seen } = JSON.parse(readFileSync(0, 'utf8'));

/** Strangers write the descriptions, so nothing in one may act as Markdown or HTML. */
const plain = (text) => (text ?? '').replace(/\s+/g, ' ').replace(/[\\`*_~[\]<>|&]/g, '\\$&');
const linkTo = ({ full_name, html_url }) =>
  /^https?:\/\/[^\s()<>|]+$/.test(html_url) ? `[${plain(full_name)}](${html_url})` : plain(full_name);

function stateOf({ archived, pushed_at }) {
  if (archived) return 'Archived';
  return Date.parse(at) - Date.parse(pushed_at) > idle_days * DAY_MS ? `No push since ${pushed_at.slice(0, 10)}` : '';
}

function section(title, list, column = 'Description', cell = ({ description }) => plain(description)) {
  if (list.length === 0) return [];
  const rows = list.map(
    (repo) => `| ${linkTo(repo)} | ${repo.stargazers_count.toLocaleString('en')} | ${cell(repo)} |`,
  );
  return [`## ${title} (${list.length})`, [`| Repository | Stars | ${column} |`, '|---|--:|---|', ...rows].join('\n')];
}

// A star that is added between two pages puts one repository on both.
const all = [...new Map(repos.map((repo) => [repo.id, repo])).values()];
const chosen = all
  .filter((repo) => !language || repo.language?.toLowerCase() === language.toLowerCase())
  .sort((a, b) => b.stargazers_count - a.stargazers_count);

// By id, as a repository can be renamed, and for each user, as runs may ask about several.
const whose = `@${user?.toLowerCase() ?? ''}`;
const known = seen?.[whose] && new Set(seen[whose]);
const added = known ? chosen.filter(({ id }) => !known.has(id)) : [];
const unmaintained = chosen.filter(stateOf);

const byLanguage = new Map();
for (const repo of chosen) {
  const name = repo.language ?? 'No language';
  if (!byLanguage.has(name)) byLanguage.set(name, []);
  byLanguage.get(name).push(repo);
}

const paragraphs = [
  `# Starred repositories${user ? ` of ${plain(user)}` : ''}`,
  `${chosen.length}${language ? ` in ${plain(language)}, of ${all.length}` : ' in all'}, on ${at.slice(0, 10)}.`,
  ...section('New since the last report', added),
  ...section('Archived or idle', unmaintained, 'State', stateOf),
  ...[...byLanguage].sort(([, a], [, b]) => b.length - a.length).flatMap(([name, list]) => section(plain(name), list)),
];
const namesOf = (list) => list.map(({ full_name }) => full_name);
console.log(
  JSON.stringify({
    count: chosen.length,
    new: namesOf(added),
    unmaintained: namesOf(unmaintained),
    markdown: `${paragraphs.join('\n\n')}\n`,
    seen: { ...seen, [whose]: all.map(({ id }) => id) },
  }),
);
