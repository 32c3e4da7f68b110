import { expect, test } from 'vitest';
import { SECRET } from '../../testing/call';
import { ask } from '../testing/conversation';
import { byTurn, read, submit } from '../testing/messages-server';
import { refusal, workspace } from '../tools/testing/workspace';
import { attachmentsOf } from './attachments';
import { docxText } from './docx';
import { docxOf, pdfOf, pngOf } from './testing/samples';

const ALL = { images: true, documents: true };
const NONE = { images: false, documents: false };
const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;
const paragraph = (text, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;

test('a PDF goes as it is where the provider takes one and it holds no secret, and otherwise as text', async () => {
  const files = {
    'a.pdf': pdfOf(['First', 'Second']),
    'key.pdf': pdfOf([SECRET]),
    'scan.pdf': pdfOf(['']),
    'bad.pdf': 'x',
    'mixed.pdf': pdfOf(['Latin'], { chinese: true }),
  };
  const [native, plain] = [workspace(files, { supports: ALL }), workspace(files, { supports: NONE })];
  expect(await native.use('Read', { file_path: 'a.pdf' })).toMatchObject({
    text: 'a.pdf is a PDF of 2 pages.',
    media: [{ mediaType: 'application/pdf', base64: files['a.pdf'].toString('base64') }],
  });
  expect(await native.text('Read', { file_path: 'a.pdf', pages: '2-9' })).toBe('1\t[Page 2 of 2]\n2\tSecond');
  expect(await attachmentsOf({}, 'key.pdf', native.scope, ALL)).toEqual([
    { text: 'The text of key.pdf:\n\n[Page 1 of 1]\n«secret:TOKEN»\n' },
  ]);
  expect(await plain.text('Read', { file_path: 'mixed.pdf' })).toMatch(/text is missing.*Latin/s);
  expect(await plain.use('Read', { file_path: 'scan.pdf' })).toEqual(refusal('no text to extract'));
  expect(await native.use('Read', { file_path: 'bad.pdf' })).toEqual(refusal('not a PDF'));
});

test('a Word file keeps headings, lists and tables, and loses deleted text', () => {
  const cell = (text) => `<w:tc>${paragraph(text)}</w:tc>`;
  const body = [
    paragraph('合同', '<w:pStyle w:val="Heading2"/><w:tabs><w:tab/></w:tabs>'),
    paragraph('A &amp; B', '<w:numPr/>'),
    `<w:p>${run('Pay ')}<w:del>${run('10')}</w:del><w:ins>${run('20')}</w:ins><w:r><w:tab/></w:r>${run('now')}</w:p>`,
    `<w:tbl><w:tr>${cell('a')}${cell('b')}</w:tr></w:tbl>`,
  ];
  expect(docxText(docxOf(body.join(''))).text).toBe('## 合同\n- A & B\nPay 20\tnow\n| a | b |');
});

test('a Word file is not unpacked past the limit, or past the size that it declares', () => {
  const declaring = (size) => {
    const zip = docxOf(paragraph('a'.repeat(100_000)), { level: size > 500 ? 0 : 6 });
    zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
    return zip;
  };
  expect(() => docxText(declaring(2 ** 27))).toThrow('unpacks to over 64 MB');
  expect(() => docxText(declaring(500))).toThrow('damaged');
  expect(() => docxText(Buffer.from('plain'))).toThrow('not a .docx file');
});

test('an image is known by its content, and refused where the provider would refuse it', async () => {
  const files = {
    'a.jpg': pngOf(3, 2),
    'wide.png': pngOf(8_001, 1),
    'bad.png': 'x',
    'big.png': Buffer.alloc(4e6),
    'a.doc': '',
  };
  const { use } = workspace(files, { supports: ALL });
  expect(await use('Read', { file_path: 'a.jpg' })).toMatchObject({ media: [{ mediaType: 'image/png' }] });
  const faults = {
    'wide.png': '8001 × 1',
    'bad.png': 'not a sound',
    'big.png': '3.75 MB',
    'a.doc': 'Save it as .docx',
  };
  for (const [file_path, words] of Object.entries(faults))
    expect(await use('Read', { file_path })).toEqual(refusal(words));
  expect(await workspace(files).use('Read', { file_path: 'a.jpg' })).toEqual(refusal('takes none'));
});

test('inputs are attached if the schema says so, or if they are the path of a document in the project', async () => {
  const { scope } = workspace({
    'a.docx': docxOf(paragraph('你好')),
    'a.png': pngOf(1, 1),
    'a.csv': '\uFEFFa,b\r\n',
    'private.png': pngOf(1, 1),
    'long.txt': 'a'.repeat(500_000),
  });
  const inputSchema = {
    properties: { files: { items: { $ref: '#/$defs/file' } } },
    $defs: { file: { anyOf: [{ format: 'file' }] } },
  };
  const texts = async (inputs) => (await attachmentsOf({ inputSchema }, inputs, scope, ALL)).map(({ text }) => text);
  expect(await texts({ files: ['a.csv', 'a.png'], same: 'a.png', contract: 'a.docx' })).toEqual([
    'The text of a.csv:\n\na,b\n',
    'a.png is an image of 1 × 1 pixels.',
    'The text of a.docx:\n\n你好',
  ]);
  const outside = `${workspace({ 'b.png': pngOf(1, 1) }).dir}/b.png`;
  expect(await texts({ a: 'a.csv', b: 'see a.png', c: 'gone.pdf', d: 'private.png', outside })).toEqual([]);
  const faults = { 'gone.pdf': 'no file gone.pdf', 'private.png': 'Not yours', 'long.txt': '500,000 characters' };
  for (const [file, words] of Object.entries(faults)) {
    expect(await attachmentsOf({ inputSchema }, { files: ['a.png', file] }, scope, ALL)).toEqual([refusal(words)]);
  }
});

test('a model gets an input file with its task, and another through Read', async () => {
  const files = { 'lease.pdf': pdfOf(['Due in May']), 'plan.png': pngOf(2, 2) };
  const replies = [[read('plan.png')], [submit({ label: 'May' })]];
  const options = { inputs: { contract: 'lease.pdf' }, workDir: workspace(files).dir };
  const { bodies, output } = await ask(byTurn(replies), { tools: ['Read'] }, options);
  const block = (type, file) =>
    expect.objectContaining({ type, source: expect.objectContaining({ data: files[file].toString('base64') }) });
  expect(bodies[0].messages[0].content).toContainEqual(block('document', 'lease.pdf'));
  expect(bodies[1].messages[2].content[0].content).toContainEqual(block('image', 'plan.png'));
  expect(output).toEqual({ label: 'May' });
});
