import type { ReactNode } from 'react';
import { SelectField } from '@/components/ui/labelled-fields';
import { ENVIRONMENTS, type EnvironmentName } from '@/lib/environments';

interface EnvironmentFieldProps {
  value: EnvironmentName;
  onChange: (environment: EnvironmentName) => void;
}

export function EnvironmentField({ value, onChange }: EnvironmentFieldProps): ReactNode {
  const hint = "Production's secrets reach only the published version of a protected routine.";
  return (
    <SelectField
      label="Environment"
      hint={value === 'production' ? hint : undefined}
      value={value}
      onChange={(event) => onChange(event.target.value as EnvironmentName)}
    >
      {ENVIRONMENTS.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </SelectField>
  );
}
