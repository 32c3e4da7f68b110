import { type Command, Option } from 'commander';
import { REVIEW_KINDS } from '@/lib/review/review';
import { collect, handledBy, limitOption, reporting, showingProgress } from './options';

export function addReviews(program: Command): void {
  const reviews = program.command('reviews').description('see what waits for a person, and decide');
  reporting(reviews, 'list', 'list the open reviews, newest first')
    .option('--closed', 'the closed ones instead')
    .addOption(new Option('--mine', 'only those that wait for you').conflicts('closed'))
    .addOption(new Option('--kind <kind>', 'only reviews of this kind').choices(REVIEW_KINDS))
    .option('--routine <name>', 'only reviews of this routine')
    .option('--run <run>', 'only reviews of this run')
    .addOption(limitOption(200))
    .action(handledBy(async () => (await import('../commands/reviews')).listReviews));
  reporting(reviews, 'show <review>', "show a review's report and the decisions that it allows").action(
    handledBy(async () => (await import('../commands/reviews')).showReview),
  );
  reporting(reviews, 'assign <review> [person]', 'give a review to a person; with no person, to nobody').action(
    handledBy(async () => (await import('../commands/share-review')).assign),
  );
  reporting(reviews, 'claim <review>', 'take a review that nobody has').action(
    handledBy(async () => (await import('../commands/share-review')).claim),
  );
  reporting(reviews, 'comment <review> <text>', 'comment on a review').action(
    handledBy(async () => (await import('../commands/share-review')).comment),
  );

  function deciding(name: 'approve' | 'reject' | 'retry' | 'supply' | 'skip', description: string): Command {
    return showingProgress(reporting(reviews, `${name} <review>`, description))
      .option('--comment <text>', 'kept with the decision')
      .option('--hash <hash>', 'refuse unless the review is still as "reviews show" printed it with this hash')
      .option('--wait', 'stay while the run waits for a timer or a person')
      .action(handledBy(async () => (await import('../commands/decide'))[name]));
  }

  deciding(
    'approve',
    'approve a step, a tool call or a publish request, raise a budget, accept a patch or a suggestion, or retry',
  )
    .option('--input <name=value>', 'a value of the form, or max_cost=USD; may be repeated', collect)
    .option('--inputs <file>', "a JSON file of the form's values; - is standard input")
    .option('--again', 'repeat the step although it may have taken effect');
  deciding('reject', 'refuse an approval, a tool call, a budget, a patch or a suggestion, or let a failure stand');
  deciding('retry', 'run the step, or its call that was cut off, again')
    .option('--input <name=value>', 'replaces one input of the step; may be repeated', collect)
    .option('--inputs <file>', 'a JSON file of inputs to replace, where null removes one; - is standard input')
    .option('--env-file <file>', 'fresh secrets and the model key, as NAME=value lines');
  deciding('supply', "give the step's output, so that it counts as succeeded")
    .addOption(new Option('--output <json>', 'the output').conflicts('outputFile'))
    .option('--output-file <file>', 'a JSON file of the output; - is standard input');
  deciding('skip', 'skip the step and those that depend on nothing else, or its call that was cut off');
}
