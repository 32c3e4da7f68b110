import type { ReactNode } from 'react';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import type { StepState } from '@/lib/run/state';
import type { Board, Member } from '@/lib/team/board';
import { LEAD, memberAt } from '@/lib/team/entry';
import { MemberIcon, stateOf } from './member-state';

export function showMember(step: StepState, member: string): void {
  setSearchParams({ step: step.definition.id, tab: 'conversation', member, turn: undefined });
}

/** The one whose turn or name is in the address, or else one that waits for a person, or else the lead. */
export function useChosenMember({ members }: Board, step: StepState): Member | undefined {
  const [turn, name] = [useSearchParam('turn'), useSearchParam('member')];
  const wanted = turn ? memberAt(turn.slice(turn.indexOf('/') + 1)) : name;
  const asking = [...members.values()].find((member) => stateOf(member, step) === 'Waits for a person');
  return members.get(wanted ?? '') ?? asking ?? members.get(LEAD);
}

export function MemberChoice({ board, step, chosen }: { board: Board; step: StepState; chosen: Member }): ReactNode {
  const options = [...board.members.values()].map((member) => ({
    value: member.name,
    label: (
      <>
        <MemberIcon member={member} step={step} />
        {member.name}
      </>
    ),
  }));
  return (
    <div className="shrink-0 border-b px-2.5 py-1">
      <Segmented
        label="Member"
        value={chosen.name}
        options={options}
        onChange={(name) => showMember(step, name)}
        className="relative"
      />
    </div>
  );
}
