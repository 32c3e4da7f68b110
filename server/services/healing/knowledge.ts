import { summarize } from '@/lib/heal/article';
import { diagnose } from '@/lib/heal/classify';
import { isNeverHealed } from '@/lib/heal/policy';
import type { Diagnosis, Fix } from '@/lib/heal/record';
import { ownValue } from '@/lib/json';
import { catalogWith } from '@/server/healing/catalog';
import type { Article } from '@/server/healing/entries';
import { UserError } from '@/server/platform/errors';
import type { HealingFiles } from '@/server/project/healing-files';
import type { Project } from '@/server/project/project';

const MOST_WORDS = 12;
const EXCERPT_LENGTH = 110;

export interface ListedArticle {
  errorType: string;
  title: string;
  /** The project has an article or a rule of this type. */
  isOwn: boolean;
  /** Where the search found it, unless that was in its name or title. */
  excerpt?: string;
}

export interface ArticleDetails extends Omit<ListedArticle, 'excerpt'> {
  /** Empty for a type that has only a rule. */
  markdown: string;
  /** Of the project's article. */
  file?: string;
  replacesBundled: boolean;
  /** A bundled rule has no file. */
  rules: { file?: string; source: string }[];
  fixes: (Fix & { file?: string })[];
  isNeverHealed: boolean;
}

export interface Explanation extends Diagnosis {
  fixes: Fix[];
  /** What the article tells a person to do. */
  advice: string[];
}

let bundled: Promise<Record<string, Article>> | undefined;

/** They are a chunk of their own, which no run loads. */
function bundledArticles(): Promise<Record<string, Article>> {
  bundled ??= import('@/server/healing/compiled-articles').then(({ load }) => load());
  return bundled;
}

async function markdownOf(own: HealingFiles, errorType: string): Promise<string | undefined> {
  return own.articles.get(errorType)?.markdown ?? ownValue(await bundledArticles(), errorType)?.markdown;
}

function listed(own: HealingFiles, errorType: string, markdown: string): ListedArticle {
  const isOwn = own.articles.has(errorType) || own.rules.some((rule) => rule.errorType === errorType);
  return { errorType, title: summarize(markdown).title ?? errorType, isOwn };
}

/** By name, or with a search those that hold all of its words, best first. */
export async function listArticles(own: HealingFiles, search = ''): Promise<ListedArticle[]> {
  const shipped = await bundledArticles();
  const types = new Set([...Object.keys(shipped), ...own.articles.keys(), ...own.rules.map((rule) => rule.errorType)]);
  const phrase = search.trim().toLowerCase();
  const words = phrase.split(/\s+/).filter(Boolean).slice(0, MOST_WORDS);
  const found: { article: ListedArticle; score: number }[] = [];
  for (const errorType of [...types].sort()) {
    const markdown = (await markdownOf(own, errorType)) ?? '';
    const article = listed(own, errorType, markdown);
    const head = `${errorType} ${article.title}`.toLowerCase();
    const all = `${head}\n${markdown}\n${ownValue(shipped, errorType)?.rule ?? ''}`.toLowerCase();
    if (!words.every((word) => all.includes(word))) continue;
    const inBody = words.filter((word) => !head.includes(word));
    const excerpt = inBody[0] && (excerptOf(markdown, phrase) ?? excerptOf(markdown, inBody[0]));
    const score = words.length - inBody.length + (all.includes(phrase) ? words.length : 0);
    found.push({ article: { ...article, ...(excerpt && { excerpt }) }, score });
  }
  return found.sort((a, b) => b.score - a.score).map(({ article }) => article);
}

function excerptOf(markdown: string, wanted: string): string | undefined {
  const text = markdown.replace(/^#.*|^ *- |`+|\*\*/gm, '').replace(/\s+/g, ' ');
  const index = text.toLowerCase().indexOf(wanted);
  if (index < 0) return undefined;
  const start = Math.max(index - 30, text.lastIndexOf(' ', Math.max(0, index - 15)) + 1);
  return `…${text.slice(start, start + EXCERPT_LENGTH).toWellFormed()}${text.length > start + EXCERPT_LENGTH ? '…' : ''}`;
}

export async function describeArticle(project: Project, errorType: string): Promise<ArticleDetails> {
  const { healingFiles: own, settings } = project;
  const shipped = ownValue(await bundledArticles(), errorType);
  const markdown = await markdownOf(own, errorType);
  const rules = own.rules.filter((rule) => rule.errorType === errorType);
  if (markdown === undefined && rules.length === 0)
    throw new UserError('not-found', `There is no article on "${errorType}".`);
  const ownRules = own.files.filter(({ file }) => rules.some((rule) => rule.file === file));
  const ownFixes = rules.flatMap(({ fixes = [], file }) => fixes.map((fix) => ({ ...fix, file })));
  return {
    ...listed(own, errorType, markdown ?? ''),
    markdown: markdown ?? '',
    file: own.articles.get(errorType)?.file,
    replacesBundled: own.articles.has(errorType) && shipped !== undefined,
    rules: [
      ...ownRules.map(({ file, source }) => ({ file, source })),
      ...(shipped?.rule ? [{ source: shipped.rule }] : []),
    ],
    fixes: [...ownFixes, ...(catalogWith(own).entryFor(errorType)?.fixes ?? [])],
    isNeverHealed: isNeverHealed(errorType, settings.ignoreList),
  };
}

/** Classifies text as if a command had printed it. */
export async function explain(own: HealingFiles, ignoreList: string[], text: string): Promise<Explanation> {
  const { fixes, ...diagnosis } = diagnose({ message: '', text }, catalogWith(own));
  const { advice } = summarize((await markdownOf(own, diagnosis.errorType)) ?? '');
  return { ...diagnosis, fixes: isNeverHealed(diagnosis.errorType, ignoreList) ? [] : fixes, advice };
}
