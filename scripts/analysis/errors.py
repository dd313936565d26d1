"""Failures that the user can mend, and the exit status of each."""

import errno
import signal
import sys
from collections.abc import Callable

DONE, REGRESSION, BAD_INPUT, MACHINE_CANNOT = 0, 1, 2, 3
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(Exception):
    """Bad usage, or a file that cannot be read as results."""


class MachineError(Exception):
    """Something that this machine lacks, such as gnuplot."""


def exit_status(program: str, main: Callable[[], int]) -> int:
    """Runs a command, turning its failures into one line on standard error."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        return main()
    except (InputError, MachineError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else MACHINE_CANNOT
    except OSError as error:
        path = error.filename2 or error.filename  # of a copy or a rename, the destination
        where = f"{path}: " if path else ""
        print(f"{program}: {where}{error.strerror}", file=sys.stderr)
        return MACHINE_CANNOT if error.errno in NO_ROOM else BAD_INPUT
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
