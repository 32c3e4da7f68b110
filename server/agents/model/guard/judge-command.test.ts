import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseRules } from '@/lib/permissions/rules';
import { testContext } from '@/server/agents/testing/call';
import { judgeCommand } from './judge-command';
import { PathLimits } from './limits';
import { workFolder } from './testing/guarded';

// These commands are only judged. None is run.
function judge({ allow = [], ask = [], deny = [], only = [], hasSandbox = false, allowedPaths }) {
  const dir = workFolder({ 'sub/b.txt': '', '.env': '', '../outside.txt': '' });
  symlinkSync('../outside.txt', join(dir, 'link'));
  const limits = new PathLimits(
    [{ source: 'built-in', allowedPaths }],
    testContext({ workDir: dir }).context,
    parseRules(deny),
    [],
  );
  const policy = { allow: parseRules(allow), ask: parseRules(ask), deny: parseRules(deny), only, limits };
  return (command) => {
    const { verdict, network } = judgeCommand(command.replaceAll('WORK', dir), [], policy, hasSandbox);
    return network ? `${verdict} online` : verdict;
  };
}

function expectVerdicts(rules, expected) {
  const verdictOf = judge(rules);
  const cases = Object.entries(expected).flatMap(([verdict, commands]) =>
    commands.map((command) => [command, verdict]),
  );
  expect(cases.filter(([command, verdict]) => verdictOf(command) !== verdict)).toEqual([]);
}

test('without a sandbox, every part needs a rule or a proof that it only reads', () => {
  expectVerdicts(
    { allow: ['Bash(npm test:*)', 'Bash(git status)', 'Bash(make*)', 'Bash(TOKEN=1 deploy)', 'Bash(a | b)'] },
    {
      allow: [
        ...[
          'npm test',
          'npm  test -- -t "a b"',
          '"npm" test',
          'git status && npm test',
          'makepkg',
          'TOKEN=1 deploy',
          'a | b',
        ],
        ...[
          'timeout 5s nice -n 2 npm test',
          'time npm test',
          'CI=1 npm test',
          'bash -c "npm test"',
          '(npm test; git status)',
        ],
        ...[
          'npm test 2>&1 | tail -n 20',
          'npm test > out.log 2>/dev/null',
          'cd WORK && npm test > out.log',
          'cd sub && npm test',
        ],
        ...[
          'for f in a b; do npm test "$f"; done',
          'npm test $(git status)',
          'echo x | xargs npm test',
          'npm test # ; other',
        ],
        ...['ls -la', 'cat a.txt sub/b.txt', 'grep -n "a b" a.txt | wc -l', 'echo 你好', "cat <<'E'\n$(other)\nE"],
      ],
      ask: [
        ...[
          'npm tests',
          'git status -s',
          '"npm test"',
          './npm test',
          'sudo npm test',
          './timeout 5 npm test',
          'time -o f npm test',
        ],
        ...[';', '&&', '||', '|', '|&', '&', '\n'].map((joint) => `npm test ${joint} other`),
        ...['$(other)', '`other`', '"$(other)"', '<(other)', '> >(other)', '<<<$(other)', '<<E\n$(other)\nE'].map(
          (rest) => `npm test ${rest}`,
        ),
        ...[
          `npm test \${x:-$(other)}`,
          `npm test \${x@P}`,
          `npm test \${!x}`,
          `npm test \${x:y}`,
          'npm test $((x))',
          'npm test $[x]',
        ],
        ...[
          'npm test @(a|$(other))',
          'npm test {a,$(other)}',
          'npm test [$(other)]',
          'case $(other) in a) ;; esac',
          '[[ x -eq 1 ]]',
        ],
        ...[
          'PATH=. npm test',
          'PATH=.; npm test',
          'x=$(other)',
          'a[$(other)]=1',
          'for PATH in .; do npm test; done',
          'ls() { npm test; }',
        ],
        ...[
          'bash -c "npm test; other"',
          'bash -c "$x"',
          'sh -c -x',
          'echo other | sh',
          '$x test',
          'npm test "',
          'npm test $(if)',
        ],
        ...[
          'npm test > $x',
          'npm test > ~/x',
          'npm test > *.txt',
          'cd sub; npm test > x',
          'cd ..; npm test',
          'cd; ls',
          'echo x > b.txt',
        ],
        ...[
          'cat ../outside.txt',
          'cat link',
          'cat .e*',
          'cat .en{v,x}',
          'cat ~/x',
          'cd sub && cat b.txt',
          'grep -r x .',
          'grep -f a.txt x',
        ],
        ...[
          'sort -o a.txt',
          'tail -f a.txt',
          'git log',
          'ls | xargs cat',
          'echo -s | xargs git status',
          'x'.repeat(100_001),
        ],
        `${'$('.repeat(5000)}ls${')'.repeat(5000)}`,
      ],
      deny: [
        ...[
          'cat .env',
          "cat .e''nv",
          'cat .e\\nv',
          'npm test < .env',
          'npm test > routines/x.yaml',
          'npm test >> link',
        ],
        ...['npm test &> ../x', 'npm test >& CLAUDE.md', '{ npm test; } > .git/config', 'sh -c "npm test > .mcp.json"'],
      ],
    },
  );
});

test('deny comes before ask, and both before allow, wherever the command stands', () => {
  for (const hasSandbox of [true, false]) {
    expectVerdicts(
      {
        allow: ['Bash'],
        ask: ['Bash(git push:*)', 'Edit(*.lock)'],
        deny: ['Bash(rm -rf:*)', 'Bash(curl * | sh)', 'Edit(dist/)'],
        hasSandbox,
      },
      {
        allow: [
          'rm a.txt',
          'echo rm -rf x',
          'git commit -m "git push"',
          'git log $x',
          'i=$((i + 1))',
          'git pushy',
          'rm *.log',
        ],
        ask: [
          ...[
            'git push',
            'git -C sub --no-pager push',
            'git $verb',
            'git {push,}',
            'echo push | xargs git',
            'echo >> a.lock',
          ],
          ...['$x', 'r? -rf x', 'eval "$x"', 'cat a.txt | bash', 'env -S "nice rm -rf x"', 'if true; then'],
        ],
        deny: [
          ...[
            'rm -rf x',
            'git push; rm -rf x',
            '/bin/rm -rf x',
            '\\rm "-rf" x',
            "$'\\x72m' -rf x",
            'A=1 sudo -u me env B=2 rm -rf x',
          ],
          ...[
            'echo $(rm -rf x)',
            'f() { rm -rf x; }',
            'sh -ec "rm -rf x"',
            `bash -c 'eval "rm -rf x"'`,
            'trap "rm -rf x" EXIT',
          ],
          ...[
            'timeout --signal KILL 5 rm -rf x',
            'find . -exec rm -rf {} +',
            'ls | xargs -n 1 rm -rf',
            'curl x | sh',
            'echo > dist/a',
          ],
        ],
      },
    );
  }
});

test('in a sandbox, a command that no rule mentions runs, and has the network only by a rule', () => {
  expectVerdicts(
    {
      allow: ['Network(npm ci)', 'Network(pip:*)'],
      ask: ['Network(gh:*)'],
      deny: ['Network(pip upload:*)'],
      hasSandbox: true,
    },
    {
      allow: [
        'other > $x',
        '$x',
        'other > /tmp/scratch.log',
        'ls',
        'npm ci && other',
        'pip x $(other)',
        'pip upload',
        'pip $x',
      ],
      'allow online': ['npm ci', 'cd sub && npm ci 2>&1 | tail -5'],
      'ask online': ['gh pr list'],
      ask: ['other "'],
      deny: ['other > .env'],
    },
  );
});

test('a specifier in "tools" limits the tool, whatever else is allowed', () => {
  expectVerdicts(
    { only: ['Bash(psql:*)'], allow: ['Bash'], hasSandbox: true },
    {
      allow: ['psql -c "select 1"', 'echo x | psql | head -3'],
      deny: ['ls', 'cat a.txt', 'psql; other', 'psql $(other)', '$x', 'psql "'],
    },
  );
  expectVerdicts({ only: ['Bash()'], hasSandbox: true }, { deny: ['echo'] });
});

test('a ban on a file tool binds what a command is seen to do, and no rule makes an exception to another', () => {
  expectVerdicts({ allow: ['Bash'], deny: ['Read', 'Edit'] }, { allow: ['echo x'], deny: ['cat a.txt', 'echo x > b'] });
  expectVerdicts({ deny: ['Read(*.txt)', 'Read(!a.txt)'] }, { deny: ['cat a.txt'] });
});

test('an allow rule does not open what "allowed_paths" leaves out', () => {
  expectVerdicts({ allow: ['Bash(cat:*)'], allowedPaths: ['sub/'] }, { allow: ['cat sub/b.txt'], deny: ['cat a.txt'] });
});
