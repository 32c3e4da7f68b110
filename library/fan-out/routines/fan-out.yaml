name: fan-out
description: Counts the words of several texts at the same time, and merges the counts.

inputs:
  texts:
    type: array
    items: { type: string }
    default:
      - Every step calls an agent.
      - Every agent has a contract.
      - Only the elements that failed run again.

workflow:
  - step: count
    agent: shell
    for_each: "{{ inputs.texts }}"
    max_parallel: 4
    inputs:
      command: wc -w
      stdin: "{{ item }}"
      parse: json
    idempotent: true

  # The output of "count" is a list, in the order of the texts.
  - step: merge
    agent: set
    inputs:
      counts: "{{ workflow.count.output | map: 'json' }}"

outputs:
  counts: "{{ workflow.merge.output.counts }}"
  total: "{{ workflow.merge.output.counts | sum }}"
