import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadProject } from '@/server/project/project';
import { projectFolder } from '@/server/project/testing/folder';
import { githubAnnotations, sarifLog } from './lint-formats';

const SOURCE = 'workflow: [{ step: 汇总, agent: sett }]\nconstraints: { max_cost: "$1" }\n';

/** The project is in a subfolder of a worktree, whose `.git` is a file. */
async function checked(source) {
  const dir = join(projectFolder({ '.git': '', 'a: 1,5%/routines/报告.yaml': source }), 'a: 1,5%');
  return [(await loadProject(dir)).files, dir];
}

test.each([SOURCE, `\ufeff${SOURCE.replaceAll('\n', '\r\n')}`])('a finding has its path and region', async (source) => {
  const [files, dir] = await checked(source);
  expect(githubAnnotations(files, dir)).toEqual([
    '::error file=a%3A 1%2C5%25/routines/报告.yaml,line=1,col=31,endColumn=34,title=unknown-agent::a: 1,5%25/routines/报告.yaml:1:31: There is no agent "sett". Did you mean "set"?',
    expect.stringMatching(/^::warning file=.*,line=2,col=26,endColumn=29,title=cost-as-text::/),
  ]);

  const [{ results, tool }] = sarifLog(files, dir).runs;
  const region = { startLine: 1, startColumn: 31, endLine: 1, endColumn: 35 };
  const artifactLocation = { uri: 'a%3A%201%2C5%25/routines/%E6%8A%A5%E5%91%8A.yaml' };
  expect(results[0]).toMatchObject({
    level: 'error',
    locations: [{ physicalLocation: { artifactLocation, region } }],
    fixes: [{ artifactChanges: [{ replacements: [{ deletedRegion: region, insertedContent: { text: 'set' } }] }] }],
  });
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(['unknown-agent', 'cost-as-text']);
});

test('a message cannot start a command of its own, and a file outside the repository is not placed in it', () => {
  const finding = { severity: 'error', code: 'yaml', line: 1, column: 1, range: { start: 0, end: 3 } };
  const findings = [{ ...finding, message: '100%0A\r\n::stop-commands::{0}' }];
  const files = ['a.yaml', '../b.yaml'].map((file) => ({ file, source: 'a\nb', findings }));
  const dir = projectFolder({ '.git': '' });
  expect(githubAnnotations(files, dir)).toEqual([
    '::error file=a.yaml,line=1,endLine=2,title=yaml::a.yaml:1:1: 100%250A%0D%0A::stop-commands::{0}',
    expect.stringMatching(/^::error title=yaml::\.\.\/b\.yaml:1:1: /),
  ]);
  const { message, locations } = sarifLog(files, dir).runs[0].results[1];
  expect(message.text).toMatch(/::\{\{0\}\}$/);
  expect(locations[0].physicalLocation.artifactLocation.uri).toMatch(/^file:/);
});
