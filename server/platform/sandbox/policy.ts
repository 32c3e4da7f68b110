/**
 * What a command in the sandbox may touch. It can read whatever is not hidden, and has a `/tmp` of its own.
 * Paths are absolute, name files or folders, and need not exist. They are not patterns.
 */
export interface SandboxPolicy {
  writable: string[];
  /** Exceptions to `writable`. One that does not exist yet cannot be created either. */
  readOnly: string[];
  /** They look empty, and cannot be written. A `writable` folder inside a hidden one is still there. */
  hidden: string[];
  /** Readable although they lie under `/tmp` or `/run`. The work folder always is. */
  visible?: string[];
  /** Readable wherever they lie, even in a hidden folder. What is hidden inside them stays so. */
  unhidden?: string[];
  /** Nothing is shown unasked, not even the work folder or the programs on PATH, and HOME is the command's `/tmp`. */
  isExact?: boolean;
  /** Without it a command has only a loopback of its own. */
  network: boolean;
}
