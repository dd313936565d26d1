"""The rows of summary.csv."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .errors import InputError
from .migration import from_schema_1, from_schema_2
from .spreadsheet import Record, read_records

SCHEMA = 3
# In the order in which most readers look for them.
KEY_TYPES = ("u32", "u64", "f32", "f64", "i32", "i64", "bf16", "f16", "u8", "i8", "u16", "i16")
RECORD_TYPES = ("rec8", "rec16", "rec32")
VALUE_TYPES = ("none", "u32", "u64")
ORDERS = ("asc", "desc")
OPTIONS = {"const": "const input", "nans-last": "NaNs last", "keys": "keys too"}
SCOPES = ("device", "call", "transfer")
STATUSES = ("ok", "wrong", "crash", "timeout", "oom", "unsupported", "skipped")
UNAVAILABLE = "unavailable: "
NS_IN = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}
ROLES = ("teaching", "tuned", "peer", "plugin")
COLUMNS = (
    *("schema", "op", "impl", "key_type", "value_type", "order", "dist", "n", "block", "threads", "scope"),
    *("status", "samples", "median_ns", "ci_low_ns", "ci_high_ns"),
)
NEW_IN_SCHEMA = {
    2: ("bits", "segments", "options", "role", "stable"),
    3: ("k", "first", "sorted", "full_sort"),
}
PADDED_LAYOUTS = ("ragged-", "packed-")  # whose n counts the room for keys, about half of it used


class Kind(NamedTuple):
    """What is sorted, and which way."""

    key: str
    value: str = "none"
    order: str = "asc"
    bits: str = ""  # "B:E", or empty for whole keys
    segments: str = ""  # the layout's name, or empty for one array
    options: tuple[str, ...] = ()  # in the order of OPTIONS
    argsort: bool = False  # then `value` is the type of the indices
    k: int | None = None  # of a selection, whose `value` is also the type of the indices
    first: int = 0  # the first rank selected

    @property
    def key_bytes(self) -> int:
        return self._replace(value="none").item_bytes

    @property
    def narrow(self) -> bool:
        return self.key_bytes < 4

    @property
    def item_bytes(self) -> int:
        if self.key in RECORD_TYPES:
            return int(self.key.removeprefix("rec"))
        return sum(int(name.lstrip("uibf")) // 8 for name in (self.key, self.value) if name != "none")

    @property
    def rank(self) -> tuple[bool, tuple[str, ...], str, bool, str, int, int, int, int, int]:
        """Puts the kinds that most readers look for first."""
        key = (*KEY_TYPES, *RECORD_TYPES).index(self.key)
        types = ORDERS.index(self.order), VALUE_TYPES.index(self.value), key
        return (
            self.argsort,
            self.options,
            self.segments,
            self.narrow,
            self.bits,
            *types,
            self.first,
            self.k or 0,
        )

    def __str__(self) -> str:
        if self.key in RECORD_TYPES:
            return f"{self.item_bytes}-byte records"
        keys_alone = self.value == "none" or self.argsort or self.k is not None
        items = f"{self.key} keys" if keys_alone else f"{self.key}+{self.value} pairs"
        items += f" in {self.segments}" if self.segments else ""
        items += f", bits {self.bits}" if self.bits else ""
        items += f", argsort to {self.value}" if self.argsort else ""
        if self.k is not None:
            items += f", k = {self.k:,}" + (f" from rank {self.first:,}" if self.first else "")
            items += f", {self.value} indices" if self.value != "none" else ""
        items += "".join(f", {OPTIONS[option]}" for option in self.options)
        return items if self.order == "asc" else f"{items}, descending"


class Job(NamedTuple):
    """One input, timed in one scope. Rivals are compared within a job."""

    kind: Kind
    dist: str
    n: int
    scope: str


class Case(NamedTuple):
    op: str
    impl: str
    job: Job
    block: int  # 0 where it does not apply, as is threads
    threads: int


class Estimate(NamedTuple):
    """A positive quantity and its 95% interval."""

    value: float
    low: float
    high: float

    def over(self, other: "Estimate") -> "Estimate":
        """The quotient, with the widest interval that the two intervals allow."""
        return Estimate(self.value / other.value, self.low / other.high, self.high / other.low)

    def scaled(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.low * factor, self.high * factor)

    def into(self, amount: float) -> "Estimate":
        """An exact amount divided by this."""
        return Estimate(amount, amount, amount).over(self)


@dataclass(frozen=True)
class Row:
    case: Case
    role: str  # empty for a way to mirror
    stable: bool
    sorted: bool  # false for a selection that leaves its keys in any order
    full_sort: bool  # a selection made by sorting everything
    keys: float  # how many of the job's n were keys
    status: str
    reason: str
    samples: int
    time: Estimate | None  # in nanoseconds; only an ok row has one
    scratch_bytes: float | None
    sm_mhz: float | None
    throttled: bool

    @property
    def unavailable(self) -> bool:
        """The build or the machine cannot run the sort, and this one row may stand for all its cases."""
        return self.reason.startswith(UNAVAILABLE)

    @property
    def not_compiled(self) -> bool:
        """A peer takes the case, but not in this build."""
        return self.status == "unsupported" and "-Dall_peer_types" in self.reason

    @property
    def over_cap_ns(self) -> float | None:
        """How long one sort took, or would have, if the case was skipped for passing --sort-cap."""
        found = re.match(r"too slow: \D*(\d+(?:\.\d+)?) (ns|us|ms|s)\b", self.reason)
        return float(found[1]) * NS_IN[found[2]] if found else None


def read_summary(path: Path) -> list[Row]:
    try:
        return [_row(record) for record in read_records(path, COLUMNS, _columns_added_by(SCHEMA))]
    except InputError:
        # A later schema may have other columns, and then its number is the cause to name.
        _check_first_schema(path)
        raise


def _check_first_schema(path: Path) -> None:
    try:
        records = read_records(path, ("schema",))
    except InputError:
        return
    for record in records[:1]:
        _check_schema(record)


def _check_schema(record: Record) -> int:
    schema = record.required_count("schema")
    if schema > SCHEMA:
        raise record.fail(f"schema {schema} comes from a newer radixlab; this one reads up to {SCHEMA}")
    return schema


def _columns_added_by(schema: int) -> list[str]:
    return [column for since, columns in NEW_IN_SCHEMA.items() if since <= schema for column in columns]


def _migrated(record: Record) -> Record:
    schema = _check_schema(record)
    if missing := [column for column in _columns_added_by(schema) if column not in record.cells]:
        raise record.fail(f"the row is of schema {schema}, but the header has no column {', '.join(missing)}")
    if schema < 2:
        record = from_schema_1(record)
    return from_schema_2(record) if schema < 3 else record


def read_bits(record: Record) -> str:
    """A spreadsheet takes 0:7 for a time, and saves it as 0:07 or 00:07:00. It saves 0:64 as 1:04."""
    cell = record.text("bits")
    if not cell:
        return ""
    if found := re.fullmatch(r"(\d\d?):(\d\d?)(?::00)?", cell):
        begin, end = int(found[1]), int(found[2])
        bits = f"{begin}:{end}"
        may_have_carried = cell != bits and begin > 0 and end <= 4
        if begin <= end <= 64 and not may_have_carried:
            return bits
    raise record.fail(f"bits is {cell!r}, not a range such as 0:21; did a spreadsheet take it for a time?")


def _options(record: Record) -> tuple[str, ...]:
    cell = record.text("options")
    given = set(cell.lower().split("+")) if cell else set()
    if given - set(OPTIONS):
        raise record.fail(f"options is {cell!r}, not some of {', '.join(OPTIONS)} joined by +")
    return tuple(option for option in OPTIONS if option in given)


def _case(record: Record) -> Case:
    op = record.word("op", ("sort", "argsort", "select", "mirror"))
    kind = Kind(
        record.word("key_type", RECORD_TYPES if op == "mirror" else KEY_TYPES),
        record.word("value_type", VALUE_TYPES),
        record.word("order", ORDERS),
        read_bits(record),
        record.text("segments").lower(),
        _options(record),
        op == "argsort",
    )
    if op == "select":
        kind = kind._replace(k=record.required_count("k"), first=record.required_count("first"))
    job = Job(kind, record.name("dist"), record.required_count("n"), record.word("scope", SCOPES))
    return Case(op, record.name("impl"), job, record.count("block") or 0, record.count("threads") or 0)


def _time(record: Record) -> Estimate:
    median, low, high = (record.number(column) for column in ("median_ns", "ci_low_ns", "ci_high_ns"))
    if median is None or low is None or high is None:
        raise record.fail("an ok row needs median_ns, ci_low_ns and ci_high_ns; is the file cut short?")
    if not low <= median <= high:
        raise record.fail(f"median_ns {median:.0f} is outside its interval, {low:.0f} to {high:.0f}")
    # Sorting nothing can take less than a tick of the clock, and nothing may be divided by that.
    return Estimate(max(median, 1), max(low, 1), max(high, 1))


def _keys(record: Record, job: Job, time: Estimate | None) -> float:
    if not time or not job.kind.segments.startswith(PADDED_LAYOUTS):
        return job.n
    rate = record.rough_number("keys_per_s")
    if rate is None:
        raise record.fail(
            f"an ok row of {job.kind.segments} needs keys_per_s, which tells how many keys it had"
        )
    return max(1, rate * time.value / 1e9)


def _row(record: Record) -> Row:
    record = _migrated(record)
    case = _case(record)
    is_sort = case.op != "mirror"
    status = record.word("status", STATUSES)
    selects = case.op == "select"
    time = _time(record) if status == "ok" else None
    return Row(
        case=case,
        role=record.word("role", ROLES) if is_sort else "",
        stable=not is_sort or record.word("stable", ("yes", "no")) == "yes",
        sorted=not selects or record.word("sorted", ("yes", "no")) == "yes",
        full_sort=selects and record.word("full_sort", ("yes", "no")) == "yes",
        keys=_keys(record, case.job, time),
        status=status,
        reason=record.text("reason"),
        samples=record.count("samples") or 0,
        time=time,
        scratch_bytes=record.number("scratch_bytes"),
        sm_mhz=record.number("sm_mhz"),
        throttled=_flag(record, "throttled"),
    )


def _flag(record: Record, column: str) -> bool:
    word = record.text(column).lower()
    return word == "true" if word in ("true", "false") else bool(record.count(column))
