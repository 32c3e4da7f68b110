import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { printJson } from '../terminal';

export async function signIn(options: CommonOptions): Promise<number> {
  const link = await withClient(options, (client) => client.session.createLink.mutate());
  if (options.json) printJson({ link });
  else console.log(link);
  return EXIT.succeeded;
}
