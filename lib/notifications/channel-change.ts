import { z } from 'zod';
import { ENVIRONMENTS } from '@/lib/environments';
import { EVENTS, SECURITIES } from './channel';

const line = (max: number) =>
  z
    .string()
    .max(max)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must be one line of text');

export const address = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.html5Email, 'must be one plain e-mail address, such as ops@example.com');

export const channelName = z
  .string()
  .trim()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,49}$/u, 'must be 1 to 50 letters, digits, dots, dashes and underscores');

const setOf = <Item>(item: z.ZodType<Item, Item>, max: number) =>
  z
    .array(item)
    .max(max)
    .transform((items) => [...new Set(items)]);

/** What is left out keeps its value, or takes its default. */
export const channelChange = z.strictObject({
  name: channelName,
  events: setOf(z.enum(EVENTS), 20)
    .refine((events) => events.length > 0, 'must name at least one event')
    .optional(),
  routines: setOf(line(200).trim().min(1), 200).optional(),
  environments: setOf(z.enum(ENVIRONMENTS), 20).optional(),
  /** The webhook's URL, or the SMTP password. */
  secret: line(2_000).optional(),
  mail: z
    .strictObject({
      host: z
        .string()
        .trim()
        .toLowerCase()
        .pipe(z.union([z.ipv6(), z.hostname()], 'must be a host name or an IP address, with no port')),
      port: z.number().int().min(1).max(65_535),
      security: z.enum(SECURITIES),
      user: line(254).trim(),
      from: address,
      to: setOf(address, 50),
      to_reviewers: z.boolean(),
    })
    .partial()
    .optional(),
});

export type ChannelChange = z.infer<typeof channelChange>;
