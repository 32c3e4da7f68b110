import { crc32, deflateSync } from 'node:zlib';
import { zipSync } from 'fflate';

const CHINESE_FONT =
  '<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor<</FontName/STSong-Light>>>>]>>';

/** One page for each text. `chinese` adds a character in a font that is not embedded. */
export function pdfOf(pages, { chinese = false } = {}) {
  const font = `<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/C${CHINESE_FONT}>>>>`;
  const kids = pages.map((_, n) => `${3 + 2 * n} 0 R`).join(' ');
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Kids[${kids}]/Count ${pages.length}>>`,
    ...pages.flatMap((page, n) => {
      const content = deflateSync(`BT /F 12 Tf 20 700 Td (${page}) Tj ${chinese ? '/C 12 Tf <597d> Tj' : ''} ET`);
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources${font}/Contents ${4 + 2 * n} 0 R>>`,
        `<</Length ${content.length}/Filter/FlateDecode>>\nstream\n${content.toString('latin1')}\nendstream`,
      ];
    }),
  ];
  let [text, table] = ['%PDF-1.4\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [n, object] of objects.entries()) {
    table += `${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${n + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${text.length}\n%%EOF`;
  return Buffer.from(text + table + trailer, 'latin1');
}

export function docxOf(body, options) {
  return Buffer.from(
    zipSync({ 'word/document.xml': Buffer.from(`<w:document><w:body>${body}</w:body></w:document>`) }, options),
  );
}

export function pngOf(width, height) {
  const word = (number) => Buffer.from(number.toString(16).padStart(8, '0'), 'hex');
  const chunk = (name, data) => {
    const named = Buffer.concat([Buffer.from(name), data]);
    return [word(data.length), named, word(crc32(named))];
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.from([8, 0, 0, 0, 0])])),
    ...chunk('IDAT', deflateSync(Buffer.alloc((width + 1) * height))),
    ...chunk('IEND', Buffer.alloc(0)),
  ]);
}
