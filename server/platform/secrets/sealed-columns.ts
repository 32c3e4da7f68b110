/**
 * A column whose values come from `key.seal(text, owner)`, and are read with `key.unseal(sealed, owner)`. Rotation
 * seals each again, so a column that is not listed here becomes unreadable with the first rotation.
 */
export interface SealedColumn {
  table: string;
  column: string;
  /** SQL that gives a row's `owner`. */
  owner: string;
  /** SQL that picks the sealed rows, where not every value is sealed. */
  where?: string;
  /** The value is a JSON object, with the sealed text under this key. */
  jsonKey?: string;
  /** What starting over with a new key does to a row. `own` leaves that to `services/secrets/start-over`. */
  whenLost: 'delete-row' | 'set-null' | 'own';
  /** For a person who has to enter the values again, in the plural. */
  label: string;
}

export const SEALED_COLUMNS: SealedColumn[] = [
  {
    table: 'Secret',
    column: 'sealed',
    owner: `'secret ' || environment || ' ' || name`,
    whenLost: 'set-null',
    label: 'secrets',
  },
  {
    table: 'Channel',
    column: 'sealed',
    owner: `'channel ' || id`,
    whenLost: 'set-null',
    label: 'URLs and passwords of notification channels',
  },
  { table: 'Run', column: 'sealed', owner: 'id', whenLost: 'own', label: 'vaults of runs' },
  {
    table: 'InboxMessage',
    column: 'body',
    owner: '"runId"',
    where: `body LIKE '{"sealed":%'`,
    jsonKey: 'sealed',
    whenLost: 'own',
    label: 'messages to runs',
  },
];
