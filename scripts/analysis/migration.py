"""Brings a row of an earlier summary.csv up to today's schema. The file itself is never changed."""

from dataclasses import replace

from .spreadsheet import Record

# The sorts that were built in while schema 1 was written. Any other name was a plugin's.
SCHEMA_1_UNSTABLE = ("qsort", "vqsort", "ips4o")
SCHEMA_1_ROLES = {
    **dict.fromkeys(("serial-decimal", "serial", "naive", "bitwise", "onesweep"), "teaching"),
    **dict.fromkeys(("parallel", "hybrid"), "tuned"),
    **dict.fromkeys(("cub", "cub64", "cub-merge", "thrust", "thrust-cached"), "peer"),
    **dict.fromkeys(SCHEMA_1_UNSTABLE, "peer"),
}


def from_schema_1(record: Record) -> Record:
    """Schema 1 knew only whole keys in one array, and held every plugin to a stable result."""
    impl = record.text("impl")
    role = SCHEMA_1_ROLES.get(impl, "plugin")
    stable = "no" if impl in SCHEMA_1_UNSTABLE else "yes"
    added = {"bits": "", "segments": "", "options": "", "role": role, "stable": stable}
    return replace(record, cells=record.cells | added)


def from_schema_2(record: Record) -> Record:
    """Schema 2 knew no selection."""
    return replace(record, cells=record.cells | {"k": "", "first": "", "sorted": "yes", "full_sort": "no"})
