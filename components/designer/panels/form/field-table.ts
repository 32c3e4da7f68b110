import type { ComponentType } from 'react';
import type { KeyTable } from '@/lib/routine/keys';
import type { Spot } from './spot';

export interface ControlProps {
  spot: Spot;
  label: string;
  description?: string;
  /** Given to the form's first field. */
  id?: string;
}

export interface Field {
  label: string;
  control: ComponentType<ControlProps>;
  /** The title that it stands under. Fields without one come first. */
  group?: string;
  /** Most do without it. A group of such fields starts folded while none of them is written. */
  isRare?: boolean;
  /** Whether it applies to this map. It is shown regardless if its key is there. */
  when?: (map: Spot) => boolean;
}

/** A key that the language comes to support does not compile until it has its line here. Null is edited elsewhere. */
export type FieldTable<Keys extends KeyTable> = Record<keyof Keys, Field | null>;
