import type { ReactNode } from 'react';
import { formatInZone, forViewer } from '@/lib/schedule/times';

/** On the schedule's clock and, where that reads otherwise, on the viewer's. */
export function NextTimes({ times, timezone }: { times: number[]; timezone: string }): ReactNode {
  const rows = times.map((at) => ({ at, own: forViewer(at, timezone) }));
  const differs = rows.some(({ own }) => own);
  return (
    <table aria-label="Next times" className="w-full text-left text-xs tabular-nums leading-5">
      <thead className="text-2xs text-faint">
        <tr>
          <th className="wrap-anywhere font-normal">Next, in {timezone}</th>
          {differs && <th className="text-right font-normal">Your time</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ at, own }) => (
          <tr key={at}>
            <td>{formatInZone(at, timezone)}</td>
            {differs && <td className="text-right text-muted">{own ?? 'The same'}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
