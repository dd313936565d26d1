"""Failures that the user can mend, and the exit status of each."""

import errno

DONE, REGRESSION, BAD_INPUT, MACHINE_CANNOT = 0, 1, 2, 3
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(Exception):
    """Bad usage, or a file that cannot be read as results."""


class MachineError(Exception):
    """Something that this machine lacks, such as gnuplot."""


FAILURES = (InputError, MachineError, OSError, MemoryError)


def cause(error: Exception) -> str:
    if isinstance(error, OSError):
        path = error.filename2 or error.filename  # of a copy or a rename, the destination
        return (f"{path}: " if path else "") + str(error.strerror)
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def status_of(error: Exception) -> int:
    if isinstance(error, OSError):
        return MACHINE_CANNOT if error.errno in NO_ROOM else BAD_INPUT
    return BAD_INPUT if isinstance(error, InputError) else MACHINE_CANNOT
