import { splitFrontMatter } from '@/lib/routine/check-agent-file';

export interface Item {
  text: string;
  /** Where it starts in the file. */
  offset: number;
}

export interface Checklist {
  title?: string;
  trigger: Item[];
  steps: Item[];
  criteria: Item[];
}

type Section = Exclude<keyof Checklist, 'title'>;

const HEADINGS: [Section, RegExp][] = [
  [
    'criteria',
    /^(done|definition of done|(completion|acceptance|success|exit)( criteria| conditions?)?|complete when|criteria|verification)\b|^(完成|验收|驗收|成功|通过|通過|结束)(标准|標準|条件|條件|标志|准则|定义)?$/i,
  ],
  [
    'steps',
    /^((execution )?steps|procedure|instructions|checklist|tasks)\b|^(执行|執行|操作|检查)?(步骤|步驟|流程|清单)$/i,
  ],
  ['trigger', /^(triggers?|when( to (run|use))?$)|^(触发|觸發)(条件|條件|时机|時機)?$/i],
];

const HEADING = /^ {0,3}(?:(#{1,6})(?:\s+|(?=\p{sc=Han}))(.*)|\*\*([^*]+)\*\*[:：]?[ \t]*$)/u;
const UNDERLINE = /^ {0,3}(={3,}|-{3,})\s*$/;
const MARKER = /^\s*(?:[-*+][ \t]+|\d{1,3}(?:[.)](?!\d)|[、）])[ \t]*)(?:\[[ xX]\][ \t]*)?/;
export const FENCE = /^\s*(```|~~~)/;

function sectionOf(heading: string): Section | undefined {
  // A heading may have a number, an emoji, or its translation in brackets.
  const names = heading.slice(0, 200).split(/[(（/:：]/);
  const words = names.map((name) => name.replace(/^([一二三四五六七八九十]+、|\P{L})+|\P{L}+$/gu, ''));
  return HEADINGS.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

/** The lines with their offsets. An underlined heading becomes one with hashes, in a file that names a section so. */
function linesOf(source: string): Item[] {
  const bodyStart = splitFrontMatter(source)?.keys.end ?? 0;
  const lines = [...source.matchAll(/[^\n]*\n|[^\n]+/g)]
    .filter(({ index }) => index >= bodyStart)
    .map(({ 0: written, index }) => ({ text: written.replace(/^\ufeff/, '').trimEnd(), offset: index }));
  const underlined = lines.flatMap((line, index) => {
    const below = lines[index + 1];
    const isText = /^[^\s#`~]/.test(line.text) && !MARKER.test(line.text);
    return below && isText && !lines[index - 1]?.text && UNDERLINE.test(below.text) ? { line, below } : [];
  });
  if (!underlined.some(({ line }) => sectionOf(line.text))) return lines;
  for (const { line, below } of underlined) {
    line.text = `${below.text.includes('=') ? '#' : '##'} ${line.text}`;
    below.text = '';
  }
  return lines;
}

export function readChecklist(source: string): Checklist {
  const checklist: Checklist = { trigger: [], steps: [], criteria: [] };
  let open: { items: Item[]; level: number } | undefined;
  let [isFenced, startsAnew] = [false, true];
  for (const { text: line, offset } of linesOf(source)) {
    const [, hashes, title = '', bold] = (!isFenced && HEADING.exec(line)) || [];
    const level = hashes?.length ?? 6;
    const isTitle = level === 1 && !checklist.title && !open;
    const section = hashes || bold ? sectionOf(bold ?? title) : undefined;
    const isInner = open !== undefined && level > open.level && open.items !== checklist.trigger;
    if (isTitle && !section) checklist.title = title.trim();
    if (section && (!isInner || section === 'criteria')) open = { items: checklist[section], level };
    else if (hashes && !isInner) open = undefined;
    else if (open && (isFenced || (line && !/^\s*(-{3,}|<!--.*-->)$/.test(line)))) {
      const marker = isFenced ? undefined : MARKER.exec(line)?.[0];
      const last = open.items.at(-1);
      const goesOn = isFenced || FENCE.test(line) || /^\s/.test(line);
      if (last && !marker && (goesOn || !startsAnew)) last.text += `\n${line.trim()}`;
      else if (!hashes || open.items !== checklist.criteria)
        open.items.push({ text: line.slice(marker?.length), offset });
    }
    if (FENCE.test(line)) isFenced = !isFenced;
    // Lines without markers are items of their own, unless one breaks off in mid-sentence.
    startsAnew = !/[,，]$/.test(line);
  }
  return checklist;
}
