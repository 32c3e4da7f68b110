import { expect, test } from 'vitest';
import { checkChecklist } from './check';
import { checksOf, commandsIn } from './criteria';

const ENGLISH = `# Ship it

## Trigger
Before a release.

## Steps
1. Run \`npm ci && npm test\`, and fix what fails
   before you go on
### Then
- [ ] Never run \`git push\`

\`\`\`sh
# build
make docs
\`\`\`

## Done when
- \`npm test\` passes
- The notes mention {{ version }}

## Notes
- \`rm -r old\`
`;

test('a checklist becomes a worker with checks, and a verifier for the rest', () => {
  for (const source of [ENGLISH, `\ufeff${ENGLISH.replaceAll('\n', '\r\n')}`]) {
    const { findings, routine, checklist } = checkChecklist(source, 'routines/ship.md');
    expect(findings).toEqual([]);
    expect(checklist).toMatchObject({ trigger: ['Before a release.'], commands: ['npm ci && npm test', 'npm test'] });
    expect(routine).toMatchObject({
      name: 'ship',
      description: 'Ship it',
      agents: { checklist: { permissions: { allow: expect.arrayContaining(['Bash(npm ci)', 'Bash(npm test)']) } } },
      steps: [
        { id: 'work', line: 7, checks: [{ command: 'npm test' }] },
        { id: 'verify', agent: 'verifier', checks: [{ condition: 'output.passed' }] },
      ],
    });
  }
});

test('Chinese headings work alike, and no verifier is paid for what a machine settles', () => {
  const source =
    '# 检查\n## 一、执行步骤\n1、写入 `a.md`\n**完成标准：**\n`a.md` 存在且非空\n`docker ps -f {{.ID}}` 成功';
  const { steps = [] } = checkChecklist(source, '.claude/routines/a.md').routine ?? {};
  expect(steps).toMatchObject([
    { checks: [{ file: 'a.md' }, { command: '{% raw %}docker ps -f {{.ID}}{% endraw %}' }] },
  ]);
});

test.each([
  [
    'underlined',
    'Ship\n====\n\nSteps\n-----\n1. Build\n\nDone when\n---\n- `npm test` passes\n\nNotes\n---\n- `make` passes',
  ],
  ['partly underlined', '## Steps\n1. Build\n\nDone when\n---------\n- `npm test` passes'],
  ['without a space', '#检查\n##执行步骤\n1. 构建\n##完成标准\n- `npm test` 通过'],
  ['with a wide space', '## 执行步骤\n1. 构建\n##\u3000完成标准\n- `npm test` 通过'],
  ['above a rule', '## Steps\n1. Build\n## Done when\n\nnpm test passes\n---\n'],
])('headings may be %s', (_, source) => {
  expect(checkChecklist(source, 'routines/a.md').routine?.steps).toMatchObject([{ checks: [{ command: 'npm test' }] }]);
});

test('Markdown without steps is no checklist, and one without criteria is warned of', () => {
  expect(checkChecklist('# Notes\n- a', 'routines/a.md').checklist).toBeUndefined();
  expect(checkChecklist('## Steps\n- a', 'routines/a.md')).toMatchObject({
    routine: {},
    findings: [{ severity: 'warning' }],
  });
});

test.each([
  ['`npm run lint` and `pytest` both pass.', [{ command: 'npm run lint' }, { command: 'pytest' }], true],
  ['`./check.sh` exits with code 0', [{ command: './check.sh' }], true],
  ['`npm run build` 无报错', [{ command: 'npm run build' }], true],
  ['npm test passes', [{ command: 'npm test' }], true],
  ['out/a.md exists and is not empty', [{ file: 'out/a.md' }], true],
  ['`dist/` exists', [{ command: 'test -e dist/' }], true],
  ['`debug.log` does not exist', [{ command: 'test ! -e debug.log' }], true],
  ['`out/a.md` lists each risk', [{ file: 'out/a.md' }], false],
  ['`npm test` passes in under a minute', [{ command: 'npm test' }], false],
  ['All tests pass (`npm test`)', [{ command: 'npm test' }], false],
  ['`npm test` does not pass', [], false],
  ['`npm test` 不通过', [], false],
  ['No `console.log` is left', [], false],
  ['`git status` shows a clean tree', [], false],
  ['`git status` is clean', [], false],
  ['`grep -r old src` returns zero results', [], false],
  ['报告 `out/a.md` 存在且非空', [{ file: 'out/a.md' }], false],
  ['`parse()` is documented', [], false],
  ['All tests pass', [], false],
])('%s', (criterion, checks, isSettled) => {
  expect(checksOf(criterion)).toEqual({ checks, isSettled });
});

test.each([
  ['运行 `npm test`，有失败就修复，不要运行 `git push`', ['npm test']],
  ['Do not run `npm publish`. Run `npm pack`', ['npm pack']],
  ['Rename `oldName` in `src/a.ts`', []],
  ['Build:\n```sh\n$ make docs # slow\n```\n```js\nlet a\n```', ['make docs']],
])('%j names %j', (item, commands) => {
  expect(commandsIn(item)).toEqual(commands);
});
