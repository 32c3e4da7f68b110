import type { VaultContents } from '@/server/platform/secrets/vault';
import { type Drive, drive } from '../drive';
import type { Entry, Message } from '../journal/journal';
import { type MemoryJournal, memoryJournal } from '../journal/memory';
import type { Engine, StoredRun } from '../run-context';
import type { Children } from './children';
import { memoryLedger } from './ledger';

interface Member {
  run: StoredRun;
  journal: MemoryJournal;
  vault?: VaultContents;
  driving?: Drive;
}

export interface MemoryFamily {
  /** Settles when the run and all below it have ended. */
  finished: Promise<void>;
  send(message: Message): void;
}

/** Drives a run and its children in this process, with nothing stored and nobody to ask. `onEntry` hears the root. */
export function driveInMemory(root: StoredRun, lent: Engine, onEntry: (entry: Entry) => void): MemoryFamily {
  const members = new Map<string, Member>();
  const children: Children = {
    async start(child) {
      if (!members.has(child.id)) wake(add({ ...child, events: [] }));
    },
    async read(id) {
      const member = members.get(id);
      return member && { events: member.journal.events, vault: member.vault };
    },
    ledger: memoryLedger(),
  };
  const engine = { ...lent, children };

  function add(run: StoredRun): Member {
    const member: Member = {
      run,
      vault: run.vault,
      journal: memoryJournal({
        canPark: false,
        onEntry(entry) {
          member.vault = entry.vault ?? member.vault;
          if (entry.settle) member.driving = undefined;
          if (run === root) onEntry(entry);
          for (const { to, message } of entry.mail) send(to, message);
        },
      }),
    };
    members.set(run.id, member);
    return member;
  }

  function wake(member: Member): Drive {
    const { run, journal, vault } = member;
    const driving = drive({ ...run, vault, events: journal.events }, journal, engine, { hasMail: true });
    // No other worker would take a broken child over, so its parent would wait for ever.
    driving.finished.catch((error) => {
      for (const other of members.values()) other.driving?.abandon(error);
    });
    member.driving = driving;
    return driving;
  }

  function send(id: string, message: Message): void {
    const member = members.get(id);
    member?.journal.inbox.push(message);
    if (member?.driving) member.driving.checkInbox();
    else if (member && member.run !== root) wake(member);
  }

  return { finished: wake(add(root)).finished, send: (message) => send(root.id, message) };
}
