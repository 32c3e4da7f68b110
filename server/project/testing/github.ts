import { serve } from '@/server/platform/http/testing/loopback';

export const TOKEN = 'a-token-for-tests';
const USERS = { [`Bearer ${TOKEN}`]: { id: 1, type: 'User' }, 'Bearer ghs_app': { id: 2, type: 'Bot' } };

/**
 * A part of GitHub Enterprise's REST API on loopback, for the repository acme/app. `refusals[METHOD]` answers the next
 * request of that method, and `linksTo` is the origin that links to other pages name.
 */
export async function serveGitHub({ starred = [], comments = [], linksTo = undefined } = {}) {
  const [pulls, refusals] = [[], {}];
  const server = await serve((request, response) => {
    const url = new URL(request.url, linksTo ?? server.url);
    const query = Object.fromEntries(url.searchParams);
    request.query = query;
    const body = request.body && JSON.parse(request.body);
    const user = USERS[request.headers.authorization];
    const send = (status, value, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const invalid = (message) => send(422, { message: 'Validation Failed', errors: [{ code: 'custom', message }] });
    const sendPage = (items, wrap = (part) => part) => {
      const [page, size] = [Number(query.page ?? 1), Math.min(Number(query.per_page ?? 30), 100)];
      const last = Math.ceil(items.length / size);
      const pages = { ...(page > 1 && { prev: page - 1 }), ...(page < last && { next: page + 1, last }) };
      const links = Object.entries(pages).map(([rel, number]) => {
        url.searchParams.set('page', number);
        return `<${url}>; rel="${rel}"`;
      });
      send(200, wrap(items.slice((page - 1) * size, page * size)), links.length > 0 && { link: links.join(', ') });
    };

    const refusal = refusals[request.method];
    delete refusals[request.method];
    if (refusal) return send(refusal.status, { message: refusal.message }, refusal.headers);
    const route = `${request.method} ${url.pathname.replace('/api/v3/', '/').replace(/\d+/, 'N')}`;
    const id = Number(url.pathname.split('/').at(-1));
    if (!user && (request.headers.authorization || !route.startsWith('GET /users/')))
      return send(401, { message: 'Bad credentials' });
    if ([...(body?.body ?? '')].length > 65_536) return invalid('Body is too long (maximum is 65536 characters)');
    if (body?.body?.isWellFormed() === false) return send(400, { message: 'Problems parsing JSON' });

    switch (route) {
      case 'GET /user':
        return user.type === 'Bot' ? send(403, { message: 'Resource not accessible by integration' }) : send(200, user);
      case 'GET /user/starred':
      case 'GET /users/ada/starred':
        return sendPage(starred);
      case 'GET /search/repositories':
        return sendPage(starred, (items) => ({ total_count: starred.length, items }));
      case 'GET /repos/acme/app':
        return send(200, { default_branch: 'trunk' });
      case 'GET /repos/acme/app/issues/N/comments':
        return sendPage(comments);
      case 'POST /repos/acme/app/issues/N/comments':
        comments.push({ ...body, user, id: comments.length, html_url: `${server.url}/#comment-${comments.length}` });
        return send(201, comments.at(-1));
      case 'PATCH /repos/acme/app/issues/comments/N':
        return send(200, Object.assign(comments[id], body));
      case 'GET /repos/acme/app/pulls': {
        const hasHead = ({ head }) => !query.head.includes(':') || head.label === query.head;
        return sendPage(pulls.filter((pull) => hasHead(pull) && pull.base.ref === query.base));
      }
      case 'POST /repos/acme/app/pulls': {
        const [head, base] = [{ label: body.head, ref: body.head.split(':').at(-1) }, { ref: body.base }];
        if (head.ref === base.ref) return invalid(`No commits between ${base.ref} and ${head.ref}`);
        const number = pulls.length + 1;
        pulls.push({ ...body, head, base, number, html_url: `${server.url}/pull/${number}` });
        return send(201, pulls.at(-1));
      }
      case 'PATCH /repos/acme/app/pulls/N':
        return send(200, Object.assign(pulls[id - 1], body));
      default:
        return send(404, { message: 'Not Found' });
    }
  });
  return { url: `${server.url}/api/v3`, requests: server.requests, comments, pulls, refusals };
}
