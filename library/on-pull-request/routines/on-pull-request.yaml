name: on-pull-request
description: Announce a pull request when GitHub's webhook says that one was opened. Nothing reaches it until the server has the secret GITHUB_HOOK.

inputs:
  number: { type: integer, default: 1 }
  title: { type: string, default: Try the examples }

# In GitHub, the address is https://YOUR-SERVER/api/v1/hooks/on-pull-request.
# Store its secret with "routinely secret set GITHUB_HOOK".
triggers:
  - webhook: { secret: GITHUB_HOOK }
    if: trigger.headers.x-github-event == "pull_request" and trigger.body.action == "opened"
    inputs:
      number: "{{ trigger.body.number }}"
      title: "{{ trigger.body.pull_request.title }}"

workflow:
  - step: announce
    agent: emit
    inputs:
      event: example.pr_opened
      payload:
        number: "{{ inputs.number }}"
        title: "{{ inputs.title }}"
