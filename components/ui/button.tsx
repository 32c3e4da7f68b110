import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

const VARIANTS = {
  primary: 'bg-accent-solid text-on-solid shadow-xs hover:brightness-110',
  secondary: 'border border-line-strong bg-raised shadow-xs hover:bg-canvas',
  ghost: 'text-muted hover:bg-pressed hover:text-ink',
};

type Variant = keyof typeof VARIANTS;

/** For links that look like buttons. */
export function buttonClass(variant: Variant = 'secondary', className?: string): string {
  return cn(
    'inline-flex h-7 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md px-2.5 font-medium text-xs',
    'pointer-coarse:min-h-8 pointer-coarse:min-w-8',
    'transition focus-visible:outline-offset-1 disabled:pointer-events-none disabled:opacity-50',
    VARIANTS[variant],
    className,
  );
}

interface ButtonProps extends ComponentProps<'button'> {
  variant?: Variant;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ variant, icon, busy, disabled, className, children, ...rest }: ButtonProps): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button type="button" disabled={disabled || busy} className={buttonClass(variant, className)} {...rest}>
      {Icon && <Icon className={cn('size-3.5', busy && 'animate-spin')} />}
      {children}
    </button>
  );
}

export function IconButton({ label, className, ...rest }: ButtonProps & { label: string }): ReactNode {
  return <Button variant="ghost" aria-label={label} title={label} className={cn('w-7 px-0', className)} {...rest} />;
}
