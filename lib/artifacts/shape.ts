import { objectShape, type Shape, UNKNOWN } from '@/lib/routine/shape';
import type { ArtifactType } from './artifact';
import type { ArtifactDraft } from './read';

const text = (description: string): Shape => ({ types: ['string'], description });

const COMMON = {
  name: text("The artifact's name."),
  type: text('file, memory or s3-object.'),
  sha256: text('The SHA-256 of what is stored, in hexadecimal.'),
  size: { types: ['integer'], description: 'In bytes.' },
  mime_type: text('Its media type.'),
} satisfies Record<string, Shape>;
const PATH = { path: text('Where a step finds the file.') };
const BY_TYPE: Record<ArtifactType, Record<string, Shape>> = {
  file: PATH,
  memory: { value: { description: 'What it holds.' } },
  's3-object': { ...PATH, bucket: text('Its bucket.'), key: text('Its key.'), url: text('As s3://BUCKET/KEY.') },
};
const EARLIER = { ...COMMON, run: text('The id of the run that stored it.') };

const FOREIGN = objectShape(
  Object.entries({ ...EARLIER, ...BY_TYPE.memory, ...BY_TYPE['s3-object'] }),
  "Another routine's newest artifact.",
);

function shapeOf({ type, description }: ArtifactDraft): Shape {
  if (!type) return UNKNOWN;
  const previous =
    type === 'memory'
      ? { description: 'Its value in the last successful run.' }
      : objectShape(Object.entries({ ...EARLIER, ...BY_TYPE[type] }), 'The same artifact of the last successful run.');
  return objectShape(
    Object.entries({ ...BY_TYPE[type], ...COMMON, previous }),
    description ?? `An artifact of type ${type}.`,
  );
}

/** What templates see as `artifacts`. Its names have a rule of their own. */
export function artifactsShape(drafts: ArtifactDraft[] = []): Shape {
  const fields = drafts.flatMap((draft) => (draft.name ? [[draft.name.text, shapeOf(draft)] as const] : []));
  return {
    ...objectShape(fields, 'The artifacts, by name, and those of others as ROUTINE/NAME.'),
    otherFields: FOREIGN,
  };
}
