"""The `pgnkit` command."""

import signal
import sys

from ._native import run_program


def main() -> None:
    """Runs the program with this process's arguments, and exits with its status."""
    # Python's own handler would only note Ctrl-C for later. One that the caller ignores stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_program(["pgnkit", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
