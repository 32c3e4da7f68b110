/** Fails at once with an error that is never healed, and so opens a review. */
export const FULL_DISK = `workflow:
  - step: send
    agent: shell
    inputs:
      command: 'echo "cp: No space left on device" >&2; exit 1'`;
