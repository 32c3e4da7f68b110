import type { ReactNode } from 'react';
import { Contract } from '@/components/agents/contract';
import { CopyButton } from '@/components/ui/copy-button';
import { Prose } from '@/components/ui/prose';
import { Section } from '@/components/ui/section';
import { curlFor } from './curl';
import { type ApiDocument, answersOf, type Content, type Route } from './document';
import { shapesOf } from './shapes';

const PLACES = { path: 'In the path', query: 'Query', header: 'Headers' };

export function RouteDetails({ document, route }: { document: ApiDocument; route: Route }): ReactNode {
  const command = curlFor(document, route, location.origin);
  const [answer, ...others] = answersOf(document, route);
  return (
    <div className="space-y-4 px-3 pt-1 pb-4">
      {route.description && (
        <p className="wrap-anywhere text-muted">
          <Prose text={route.description} />
        </p>
      )}
      <Section title="Example" aside={<CopyButton label="Copy the command" text={() => command} />}>
        <pre className="wrap-anywhere whitespace-pre-wrap rounded-lg border bg-sunken px-3 py-2 font-mono text-xs">
          {command}
        </pre>
      </Section>
      {Object.entries(PLACES).map(([place, title]) => {
        const here = route.parameters.filter((parameter) => parameter.in === place);
        const properties = Object.fromEntries(
          here.map(({ name, schema, description = '' }) => [name, { ...schema, description }]),
        );
        const required = here.filter((parameter) => parameter.required).map(({ name }) => name);
        const content = { parameters: { schema: { properties, required } } };
        return here.length > 0 && <Part key={place} title={title} content={content} document={document} />;
      })}
      {route.requestBody && <Part title="Body" content={route.requestBody.content} document={document} />}
      {answer && <Part title={`Answer: ${answer.status}`} content={answer.content} document={document} />}
      <Section title="Other answers">
        <dl className="grid grid-cols-[3rem_minmax(0,1fr)] gap-y-1 text-xs">
          {others.map(({ status, description }) => (
            <div key={status} className="contents">
              <dt className="font-mono">{status === 'default' ? '5xx' : status}</dt>
              <dd className="text-muted">
                <Prose text={description} />
              </dd>
            </div>
          ))}
        </dl>
      </Section>
    </div>
  );
}

function Part({ title, content, document }: { title: string; content: Content; document: ApiDocument }): ReactNode {
  const schema = Object.values(content)[0]?.schema;
  const types = Object.keys(content).filter((type) => type !== '*/*');
  return (
    <Section title={title}>
      {!schema && <p className="text-muted text-xs">The bytes of a file, as {types.join(' or ') || 'any type'}.</p>}
      {schema &&
        shapesOf(document, schema).map((shape, index) => (
          <div key={index}>
            {index > 0 && <p className="py-1 pl-3 text-faint text-xs">or</p>}
            <Contract label={title} shape={shape} />
          </div>
        ))}
    </Section>
  );
}
