import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, printJson } from '../terminal';

export async function commentOnRun(id: string, text: string, options: CommonOptions): Promise<number> {
  const comment = await withClient(options, (client) => client.comments.add.mutate({ kind: 'run', id, text }));
  if (options.json) printJson(comment);
  else console.log(`Commented on run ${id}.`);
  return EXIT.succeeded;
}

export async function listComments(id: string, options: CommonOptions): Promise<number> {
  const comments = await withClient(options, (client) => client.comments.list.query({ kind: 'run', id }));
  const blocks = comments.map(({ author, created_at, text }) =>
    harmless(`${author}, ${new Date(created_at).toLocaleString('sv')}\n${text.replace(/^/gm, '  ')}`),
  );
  if (options.json) printJson(comments);
  else console.log(blocks.join('\n\n') || `No comments yet. Add one with "routinely runs comment ${id} TEXT".`);
  return EXIT.succeeded;
}
