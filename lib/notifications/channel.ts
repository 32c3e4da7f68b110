import type { EnvironmentName } from '@/lib/environments';

// Channels and their deliveries, as pages and scripts see them. Times are ISO 8601.

export const EVENTS = ['review', 'assigned', 'failed', 'missed'] as const;

export type NoticeEvent = (typeof EVENTS)[number];

export const EVENT_LABELS: Record<NoticeEvent, string> = {
  review: 'New reviews',
  assigned: 'Assignments',
  failed: 'Failed runs',
  missed: 'Missed ticks',
};

/** `starttls` sends nothing unless the upgrade succeeds. */
export const SMTP_PORTS = { starttls: 587, tls: 465, none: 25 } as const;

export const SECURITIES = ['starttls', 'tls', 'none'] as const;

export interface MailTarget {
  kind: 'email';
  host: string;
  port: number;
  security: (typeof SECURITIES)[number];
  /** Empty where the server asks for no sign-in. */
  user: string;
  from: string;
  to: string[];
  /** Also write to the people whom a review waits for. */
  to_reviewers: boolean;
}

export type Target = MailTarget | { kind: 'slack'; host: string };

/** An empty list of routines or environments means all. */
export interface Interests {
  events: NoticeEvent[];
  routines: string[];
  environments: EnvironmentName[];
}

export interface ChannelReport extends Interests {
  name: string;
  target: Target;
  /** Its URL or password has to be entered again. */
  needs_secret: boolean;
}

export const NOTICE_STATUSES = ['waiting', 'retrying', 'sent', 'failed', 'dropped'] as const;

export type NoticeStatus = (typeof NOTICE_STATUSES)[number];

export interface NoticeReport {
  id: string;
  channel: string;
  /** Null for a webhook. */
  recipient: string | null;
  title: string;
  status: NoticeStatus;
  tries: number;
  reason: string | null;
  due_at: string;
  next_try_at: string | null;
}

export function describeTarget(target: Target): string {
  if (target.kind === 'slack') return `Webhook at ${target.host}`;
  const recipients = [...target.to, ...(target.to_reviewers ? ['those whom a review waits for'] : [])];
  return `E-mail to ${recipients.join(', ')}, through ${target.host}:${target.port}`;
}

export function describeInterests({ events, routines, environments }: Interests): string {
  const scope = routines.length > 0 ? `of ${routines.join(', ')}` : 'of all routines';
  const where = environments.length > 0 ? ` in ${environments.join(', ')}` : '';
  return `${events.map((event) => EVENT_LABELS[event]).join(', ')} ${scope}${where}`;
}
