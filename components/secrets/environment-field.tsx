import { type ReactNode, useId } from 'react';
import { Select } from '@/components/ui/fields';
import { ENVIRONMENTS, type EnvironmentName } from '@/lib/environments';

interface EnvironmentFieldProps {
  value: EnvironmentName;
  onChange: (environment: EnvironmentName) => void;
}

export function EnvironmentField({ value, onChange }: EnvironmentFieldProps): ReactNode {
  const id = useId();
  return (
    <div className="space-y-1.5">
      <label htmlFor={id} className="block font-medium">
        Environment
      </label>
      <Select
        id={id}
        value={value}
        aria-describedby={`${id}-help`}
        onChange={(event) => onChange(event.target.value as EnvironmentName)}
      >
        {ENVIRONMENTS.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
      <p id={`${id}-help`} className="text-faint text-xs empty:hidden">
        {value === 'production' && "Production's secrets reach only the published version of a protected routine."}
      </p>
    </div>
  );
}
