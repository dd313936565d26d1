"""How a command starts, prints and ends. Left to itself Python exits 1 whatever goes wrong, and 1 would tell
a CI job of a regression. This file and errors.py also load on Python 3.6, to say that it is too old."""

import argparse
import importlib
import os
import signal
import sys
import traceback
from contextlib import suppress

from .errors import FAILURES, MACHINE_CANNOT, MachineError, cause, status_of

LEAST_PYTHON = (3, 10)
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Stopped(BaseException):
    """A signal, raised so that half-drawn charts are removed on the way out."""


def _write(descriptor: int, text: str) -> None:
    """Unbuffered, so that a failure shows here and not as Python exits."""
    data = text.encode(errors="surrogateescape")
    while data:
        data = data[os.write(descriptor, data) :]


def show(text: str) -> None:
    try:
        _write(1, text)
    except OSError as error:
        raise MachineError(f"cannot write to standard output: {error.strerror}") from None


def note(command: str, message: str) -> None:
    with suppress(OSError):
        _write(2, f"radixlab {command}: {message}\n")


class Parser(argparse.ArgumentParser):
    """argparse would ignore a failure to print the help."""

    def print_help(self, file: object = None) -> None:
        show(self.format_help())


def _stop(number: int, _frame: object) -> None:
    raise Stopped(number)


def run(command: str) -> int:
    """Runs the main() of the module of that name, and gives the exit status."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        for number in STOPS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, _stop)
        # The program starts Python with Ctrl-C held back, since Python exits 1 if it comes during start-up.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        status = _status(command)
        signal.pthread_sigmask(signal.SIG_BLOCK, STOPS)
        return status
    except Stopped as stopped:
        number = signal.Signals(stopped.args[0])
        signal.signal(number, signal.SIG_DFL)
        note(command, "interrupted")
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS)
        os.kill(os.getpid(), number)  # a shell stops its script only if the command died of the signal
        return 128 + number


def _status(command: str) -> int:
    try:
        if sys.version_info < LEAST_PYTHON:
            raise MachineError(f"python3 is {sys.version.split()[0]}, and 3.10 or later is needed")
        status: int = importlib.import_module(f".{command}", __package__).main()
        return status
    except FAILURES as error:
        note(command, cause(error))
        return status_of(error)
    except Exception:
        note(command, f"this is a bug in radixlab:\n{traceback.format_exc().rstrip()}")
        return MACHINE_CANNOT
