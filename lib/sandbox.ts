/** `auto` is on from the day that a person or token first has the role `author`. */
export const SANDBOX_MODES = ['auto', 'on', 'off'] as const;

export interface SandboxSetting {
  mode: (typeof SANDBOX_MODES)[number];
  /** Folders that steps may use beside the one that they work in. */
  readable: string[];
  writable: string[];
}

/** What the first author changes, for whoever is about to make one. */
export function firstAuthorNotice(state: {
  mode: string;
  hasHadAuthors: boolean;
  fault: string | null;
}): string | undefined {
  if (state.hasHadAuthors || state.mode === 'on') return undefined;
  if (state.mode === 'off') return 'The sandbox is turned off, so an author can do all that the server’s user can.';
  const change =
    'With the first author, the commands of every routine move into the sandbox. They keep the network and the work folder, and lose the server’s home folder, credentials and other folders.';
  return state.fault ? `${change} There is no sandbox here yet, so such runs will be refused: ${state.fault}` : change;
}
