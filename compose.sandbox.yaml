# Lets bubblewrap work inside the containers, which loosens Docker's own confinement. See docs/deployment.md.
x-sandbox: &sandbox
  security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

services:
  # The server tries the sandbox before it accepts a run that needs it.
  server: *sandbox
  worker: *sandbox
