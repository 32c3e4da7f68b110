# Settings of this project. Every key is optional.

# Values that routines read as {{ config.NAME }}.
config: {}

# The variables of a server's environment that routines may read as {{ secrets.NAME }}.
secrets_from_env: []
