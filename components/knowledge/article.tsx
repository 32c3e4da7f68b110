import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Badge } from '@/components/ui/badge';
import { CodeBlock, HEADING_CLASS, Markdown } from '@/components/ui/markdown';
import { Notice } from '@/components/ui/notice';
import { NotFound } from '@/components/ui/states';

type Details = Outputs['knowledge']['get'];

export function Article({ errorType }: { errorType: string }): ReactNode {
  const query = useQuery(api.knowledge.get.queryOptions({ errorType }));
  const notFound = (
    <NotFound title={`There is no article on ${errorType}`} href="/knowledge" label="All articles">
      To write one, add <code>knowledge/{errorType}.md</code> to the project.
    </NotFound>
  );
  return (
    <Loaded query={query} what="the article" notFound={notFound}>
      {(details) => <Text {...details} />}
    </Loaded>
  );
}

function Text(details: Details): ReactNode {
  const { errorType, title, markdown, file, isOwn, replacesBundled, rules } = details;
  return (
    <article
      aria-label={errorType}
      className="wrap-anywhere mx-auto w-full max-w-3xl space-y-2.5 p-4 leading-relaxed md:p-6"
    >
      <header>
        <h2 className="font-semibold text-xl">{title}</h2>
        <div className="mt-1 flex flex-wrap items-center gap-2 text-muted text-xs">
          <code>{errorType}</code>
          <Badge tone={isOwn ? 'accent' : 'neutral'}>{isOwn ? 'Project' : 'Bundled'}</Badge>
          {file && `From ${file}${replacesBundled ? ', in the place of the bundled article' : ''}`}
        </div>
      </header>
      {markdown ? (
        <Markdown withoutTitle text={markdown} />
      ) : (
        <Notice tone="neutral">
          This error has a rule but no article. To explain it, add <code>knowledge/{errorType}.md</code> with the
          sections Root Cause, Evidence and Fixes.
        </Notice>
      )}
      <section aria-label="Automatic fixes" className="mt-6 space-y-2.5 border-t">
        <h3 className={HEADING_CLASS}>Automatic fixes</h3>
        <AutomaticFixes {...details} />
      </section>
      <section aria-label="Rule" className="space-y-2.5">
        <h3 className={HEADING_CLASS}>Rule</h3>
        {rules.length === 0 && <p className="text-muted">No rule looks for this in an error's text.</p>}
        {rules.map(({ file: home = 'Bundled', source }) => (
          <figure key={home}>
            <figcaption className="mb-1 text-faint text-xs">{home}</figcaption>
            <CodeBlock text={source.trim()} />
          </figure>
        ))}
      </section>
    </article>
  );
}

export function AutomaticFixes({
  fixes,
  isNeverHealed,
}: Pick<Details, 'fixes'> & { isNeverHealed?: boolean }): ReactNode {
  if (isNeverHealed)
    return <p className="text-muted">This error is never healed. The step fails, and a review opens.</p>;
  if (fixes.length === 0) return <p className="text-muted">None. A step that meets this error is not retried.</p>;
  return (
    <ul className="space-y-1.5">
      {fixes.map(({ action, parameters = {}, patch = [], when, file }, index) => (
        <li key={index} className="flex flex-wrap items-center gap-x-2 text-muted text-xs">
          <Badge tone="heal">{action}</Badge>
          {Object.entries(parameters).map(([name, value]) => (
            <code key={name}>{`${name}: ${JSON.stringify(value)}`}</code>
          ))}
          {patch.length > 0 && <code>{patch.map(({ op, path }) => `${op} ${path}`).join(', ')}</code>}
          {when && (
            <span>
              when <code>{when}</code>
            </span>
          )}
          {file && <span className="text-faint">from {file}</span>}
        </li>
      ))}
    </ul>
  );
}
