import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { checkMcpFile } from '@/lib/providers/read-mcp';
import { signedIn } from '@/server/api/testing/client';
import { createWorkspace, testWorkspace } from '@/server/cli/testing/workspace';
import { PACKAGE_DIR } from '@/server/platform/package';
import { loadProject } from '@/server/project/project';
import { checkTestFile, readTestFiles } from '@/server/project/test-files';
import { PAGES, read } from './testing/pages';
import { exchangesIn, readerOf } from './testing/session';
import { commandsIn, leafCommands, usageError } from './testing/shell';

const TUTORIAL = 'docs/tutorial.md';

let openApi = {};
beforeAll(async () => {
  const workspace = await createWorkspace();
  const owner = await signedIn((await workspace.serve()).link);
  openApi = (await owner.get('/api/v1/openapi.json')).json;
  await workspace.remove();
});

function operationAt(method, path) {
  const fits = (route) => new RegExp(`^${route.replace(/\{\w+\}/g, '[^/]+')}$`).test(path);
  const operation = Object.entries(openApi.paths).find(([route, methods]) => fits(route) && methods[method])?.[1][
    method
  ];
  return operation ?? expect.fail(`There is no route ${method} ${path}.`);
}

function expectAccepted(operation, body) {
  const { schema } = operation.requestBody.content['application/json'];
  const validate = new Ajv2020({ strict: false, logger: false }).compile({ ...schema, components: openApi.components });
  validate(JSON.parse(body));
  expect(validate.errors).toBeNull();
}

function checkCurl(args) {
  const [, path, query] = /(\/api\/v1[^?]*)(.*)/.exec(args.find((arg) => arg.includes('/api/v1')));
  const body = args.includes('-d') && args[args.indexOf('-d') + 1];
  const operation = operationAt(body || args.includes('--data-binary') ? 'post' : 'get', path);
  const parameters = operation.parameters?.map(({ name }) => name) ?? [];
  expect(parameters).toEqual(expect.arrayContaining([...new URLSearchParams(query).keys()]));
  if (body) expectAccepted(operation, body);
}

const SCRIPTS = Object.keys(JSON.parse(read('package.json')).scripts);

function checkCommand([name, ...args]) {
  if (name === 'routinely') expect(usageError(args)?.message, args.join(' ')).toBeUndefined();
  if (name === 'curl') checkCurl(args);
  if (name === 'npm' && args[0] === 'run') expect(SCRIPTS).toContain(args[1]);
  if (name === 'tsx') expect(existsSync(join(PACKAGE_DIR, args[0])), args[0]).toBe(true);
  if (name === 'docker' && args.includes('routinely') && args[1] === 'exec') checkCommand(args.slice(3));
}

function checkScript(script) {
  expect(spawnSync('bash', ['-n'], { input: script, encoding: 'utf8' }).stderr).toBe('');
  commandsIn(script).forEach(checkCommand);
}

const PROJECT_FILE = /^(routinely\.yaml$|(routines|agents|classifiers|knowledge|\.claude)\/)/;
const isRoutine = ({ lang, text }) => lang === 'yaml' && /^workflow:/m.test(text);
const fileOf = (block) =>
  block.file ?? (isRoutine(block) ? `routines/${parse(block.text).name ?? 'example'}.yaml` : '');
// The comment is the page's, and would stand before a Markdown file's front matter or title.
const contentOf = ({ text }) => text.replace(/^<!--.*\n/, '');

/** Lints it in a project with the named files that its page has shown so far, and runs it if it is a test file. */
async function checkProjectFile(block, page) {
  const earlier = page.blocks.slice(0, page.blocks.indexOf(block)).filter(({ file }) => PROJECT_FILE.test(file ?? ''));
  const files = Object.fromEntries([...earlier, block].map((each) => [fileOf(each), contentOf(each)]));
  const workspace = await testWorkspace(files, { storage: false });
  const project = await loadProject(workspace.dir);
  const tests = (await readTestFiles(workspace.dir)).map((file) => checkTestFile(project, file));
  expect([...project.files, ...tests].find(({ file }) => file === fileOf(block))?.findings).toEqual([]);
  if (!block.file?.endsWith('.test.yaml')) return;
  expect((await workspace.run(['test', block.file])).stdout).toMatch(/[1-9]\d* passed, 0 failed/);
}

function checkJson({ text }) {
  const value = JSON.parse(text);
  if (value.mcpServers) expect(checkMcpFile(text).findings).toEqual([]);
  else if (value.action) expectAccepted(operationAt('post', '/api/v1/reviews/ID/decide'), text);
}

/** The API's answers are shown with comments, and with every field. */
function checkAnswer({ text }) {
  const value = JSON.parse(text.replace(/\s\/\/ .*/g, ''));
  const { properties } = openApi.components.schemas['steps' in value ? 'Run' : 'Review'];
  expect(Object.keys(value).sort()).toEqual(Object.keys(properties).sort());
}

/** A listing of folders, with two spaces for each level and a note after each name. */
function checkFolders({ text }) {
  const parents = [];
  for (const [, indent, name] of text.matchAll(/^( *)([\w.-]+(?:\/|\.tsx?))(?= |$)/gm)) {
    parents.splice(indent.length / 2, Infinity, name);
    expect.soft(existsSync(join(PACKAGE_DIR, ...parents)), parents.join('')).toBe(true);
  }
  expect(parents).not.toEqual([]);
}

/** Other programs' files, by their name or language, with the test that gives them to that program. */
const RUN_ELSEWHERE = {
  '.github/workflows/routines.yml': 'docs/ci.test.ts',
  '.gitlab-ci.yml': 'docs/ci.test.ts',
  ini: 'docs/ci.test.ts',
  nginx: 'e2e/support/nginx.ts',
  'prometheus.yml': 'server/api/monitoring.test.ts',
  'prometheus-alerts.yml': 'server/api/monitoring.test.ts',
};

function checkBlock(block, page) {
  const runner = RUN_ELSEWHERE[block.file ?? block.lang];
  if (runner) return expect(read(runner)).toContain(page.file.replace(/^docs\/|\.md$/g, ''));
  // Its own test uses these files, one of which has a mistake on purpose.
  if (page.file === TUTORIAL && block.file) return;
  if (PROJECT_FILE.test(fileOf(block))) return checkProjectFile(block, page);
  if (block.lang === 'sh') return checkScript(block.text);
  if (block.lang === 'console') return exchangesIn(block.text).forEach(({ command }) => void checkScript(command));
  if (block.lang === 'json') return checkJson(block);
  if (block.lang === 'jsonc' && page.file === 'docs/api.md') return checkAnswer(block);
  if (block.lang === 'text' && page.file === 'docs/architecture.md') return checkFolders(block);
  expect.fail('Nothing checks this kind of block. "The manual" in docs/contributing.md lists the kinds.');
}

const FIRST_WORDS = new Set(leafCommands().map(([words]) => words.split(' ')[0]));
/** A sentence may name a command without its arguments, or with a placeholder for one. */
const isAbridged = ({ code, message }) =>
  /missingArgument|optionMissingArgument|help/.test(code) || /(value|argument) '[A-Z_]+' is invalid/.test(message);

describe.each(PAGES)('$file', (page) => {
  test.each(page.blocks.map((block) => [block.lang, block.text.split('\n')[0], block]))('%s: %s', (_, __, block) =>
    checkBlock(block, page),
  );

  test('each command that a sentence or a table names exists, with its options', () => {
    for (const span of page.spans) {
      const [first, second] = span.split(' ');
      if (first === 'curl' && second) checkScript(span);
      if (first !== 'routinely' && !(FIRST_WORDS.has(first) && second)) continue;
      // Brackets mark what is optional.
      const [words] = commandsIn(span.replace(/\[([A-Z]+)…?\]|\[(\w+)\|\w+\]/g, '$1$2').replaceAll('…', 'X'));
      const error = usageError(words.slice(first === 'routinely' ? 1 : 0));
      expect.soft(error && !isAbridged(error) ? error.message : undefined, span).toBeUndefined();
    }
  });

  // The tutorial has steps in the browser too, and a test of its own.
  if (page.blocks.some(({ lang }) => lang === 'console') && page.file !== TUTORIAL) {
    test('its commands print what it shows', async () => {
      const reader = await readerOf();
      for (const block of page.blocks) await reader.follow(block);
    });
  }
});
