"""From mined rules to rules worth acting on: the work behind the verbs of `Rules`."""
