import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { Button } from '@/components/ui/button';
import { KeyHint } from '@/components/ui/key-hint';
import { type Shortcut, useShortcut } from '@/components/ui/shortcuts';
import type { Choice } from '@/lib/review/decision';
import { ACTIONS } from '../words';

interface ActionButtonProps extends Choice {
  label?: string;
  isPrimary?: boolean;
  hasKey: boolean;
  onAsk: () => void;
}

export function ActionButton({
  action,
  refusal,
  label = ACTIONS[action].label,
  isPrimary,
  hasKey,
  onAsk,
}: ActionButtonProps): ReactNode {
  const { icon, shortcut } = ACTIONS[action];
  // A disabled button could not say why, to a keyboard or on a phone.
  const press = (): unknown => (refusal ? toast.warning(refusal) : onAsk());
  return (
    <Button
      variant={isPrimary ? 'primary' : 'secondary'}
      icon={icon}
      aria-disabled={refusal !== null || undefined}
      title={refusal ?? undefined}
      className="aria-disabled:opacity-50"
      onClick={press}
    >
      {label} {hasKey && <ActiveKey shortcut={shortcut} label={label} onPress={press} />}
    </Button>
  );
}

/** A key works for just as long as its hint is shown. */
export function ActiveKey({
  shortcut,
  label,
  onPress,
}: {
  shortcut: Shortcut;
  label?: string;
  onPress: () => void;
}): ReactNode {
  useShortcut(shortcut, onPress, label);
  return <KeyHint shortcut={shortcut} />;
}
