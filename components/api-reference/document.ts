import { NO_ANSWER } from '@/components/api/client';
import { hasWords } from '@/components/ui/has-words';
import type { JsonObject } from '@/lib/json';
import type { Role } from '@/lib/roles';

// As much of OpenAPI as the server's document uses.

export const DOCUMENT_PATH = '/api/v1/openapi.json';

/** By media type. Only JSON has a schema. */
export type Content = Record<string, { schema?: JsonObject }>;

interface Answer {
  description: string;
  content: Content;
}

interface Operation {
  operationId: string;
  tags: string[];
  summary: string;
  description?: string;
  'x-role': Role | null;
  parameters: { name: string; in: string; required?: boolean; description?: string; schema: JsonObject }[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, Answer | { $ref: string }>;
}

export interface ApiDocument {
  tags: { name: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: { responses: Record<string, Answer>; schemas: JsonObject };
}

export interface Route extends Operation {
  method: string;
  path: string;
}

export async function fetchDocument(): Promise<ApiDocument> {
  const response = await fetch(DOCUMENT_PATH).catch(() => Promise.reject(new Error(NO_ANSWER)));
  if (!response.ok) throw new Error(`The server answered with ${response.status}.`);
  return response.json();
}

/** The routes that hold every word of `text`, by tag. */
export function groupRoutes({ tags, paths }: ApiDocument, text: string): [tag: string, routes: Route[]][] {
  const routes = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
    )
    .filter(({ method, path, summary, description = '' }) =>
      hasWords(`${method} ${path} ${summary} ${description}`, text),
    );
  return tags
    .map(({ name }): [string, Route[]] => [name, routes.filter((route) => route.tags.includes(name))])
    .filter(([, members]) => members.length > 0);
}

export function answersOf({ components }: ApiDocument, { responses }: Route): (Answer & { status: string })[] {
  return Object.entries(responses).flatMap(([status, given]) => {
    const answer = '$ref' in given ? components.responses[given.$ref.split('/').at(-1) ?? ''] : given;
    return answer ? { ...answer, status } : [];
  });
}
