from ._job import Job

VERSION: str
ARGSORT: int
ONLY_INDICES: int
NANS_LAST: int
STABLE: int
SELECT: int
ALL_BITS: int

def scratch_bytes(job: Job, /) -> int: ...
def sort(
    job: Job,
    stream: int,
    keys: object,
    values: object,
    offsets: object,
    sorted_keys: object,
    sorted_values: object,
    scratch: object,
    /,
) -> None:
    """Each buffer is a DLPack capsule of a contiguous array, or None. A GPU sort uses the current device."""

def overlap(first: object, second: object, /) -> bool:
    """Whether two capsules of contiguous arrays share memory."""

def require_gpu() -> None:
    """Raises RuntimeError, with the reason, unless this build can sort on the current GPU."""
