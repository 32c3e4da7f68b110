name: check-ref
description: Check a branch, tag or pull request for conflict markers, in a Git worktree of its own. Your checkout is not touched.

inputs:
  ref:
    type: string
    default: HEAD
    description: A branch, tag or commit, or a pull request as refs/pull/7/head.

# Different refs are checked at the same time. A newer check of one ref replaces the older.
concurrency:
  key: "{{ inputs.ref }}"
  cancel_previous: true

workspace:
  ref: "{{ inputs.ref }}"

workflow:
  - step: commit
    agent: shell
    inputs:
      command: git log -1 --format='%h %s'
    idempotent: true

  - step: no-conflict-markers
    agent: shell
    inputs:
      command: |
        if git grep -nE '^(<{7}|>{7}) '; then exit 1; fi
    heal: false
    idempotent: true

outputs:
  checked: "{{ workflow.commit.output.stdout | strip }}"
