import { Fragment, type ReactNode } from 'react';
import { keyNames, type Shortcut } from './shortcuts';

export function KeyHint({ shortcut }: { shortcut: Shortcut }): ReactNode {
  return (
    <span aria-hidden className="max-md:hidden">
      <Keys shortcut={shortcut} />
    </span>
  );
}

export function Keys({ shortcut }: { shortcut: Shortcut }): ReactNode {
  return <KeyCaps chords={keyNames(shortcut)} />;
}

export function KeyCaps({ chords }: { chords: string[][] }): ReactNode {
  return (
    <span className="flex items-center gap-0.5 text-[10px] leading-none">
      {chords.map((names, index) => (
        <Fragment key={index}>
          {index > 0 && <span className="px-0.5">then</span>}
          {names.map((name, place) => (
            <kbd
              key={place}
              // The server does not know which keyboard this is.
              suppressHydrationWarning
              className="grid h-4 min-w-4 place-items-center rounded-sm border border-current/25 px-0.5 font-sans"
            >
              {name}
            </kbd>
          ))}
        </Fragment>
      ))}
    </span>
  );
}
