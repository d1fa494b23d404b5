"""The `proofbar` command."""

import sys


def main() -> None:
    # A hook runs before every prompt, so it cannot wait for click to load.
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        from proofbar.hosts import hook

        sys.exit(hook.main(sys.argv[2:]))

    from proofbar.cli.root import run

    run()
