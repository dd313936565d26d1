"""Results folders and summary files, as written and as spreadsheets save them."""

import csv
import io
import os
import unittest
from pathlib import Path

from made_up import PYTHON_CSV, CommandTest, row

from analysis.distributions import ADVERSARIAL, STANDARD, WORKLOADS, is_workload
from analysis.errors import InputError
from analysis.results import read_runs
from analysis.rows import KEY_TYPES, ROLES, read_summary

ROWS = [
    row("hybrid", 3_200_416, 1 << 28, block=512),
    row("serial", 12_345, 1024, dist="'=keys, 1.npy"),
    row("cub", None, 1 << 30, status="oom", reason="needs 8 GiB; has 4"),
    row("mine", 70_000, bits="0:7", segments="rows-256", stable="no"),
]
SCHEMA_1 = Path(__file__).with_name("schema-1")
SCHEMA_2 = Path(__file__).with_name("schema-2")


def saved(table, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(table)
    return text.getvalue()


def with_numbers(table, form):
    return [[form(int(cell)) if cell.isdigit() else cell for cell in cells] for cells in table]


class SpreadsheetTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.path = self.results("r", ROWS) / "summary.csv"
        self.text = self.path.read_text()
        self.table = list(csv.reader(io.StringIO(self.text)))
        self.clean = read_summary(self.path)

    def read(self, text, encoding="utf-8"):
        self.path.write_bytes(text.encode(encoding))
        return read_summary(self.path)

    def test_a_clean_file(self):
        hybrid, serial, cub, mine = self.clean
        self.assertEqual(hybrid.time, (3_200_416, 3_194_015, 3_206_817))
        self.assertEqual((hybrid.case.job.n, hybrid.case.block, hybrid.case.threads), (1 << 28, 512, 0))
        self.assertEqual(serial.case.job.dist, "=keys, 1.npy")
        self.assertEqual((cub.status, cub.time, cub.reason), ("oom", None, "needs 8 GiB; has 4"))
        self.assertEqual(
            (hybrid.role, hybrid.stable, mine.role, mine.stable), ("tuned", True, "plugin", False)
        )
        self.assertEqual(str(mine.case.job.kind), "u32 keys in rows-256, bits 0:7")

    def test_forms_that_mean_the_same(self):
        table, (header, *body) = self.table, self.table
        forms = {
            "semicolons": saved(table, ";"),
            "tabs": saved(table, "\t"),
            "all quoted": saved(table, quoting=csv.QUOTE_ALL),
            "byte-order mark": "\ufeff" + self.text,
            "old Mac line ends": saved(table, lineterminator="\r"),
            "title and empty rows": saved([["Run of May"], [], header, [""] * 21, *body, []], ";"),
            "separator hint": "sep=;\n" + saved(table, ";"),
            "header in capitals": saved([[name.upper().replace("_", " ") for name in header], *body]),
            "columns reversed": saved([cells[::-1] for cells in table]),
            "a column more": saved([[*cells, "note"] for cells in table]),
            "empty columns": saved([["", *cells, ""] for cells in table]),
            "header again": saved([header, body[0], header, *body[1:]]),
            "thousands": saved(with_numbers(table, "{:,}".format)),
            "thousands by dots": saved(with_numbers(table, lambda n: f"{n:,}".replace(",", ".")), ";"),
            "thousands by spaces": saved(with_numbers(table, lambda n: f"{n:,}".replace(",", "\u00a0"))),
            "bits as Excel's time": self.text.replace("0:7", "0:07"),
            "bits as LibreOffice's time": self.text.replace("0:7", "00:07:00"),
            "decimal comma": saved(with_numbers(table, "{},00".format), ";"),
            "exponents with every digit": saved(with_numbers(table, "{:.12E}".format)),
        }
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(self.read(text), self.clean)

    def test_as_r_saves_it(self):
        """write.csv() numbers the rows, has NA for no number, and shortens round ones."""
        self.results("r", [row("NA", 2e6, 100_000), row("cub", None, 12_000_000, status="oom")])
        clean = read_summary(self.path)
        header, *body = csv.reader(io.StringIO(self.path.read_text()))
        in_r = {"": "NA", "100000": "1e+05", "2000000": "2e+06", "12000000": "1.2e+07"}
        numbered = [
            [number, *(in_r.get(cell, cell) for cell in cells)] for number, cells in enumerate(body, 1)
        ]
        for separator in ",;":
            self.assertEqual(self.read(saved([["", *header], *numbered], separator)), clean)
        self.assertEqual((clean[0].case.impl, clean[1].case.job.n), ("NA", 12_000_000))

    def test_every_column_that_names_the_case_is_needed(self):
        names = "op impl key_type value_type order dist n block threads scope bits segments options k first"
        for name in names.split():
            at = self.table[0].index(name)
            with self.subTest(name), self.assertRaisesRegex(InputError, f"the header has no column {name}$"):
                self.read(saved([cells[:at] + cells[at + 1 :] for cells in self.table]))

    def test_damage_is_named(self):
        damage = [
            ("268435456", "2.68E+08", "line 2: n is '2.68E+08': a spreadsheet has rounded it"),
            ("3200416", "3.2E+06", "line 2: median_ns is '3.2E+06': a spreadsheet has rounded it"),
            (
                ",12345,",
                ',"12,345",',
                "line 3: median_ns is '12,345', which could be a fraction or thousands",
            ),
            ("3200416", "nan", "line 2: median_ns is 'nan', which is not a number"),
            ("3200416", "-5", "line 2: median_ns is '-5', which is not a number"),
            ("3200416", "9200416", "line 2: median_ns 9200416 is outside its interval"),
            ("3200416", "", "line 2: an ok row needs median_ns"),
            (",1024,", ",1024.5,", "line 3: n is '1024.5', which is not a whole number"),
            ("hybrid", "#NAME?", "line 2: impl is #NAME?"),
            ("hybrid", "hy,br,i,d", "line 2: 33 cells under a header of 30"),
            ("0:7", "1:04", "line 5: bits is '1:04', not a range such as 0:21; did a spreadsheet"),
            ("0:7", "0.00486", "line 5: bits is '0.00486', not a range"),
            ("tuned", "best", "line 2: role is 'best', not one of teaching"),
            (",bits,", ",range,", "line 2: the row is of schema 3, but the header has no column bits"),
            ("keys_per_s", "bits", "line 1: the header has the column bits twice"),
            (",oom,", ",lost,", "line 4: status is 'lost', not one of ok, wrong"),
            ("median_ns", "middle", "line 1: the header has no column median_ns"),
            ("keys_per_s", "median_ns", "line 1: the header has the column median_ns twice"),
            ("\n3,", "\n4,", "line 2: schema 4 comes from a newer radixlab"),
            (self.text, "schema,other\n7,x\n", "line 2: schema 7 comes from a newer radixlab"),
            (self.text, "", "the file is empty"),
            (self.text, "a,b\n1,2\n", "no header row"),
        ]
        for good, bad, message in damage:
            with self.subTest(message), self.assertRaises(InputError) as raised:
                self.read(self.text.replace(good, bad, 1))
            self.assertIn(message, str(raised.exception))

    def test_another_encoding_is_named(self):
        with self.assertRaisesRegex(InputError, "CSV in UTF-8"):
            self.read(self.text, "utf-16")


class FoldersTest(CommandTest):
    def test_shards_are_one_run(self):
        self.results("all/1", ROWS[:1], shard="1/3")
        self.results("all/2", ROWS[1:], shard="2/3")
        for paths in (["all"], ["all/2", "all/1/summary.csv"], ["all", "all/1"]):
            (run,) = read_runs([self.folder / path for path in paths])
            self.assertEqual(len(run.rows), 4)
            self.assertEqual(run.cautions, ["Only 2 of 3 shards are here."])

    def test_an_unfinished_run_is_pointed_out(self):
        for facts, cautions in (
            ({"cases": 4}, []),
            ({"cases": 9}, ["The run has only 4 of its 9 cases"]),
            ({"cases": 5, "shard": "1/1"}, ["Shard 1/1 has only 4 of its 5 cases"]),
        ):
            (run,) = read_runs([self.results("r", ROWS, **facts)])
            self.assertEqual([caution.partition(";")[0] for caution in run.cautions], cautions)

    def test_the_latest_time_stands_but_never_hides_a_failure(self):
        early = [row("a", 100), row("b", None, status="wrong"), row("c", 300)]
        late = [row("a", 200), row("b", 200), row("c", None, status="skipped")]
        (run,) = read_runs(
            [self.results("y", late, date="2026-02"), self.results("x", early, date="2026-01")]
        )
        found = {case.impl: one.time.value if one.time else one.status for case, one in run.rows.items()}
        self.assertEqual(found, {"a": 200, "b": "wrong", "c": 300})
        self.assertIn("3 cases came more than once", run.cautions[0])

    def test_machines_and_builds_stay_apart(self):
        self.results("all/before", ROWS, build="x1")
        self.results("all/after", ROWS, build="x2")
        self.results("all/other", ROWS, machine="card-b")
        names = [run.name for run in read_runs([self.folder / "all"])]
        self.assertEqual(names, ["card-a (after)", "card-a (before)", "card-b"])

    def test_bits_and_segments_tell_cases_apart(self):
        kinds = [{}, {"bits": "0:7"}, {"bits": "0:21"}, {"segments": "rows-8"}, {"segments": "even-64"}]
        (run,) = read_runs([self.results("r", [row("hybrid", 100 + i, **k) for i, k in enumerate(kinds)])])
        self.assertEqual((len(run.rows), run.cautions), (5, []))

    def test_calls_tell_cases_apart(self):
        calls = [{}, {"options": "const"}, {"options": "NaNs-last+const"}, {"op": "argsort"}]
        (run,) = read_runs([self.results("r", [row("hybrid", 100, value_type="u32", **c) for c in calls])])
        self.assertEqual(len(run.rows), 4)
        with self.assertRaisesRegex(InputError, "line 2: options is 'const,keys'"):
            read_runs([self.results("r", [row("hybrid", 100, options="const,keys")])])

    def test_k_and_first_tell_cases_apart(self):
        slices = [{"k": 0, "first": 0}, {"k": 5, "first": 0}, {"k": 5, "first": 7}]
        rows = [row("hybrid", 100), *(row("hybrid", 100, op="select", **one) for one in slices)]
        (run,) = read_runs([self.results("r", rows)])
        kinds = ["u32 keys", "u32 keys, k = 0", "u32 keys, k = 5", "u32 keys, k = 5 from rank 7"]
        self.assertEqual([str(case.job.kind) for case in run.rows], kinds)
        with self.assertRaisesRegex(InputError, "line 2: k is empty"):
            read_runs([self.results("r", [row("hybrid", 100, op="select")])])

    def test_a_limit_on_shared_memory_makes_another_run(self):
        self.assertEqual(len(read_runs([self.results("a", ROWS), self.results("b", ROWS, shared_kib=99)])), 2)

    def test_python_rows_as_a_spreadsheet_saves_them_or_cut_short(self):
        path = self.results("r", ROWS) / "python.csv"
        path.write_text(PYTHON_CSV.replace(",", ";").replace("16777216", "16.777.216"), encoding="utf-8-sig")
        rows = read_runs([path.parent])[0].python_rows
        self.assertEqual((len(rows), rows[1].case.row_length, rows[1].speedup), (4, 1 << 24, 2.5))
        path.write_text(PYTHON_CSV.removesuffix(",20000,,\n"))
        self.assertIn("python.csv: line 5: ", self.command("report", "r", status=2).stderr)

    def test_names_that_are_not_utf_8(self):
        folder = self.results(
            os.fsdecode(b"r\xe9"), [row("serial", 1e6, dist=f"caf{end}.npy") for end in "12"]
        )
        (folder / "machine.csv").write_bytes(b"key,value\ninput,caf\xe9.npy\n")
        summary = folder / "summary.csv"
        summary.write_bytes(summary.read_bytes().replace(b"caf1", b"caf\xe9").replace(b"caf2", b"caf\xe8"))
        self.command("report", folder, errors="replace")
        page = (folder / "report/report.html").read_text(encoding="utf-8")
        for name in (r"r\xe9", r"caf\xe9.npy", r"caf\xe8.npy"):
            self.assertIn(f"<code>{name}</code>", page)
        self.assertIn("2 same", self.command("compare", folder, folder, "-o", "out").stdout)

    def test_a_summary_alone(self):
        folder = self.results("lone", ROWS)
        (folder / "machine.csv").unlink()
        (run,) = read_runs([folder])
        self.assertEqual((run.name, len(run.rows)), ("lone", 4))
        self.assertIn("no machine.csv", run.cautions[0])

    def test_what_is_not_results(self):
        (self.folder / "bare").mkdir()
        self.results("none", [])
        for name, message in (("gone", "no such file"), ("bare", "no summary.csv"), ("none", "no rows")):
            self.assertIn(message, self.command("report", name, status=2).stderr)


@unittest.skipUnless("RADIXLAB" in os.environ, "needs the program")
class WrittenByRunTest(CommandTest):
    def measure(self, *options):
        once = ["--n", "256", "--min-samples", "2", "--max-samples", "2", "--overwrite", "-o", "r"]
        self.command("run", "--impl", "serial", *options, *once)
        (run,) = read_runs([self.folder / "r"])
        self.assertEqual((run.cautions, run.fact("cases")), ([], str(len(run.rows))))
        return [case.job for case in run.rows]

    def test_the_report_knows_the_same_families_of_inputs(self):
        self.assertCountEqual([job.dist for job in self.measure("--dist", "all")], STANDARD)
        self.assertCountEqual([job.dist for job in self.measure("--dist", "adversarial")], ADVERSARIAL)
        self.assertCountEqual(
            [job.dist for job in self.measure("--dist", "workloads") if is_workload(job)], WORKLOADS
        )

    def test_bits_and_segments(self):
        (job,) = self.measure("--bits", "4:12", "--segments", "rows-8")
        self.assertEqual(str(job.kind), "u32 keys in rows-8, bits 4:12")

    def test_selection_and_ragged_rows(self):
        slices = ["--op", "select", "--k", "3,5", "--first", "2", "--type", "f32", "--dist", "masked"]
        jobs = self.measure(*slices, "--segments", "ragged-16")
        self.assertEqual({(job.kind.k, job.kind.first) for job in jobs}, {(3, 2), (5, 2)})
        for one in read_summary(self.folder / "r/summary.csv"):
            self.assertEqual((one.sorted, one.full_sort), (True, False))
            self.assertTrue(16 <= one.keys < 240, one.keys)  # 16 rows, of 1 to 16 keys

    def test_every_key_type_and_option(self):
        self.assertCountEqual([job.kind.key for job in self.measure("--type", "all")], KEY_TYPES)
        (job,) = self.measure("--op", "argsort", "--type", "bf16", "--options", "keys+nans-last")
        self.assertEqual(str(job.kind), "bf16 keys, argsort to u32, NaNs last, keys too")
        self.assertEqual(job.kind.item_bytes, 6)


class Schema1Test(CommandTest):
    """schema-1/ is a cut of the H100 results that the first release wrote. It is never to be regenerated."""

    def setUp(self):
        super().setUp()
        with (SCHEMA_1 / "summary.csv").open(newline="", encoding="utf-8") as file:
            self.stored = list(csv.DictReader(file))

    def test_every_row_opens_with_its_time_and_gets_a_role(self):
        rows = read_summary(SCHEMA_1 / "summary.csv")
        self.assertEqual(
            [(one.case.impl, one.case.job.n, one.status, one.time and one.time.value) for one in rows],
            [(s["impl"], int(s["n"]), s["status"], int(s["median_ns"] or 0) or None) for s in self.stored],
        )
        names = {role: " ".join(sorted({r.case.impl for r in rows if r.role == role})) for role in ROLES}
        self.assertEqual(names["teaching"], "bitwise naive onesweep serial serial-decimal")
        self.assertEqual(names["tuned"], "hybrid parallel")
        self.assertEqual(names["peer"], "cub cub-merge cub64 ips4o qsort thrust thrust-cached vqsort")
        self.assertEqual({r.case.impl for r in rows if not r.stable}, {"qsort", "vqsort", "ips4o"})
        self.assertEqual({(r.case.job.kind.bits, r.case.job.kind.segments) for r in rows}, {("", "")})

    def test_an_unknown_name_was_a_plugin(self):
        (one,) = read_summary(self.results("r", [self.stored[0] | {"impl": "mine"}]) / "summary.csv")
        self.assertEqual(one.role, "plugin")

    def test_report(self):
        self.command("report", SCHEMA_1, "-o", "out")
        report = (self.folder / "out/README.md").read_text(encoding="utf-8")
        self.assertIn(f"Of {len(self.stored)} cases", report)
        report = (self.folder / "out/report-losses.md").read_text(encoding="utf-8")
        self.assertRegex(report, r"`morton` \| 2\^20 u32\+u32 pairs \| `device` \| 194 µs \|")

    def test_compare_meets_every_case_in_todays_schema(self):
        newer = [one | {"schema": 3, "role": "peer", "stable": "yes"} for one in self.stored]
        said = self.command("compare", SCHEMA_1, self.results("new", newer)).stdout
        timed = sum(one["status"] == "ok" for one in self.stored)
        self.assertIn(f"No regression in {timed} cases", said)
        self.assertNotIn("only in", said)


class Schema2Test(CommandTest):
    """schema-2/ is a cut of the H100 results that release 0.2 wrote. It is never to be regenerated."""

    def setUp(self):
        super().setUp()
        with (SCHEMA_2 / "summary.csv").open(newline="", encoding="utf-8") as file:
            self.stored = list(csv.DictReader(file))
        self.newer = [one | {"schema": 3, "sorted": "yes", "full_sort": "no"} for one in self.stored]

    def test_every_row_opens_as_it_would_in_todays_schema(self):
        rows = read_summary(SCHEMA_2 / "summary.csv")
        self.assertEqual(
            [r.time.value if r.time else 0 for r in rows], [int(s["median_ns"] or 0) for s in self.stored]
        )
        self.assertEqual(rows, read_summary(self.results("new", self.newer) / "summary.csv"))

    def test_compare_meets_every_case_in_todays_schema(self):
        said = self.command("compare", SCHEMA_2, self.results("new", self.newer)).stdout
        self.assertIn(f"No regression in {sum(one['status'] == 'ok' for one in self.stored)} cases", said)
        self.assertNotIn("only in", said)

    def test_its_own_columns_are_needed(self):
        path = self.folder / "summary.csv"
        path.write_bytes((SCHEMA_2 / "summary.csv").read_bytes().replace(b",options,", b",notes,"))
        with self.assertRaisesRegex(InputError, "schema 2, but the header has no column options$"):
            read_summary(path)


class PublishedTest(CommandTest):
    def test_the_committed_results_open_whole(self):
        summaries = sorted((Path(__file__).parents[2] / "results").glob("*/summary.csv"))
        self.assertTrue(summaries)
        for summary in summaries:
            with summary.open(newline="", encoding="utf-8") as file:
                stored = list(csv.DictReader(file))
            (run,) = read_runs([summary.parent])
            self.assertEqual(len(run.rows), len(stored))
