name: await-merge
description: Starts when on-pull-request announces a pull request, and waits up to three days for the news of its merge.

inputs:
  number: { type: integer, default: 1 }

triggers:
  - event: example.pr_opened
    inputs:
      number: "{{ trigger.body.number }}"

workflow:
  # To end the wait: routinely events emit example.pr_merged --payload '{"number": 1, "commit": "4f2a9c1"}'
  - step: merged
    agent: wait
    inputs:
      event: example.pr_merged
      where: event.payload.number == inputs.number
      expires: 3d

outputs:
  commit: "{{ workflow.merged.output.commit }}"
