import { ProtocolError, Server } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

const text = (value) => ({ content: [{ type: 'text', text: value }] });

const TOOLS = {
  echo: ({ word }) => text(word),
  about: () => text(JSON.stringify({ pid: process.pid, args: process.argv.slice(3), env: process.env })),
  'files.read': () => text('dotted'),
  files_read: () => text('plain'),
  ['long'.repeat(20)]: () => text('long'),
  picture: () => ({
    content: [
      // The start of a JPEG.
      { type: 'image', mimeType: 'image/png', data: '/9j/4AAQ' },
      { type: 'audio', mimeType: 'audio/wav', data: 'aGk=' },
    ],
  }),
  refuse: () => ({ ...text('No such issue.'), isError: true }),
  fault() {
    throw new ProtocolError(-32602, 'Bad arguments');
  },
  hang: (_, signal) => new Promise(() => signal.addEventListener('abort', () => console.error('cancelled'))),
  crash() {
    console.error('out of luck');
    process.exit(3);
  },
};

/** A server of the official SDK that lists its tools four to a page. */
export function createServer() {
  const server = new Server({ name: 'test', version: '1.0.0' }, { capabilities: { tools: {} } });
  const tools = Object.keys(TOOLS).map((name) => ({
    name,
    inputSchema: { type: 'object', properties: { word: { type: 'string', pattern: '^(?!-)' } } },
    ...(name === 'echo' && { outputSchema: { type: 'object', required: ['never given'] } }),
    annotations: { readOnlyHint: name === 'echo' },
  }));
  server.setRequestHandler('tools/list', ({ params }) => {
    const [from, to] = [Number(params?.cursor ?? 0), Number(params?.cursor ?? 0) + 4];
    return { tools: tools.slice(from, to), nextCursor: to < tools.length ? String(to) : undefined };
  });
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
    TOOLS[params.name](params.arguments, mcpReq.signal),
  );
  return server;
}

if (process.argv[2] === 'stdio') {
  console.log('A banner, which is no message.\n{"level":"info"}');
  await createServer().connect(new StdioServerTransport());
}
