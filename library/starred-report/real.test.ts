import { expect, test } from 'vitest';
import { serveGitHub, TOKEN } from '@/server/project/testing/github';
import { installed } from '../testing/installed';
import { remembering } from '../testing/remembering';

const repo = (id, more = {}) => ({
  ...{ id, full_name: `acme/r${id}`, html_url: `https://example.com/acme/r${id}`, description: null, language: 'Go' },
  ...{ stargazers_count: id, archived: false, pushed_at: new Date().toISOString(), ...more },
});

test('reports on every page of stars, then on what is new, and keeps its report when GitHub refuses', async () => {
  const starred = Array.from({ length: 120 }, (_, id) => repo(id));
  starred.push(repo(200, { archived: true }), repo(201, { language: null, pushed_at: '2015-03-01T00:00:00Z' }));
  const github = await serveGitHub({ starred });
  const project = installed('starred-report', { 'routinely.yaml': `config: { github_api_url: "${github.url}" }` });
  const run = remembering(project);
  const secrets = { GITHUB_TOKEN: TOKEN };
  expect((await run({}, { secrets })).outputs).toMatchObject({
    count: 122,
    new: [],
    unmaintained: ['acme/r201', 'acme/r200'],
  });

  starred.unshift(repo(1500, { language: 'Python', description: '蛇 | <img>\n[a](b)' }));
  expect((await run({ language: 'python' }, { secrets })).outputs).toMatchObject({ count: 1, new: ['acme/r1500'] });
  const report = project.read('out/starred.md');
  expect(report).toContain('| [acme/r1500](https://example.com/acme/r1500) | 1,500 | 蛇 \\| \\<img\\> \\[a\\](b) |');

  const refused = await run({}, { secrets: { GITHUB_TOKEN: 'an-expired-token' } });
  expect(refused.error.message).toContain('Bad credentials');
  expect(project.read('out/starred.md')).toBe(report);
});
