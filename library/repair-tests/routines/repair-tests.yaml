name: repair-tests
description: Run npm test. While it fails, a model edits the code under src/ and the tests run again.

constraints:
  max_cost: 2

agents:
  - name: fixer
    role: Repair failing tests with the smallest change to the code.
    model: sonnet
    tools: [Read, Glob, Grep, Edit]
    # The tests are out of its reach, so it cannot pass them by changing them.
    write_paths: [src/]
    permissions:
      deny: ["Edit(**/*.test.*)", "Edit(**/*.spec.*)"]

workflow:
  - step: test
    agent: shell
    inputs:
      command: npm test
    heal: { repair: fixer }
