import { Parser } from 'htmlparser2';

const UNSEEN = new Set(['script', 'style', 'template', 'svg', 'noscript', 'iframe']);
const PARAGRAPHS = new Set(['p', 'pre', 'table', 'blockquote', 'title', 'hr', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6']);
const LINES = new Set('div li ul ol tr br dt dd section article header footer nav main aside form figure'.split(' '));
/** The parser's time grows with the square of the depth. */
const MAX_DEPTH = 1_000;

/** What a reader would see, with headings, lists, links and code marked as in Markdown. */
export function htmlToText(html: string, base: string): string {
  const parts: string[] = [];
  let [gap, marker, depth, unseen, preformatted] = ['', '', 0, 0, 0];
  let link: string | undefined;
  let isRowStarted = false;
  const separate = (by: string) => {
    if (gap === '' || gap === ' ' || by.length > gap.length) gap = by;
  };
  const write = (text: string) => {
    parts.push((parts.length > 0 ? gap : '') + marker + text);
    [gap, marker] = ['', ''];
  };
  const border = (name: string) => {
    if (PARAGRAPHS.has(name)) separate('\n\n');
    else if (LINES.has(name)) separate('\n');
  };
  const parser: Parser = new Parser({
    onopentag(name, { href, alt }) {
      if (++depth > MAX_DEPTH) {
        parser.pause();
        return write('\n[The rest of the page is nested too deeply to read.]');
      }
      if (UNSEEN.has(name)) unseen++;
      if (unseen > 0) return;
      border(name);
      if (/^h[1-6]$/.test(name)) marker = `${'#'.repeat(Number(name[1]))} `;
      if (name === 'li') marker = '- ';
      if (name === 'tr') isRowStarted = false;
      if (name === 'td' || name === 'th') {
        if (isRowStarted) parts.push(' |');
        separate(' ');
        isRowStarted = true;
      }
      if (name === 'pre' && preformatted++ === 0) write('```\n');
      if (name === 'img' && alt) write(`[image: ${alt}]`);
      if (name !== 'a' || !href || href.startsWith('#') || preformatted > 0 || link) return;
      link = URL.parse(href, base)?.href.match(/^https?:.*/)?.[0];
      if (link) marker += '[';
    },
    ontext(text) {
      if (unseen > 0) return;
      if (preformatted > 0) return write(text.replaceAll('\r\n', '\n'));
      const words = text.replace(/\s+/g, ' ');
      if (words.startsWith(' ')) separate(' ');
      if (words.trim()) write(words.trim());
      if (words.endsWith(' ')) separate(' ');
    },
    onclosetag(name) {
      depth--;
      if (UNSEEN.has(name)) unseen--;
      if (unseen > 0) return;
      if (name === 'a' && link) {
        if (marker.endsWith('[')) marker = marker.slice(0, -1);
        else parts.push(`](${link})`);
        link = undefined;
      }
      if (name === 'pre' && --preformatted === 0) parts.push('\n```');
      if (name === 'li' || /^h[1-6]$/.test(name)) marker = '';
      border(name);
    },
  });
  parser.end(html);
  return parts.join('');
}
