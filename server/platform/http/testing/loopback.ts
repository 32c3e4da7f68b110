import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Serves `respond(request, response)` on loopback until the test ends. `request.body` is already read. */
export async function serve(respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    request.body = await text(request);
    requests.push(request);
    respond(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  // Playwright cannot load Vitest, so its specs close the server themselves.
  if (process.env.VITEST) (await import('vitest')).onTestFinished(close);
  return { url: `http://127.0.0.1:${port}`, port, requests, server, close };
}
