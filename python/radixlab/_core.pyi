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

def sort_ndarray(keys: object, result: object, options: int, descending: object, /) -> bool:
    """Sorts along the last axis into a new array of the same shape, or with ARGSORT into one of int64.

    With SELECT, a shorter result takes the middle of the sort of one row.

    Each is given by its __array_struct__. Returns False, and does nothing, unless the keys are contiguous
    numbers in the machine's byte order.
    """

def overlap(first: object, second: object, /) -> bool:
    """Whether two capsules of contiguous arrays share memory."""

def require_gpu() -> None:
    """Raises RuntimeError, with the reason, unless this build can sort on the current GPU."""

def register_torch() -> None:
    """Registers the kernels of torch.ops.radixlab. PyTorch must have been imported."""

def xla_handler(gpu: bool, /) -> object:
    """A capsule for jax.ffi.register_ffi_target."""
