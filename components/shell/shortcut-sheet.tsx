import type { ReactNode } from 'react';
import type { Action } from '@/components/ui/actions';
import { Dialog } from '@/components/ui/dialog';
import { Keys } from '@/components/ui/key-hint';
import { Section } from '@/components/ui/section';
import { labelOf, SHORTCUT_GROUPS, type ShortcutGroup, shortcutsIn } from '@/components/ui/shortcuts';

const GLOBAL: ShortcutGroup[] = ['Everywhere', 'Go to'];

/** The groups of keys that this page uses, and then those of every page. */
export function ShortcutSheet({ actions, onClose }: { actions: Action[]; onClose: () => void }): ReactNode {
  const ofPage = (Object.keys(SHORTCUT_GROUPS) as ShortcutGroup[]).filter(
    (group) =>
      !GLOBAL.includes(group) && actions.some(({ shortcut }) => shortcut && shortcutsIn(group).includes(shortcut)),
  );
  return (
    <Dialog
      title="Shortcuts"
      description="While you type, the keys belong to the field, except for Save and the search."
      onClose={onClose}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
      <section aria-label="Keys" tabIndex={0} className="space-y-3 overflow-auto border-t px-5 py-4 outline-none">
        {[...ofPage, ...GLOBAL].map((group) => (
          <Section key={group} title={group}>
            <dl className="grid gap-x-6 gap-y-1.5 text-xs sm:grid-cols-2">
              {shortcutsIn(group).map((shortcut) => (
                <div key={shortcut} className="flex items-center justify-between gap-2">
                  <dt>{labelOf(shortcut)}</dt>
                  <dd className="text-muted">
                    <Keys shortcut={shortcut} />
                  </dd>
                </div>
              ))}
            </dl>
          </Section>
        ))}
      </section>
    </Dialog>
  );
}
