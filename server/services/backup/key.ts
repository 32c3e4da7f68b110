import { existsSync } from 'node:fs';
import { keyFrom } from '@/server/platform/secrets/key';
import { ensureKeyFile, keyFileIn } from '@/server/platform/secrets/key-file';
import type { Settings } from '@/server/platform/settings';

/** Where this process looks for its key, and whether that is the backup's. It makes no key. */
export async function keyPlaceFor(
  { secretKey, dataDir }: Settings,
  fingerprint: string,
): Promise<{ place: string; fits: boolean }> {
  const place = secretKey ? 'ROUTINELY_SECRET_KEY' : keyFileIn(dataDir);
  const material = secretKey ?? (existsSync(place) ? await ensureKeyFile(dataDir, place) : undefined);
  return { place, fits: material !== undefined && keyFrom(material, place).fingerprint === fingerprint };
}
