import { type ChangeEvent, type KeyboardEvent, type ReactNode, useId } from 'react';
import { FileField } from '@/components/artifacts/file-field';
import { cn } from '@/components/ui/cn';
import { FIELD_CLASS, isComposing, Select } from '@/components/ui/fields';
import { Prose } from '@/components/ui/prose';
import { Switch } from '@/components/ui/switch';
import { filesTakenBy } from '@/lib/artifacts/copies';
import { declaredTypes, nameTypes, textOf } from '@/lib/json';
import type { JsonSchema } from '@/lib/routine/model';
import { fieldKindOf } from './input-values';

interface InputFieldProps {
  name: string;
  schema: JsonSchema;
  text: string;
  problem: string | undefined;
  /** An input with `format: file` is an upload, and not a path. */
  uploads?: boolean;
  onChange: (text: string) => void;
}

export function InputField({ name, schema, text, problem, uploads, onChange }: InputFieldProps): ReactNode {
  const id = useId();
  const kind = fieldKindOf(schema);
  const files = uploads ? filesTakenBy(schema) : undefined;
  const types = declaredTypes(schema);
  const required = schema.default === undefined && kind !== 'boolean';
  const shared = {
    id,
    'aria-required': required,
    'aria-invalid': problem !== undefined,
    'aria-describedby': `${id}-help`,
  };
  const typed = {
    ...shared,
    value: text,
    onChange: (event: ChangeEvent<{ value: string } & Element>) => onChange(event.target.value),
  };

  function control(): ReactNode {
    if (files) return <FileField {...shared} multiple={files === 'many'} text={text} onChange={onChange} />;
    switch (kind) {
      case 'choice':
        return (
          <Select {...typed}>
            {(text === '' || schema.default === null) && <option value="">{required ? 'Choose…' : 'None'}</option>}
            {[schema.enum ?? []].flat().map((choice) => (
              <option key={textOf(choice)} value={textOf(choice)}>
                {textOf(choice)}
              </option>
            ))}
          </Select>
        );
      case 'boolean':
        return <Switch {...shared} isOn={text === 'true'} onChange={(isOn) => onChange(String(isOn))} />;
      case 'json':
        return (
          <textarea
            {...typed}
            rows={3}
            spellCheck={false}
            placeholder="JSON"
            className={cn(AREA_CLASS, 'min-h-16 font-mono text-xs')}
          />
        );
      case 'number':
        // Not `type="number"`, which rounds long integers and hides what it cannot read.
        return (
          <input
            {...typed}
            autoComplete="off"
            onKeyDown={submitOnEnter}
            className={cn(FIELD_CLASS, 'block h-8 tabular-nums')}
          />
        );
      case 'text':
        // An `input` would drop the line breaks of pasted text.
        return <textarea {...typed} rows={1} onKeyDown={submitOnEnter} className={cn(AREA_CLASS, 'resize-none')} />;
    }
  }

  return (
    <div className="space-y-1.5">
      <div className="flex items-baseline justify-between gap-3">
        <label htmlFor={id} className="wrap-anywhere font-medium">
          {typeof schema.title === 'string' ? schema.title : name}
        </label>
        <span className="shrink-0 text-2xs text-faint">
          {[files ? { one: 'file', many: 'files' }[files] : types && nameTypes(types), required && 'required']
            .filter(Boolean)
            .join(' · ')}
        </span>
      </div>
      {control()}
      <div id={`${id}-help`} className="wrap-anywhere text-xs">
        {problem && (
          <p role="alert" className="text-bad">
            {problem}
          </p>
        )}
        {typeof schema.description === 'string' && (
          <p className="text-faint">
            <Prose text={schema.description} />
          </p>
        )}
      </div>
    </div>
  );
}

const AREA_CLASS = cn(FIELD_CLASS, 'field-sizing-content block max-h-60 py-1.25');

function submitOnEnter(event: KeyboardEvent<HTMLInputElement | HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey) return;
  if (isComposing(event)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
