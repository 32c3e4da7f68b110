import { Braces, ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useRef } from 'react';
import { useDocument } from '@/components/designer/document/context';
import { watchedOutput } from '@/components/designer/run/watched-run';
import { IconButton } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { type Json, TYPE_NAMES, textOf } from '@/lib/json';
import { fieldChoices } from '@/lib/routine/assist/field-choices';
import type { JsonSchema } from '@/lib/routine/model';
import type { Shape } from '@/lib/routine/shape';
import type { Site } from '@/lib/routine/sites';
import { useForm } from '../form/context';
import { type Option, Picker } from '../form/picker';
import { plainAt, removing, type Spot, setting, writtenAt } from '../form/spot';
import { type Cursor, TextBox } from '../form/text-box';
import { isReference, readTyped } from './literals';
import { begunPath, completePath, writeReference } from './write-reference';

/** How the language reads a text. Without one, it is taken as it is, and references mean nothing. */
export type Reading = Pick<Site, 'syntax' | 'place'>;

export const TEXT: Shape = { types: ['string'] };

interface ScalarBoxProps extends Pick<ComponentProps<typeof TextBox>, 'kind' | 'placeholder' | 'isFresh'> {
  spot: Spot;
  shape: Shape;
  reading?: Reading;
  /** It is a row that someone added, so emptying it leaves empty text. Any other key is then removed. */
  isKept?: boolean;
  /** It is read by people or a model, and so is not set in the font for code. */
  isProse?: boolean;
  /** Puts one of the shape's choices into words. */
  explain?: (choice: string) => string;
}

/** One value as text: a literal, a reference, or both. */
export function ScalarBox({
  spot,
  shape,
  reading,
  isKept,
  isProse,
  explain,
  placeholder,
  ...rest
}: ScalarBoxProps): ReactNode {
  const document = useDocument();
  const value = plainAt(spot);
  const written = typeof value === 'object' && value !== null ? textOf(value) : writtenAt(spot);
  // The line break that ends a `|` block is kept out of sight, or typing on after it would turn the block into `|-`.
  const ending = rest.kind === 'lines' && written.endsWith('\n') ? '\n' : '';
  const stored = written.slice(0, written.length - ending.length);
  const before = useRef({ value, ending });

  function commit(text: string, undoGroup: string): string | undefined {
    if (text === '' && !isKept) return spot.node && document.apply(removing(spot), { undoGroup });
    const choice = shape.choices?.find((option) => textOf(option) === text);
    const next =
      choice === undefined ? readTyped(text + before.current.ending, shape.types, before.current.value) : choice;
    return next === value ? undefined : document.apply(setting(spot, next), { undoGroup });
  }

  const choices = literalChoices(shape);
  const blank = value === null ? 'null' : value === '' && !isKept ? 'empty text' : undefined;
  return (
    <TextBox
      {...rest}
      stored={stored}
      commit={commit}
      // Whoever clears a field to type it anew should keep the key's place and comment.
      waits={(text) => text === '' && !isKept}
      placeholder={
        blank ?? placeholder ?? textOf(shape.schema?.default ?? shape.description?.replaceAll('`', '') ?? '')
      }
      className={cn(!isProse && 'font-mono', rest.kind === 'lines' && 'min-h-16')}
      onBegin={() => {
        before.current = { value, ending };
      }}
      accessory={
        reading || choices.length > 0
          ? (cursor) => <ValuePicker shape={shape} reading={reading} explain={explain} value={value} cursor={cursor} />
          : undefined
      }
    />
  );
}

function literalChoices({ choices, types }: Shape): Json[] {
  if (!choices) return types?.includes('boolean') && types.length <= 2 ? [true, false] : [];
  // `get` beside `GET` adds nothing to a menu.
  const isTwin = (choice: Json): boolean =>
    typeof choice === 'string' && choice !== choice.toUpperCase() && choices.includes(choice.toUpperCase());
  return choices.filter((choice) => !isTwin(choice));
}

/** The fields that may be read at a place, as a picker's options. */
export function useReferences(): (
  place: Reading['place'],
  wanted: JsonSchema | undefined,
  pick: (path: string) => void,
) => Option[] {
  const { analysis, step } = useForm();
  return (place, wanted, pick) =>
    fieldChoices(analysis, step?.id?.text, wanted, place, watchedOutput).map(({ path, type, description }) => ({
      name: path,
      aside: type.replaceAll('string', TYPE_NAMES.string).replaceAll('array', TYPE_NAMES.array),
      description,
      pick: () => pick(path),
    }));
}

export const NO_REFERENCES = 'No input and no earlier step has a field of this type.';

interface ValuePickerProps extends Pick<ScalarBoxProps, 'shape' | 'reading' | 'explain'> {
  value: Json | undefined;
  cursor: Cursor;
}

function ValuePicker({ shape, reading, explain, value, cursor }: ValuePickerProps): ReactNode {
  const references = useReferences();
  const choices = literalChoices(shape);
  const takesText = choices.length === 0 && (shape.types?.includes('string') ?? true);
  // Within text any value can be written, but a reference that stands alone keeps its type.
  const hasText = typeof value === 'string' && value !== '' && !isReference(value);
  const isWithinText = reading?.syntax !== 'template' || (takesText && hasText);
  const isCondition = reading?.syntax === 'condition';

  function write(path: string): void {
    if (isWithinText) cursor.write(...completePath(path, cursor.sides(), isCondition));
    else cursor.replace(writeReference(path, '', ''));
  }

  const options = (): Option[] => [
    ...choices.map(textOf).map((name) => ({ name, description: explain?.(name), pick: () => cursor.replace(name) })),
    ...(reading ? references(reading.place, isWithinText ? undefined : shape.schema, write) : []),
  ];
  const firstSearch = (): string => (isWithinText ? begunPath(cursor.sides()[0], isCondition) : '');
  const label = choices.length > 0 ? 'Choose a value' : 'Insert a reference';
  return (
    <Picker label={label} options={options} firstSearch={firstSearch} empty={NO_REFERENCES} onPicked={cursor.focus}>
      <IconButton
        label={label}
        title={`${label} (Ctrl+Space)`}
        icon={choices.length > 0 ? ChevronDown : Braces}
        className="size-6 rounded-sm text-faint"
      />
    </Picker>
  );
}
