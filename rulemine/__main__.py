"""`python -m rulemine` is the `rulemine` command."""

from rulemine.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
