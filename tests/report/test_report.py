"""What the report says, and that its charts are drawn."""

import base64
import os
import random
import re
import resource
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

from made_up import CommandTest, row, whole_run

from analysis.charts.script import Writer
from analysis.charts.styles import BUILT_IN, styles_for
from analysis.pages import markdown
from analysis.report import compose
from analysis.results import read_runs

TWO_SIZES = [row(impl, ns * n, n) for impl, ns in (("serial", 20), ("vqsort", 5)) for n in (1 << 10, 1 << 20)]


def texts(svg):
    root = ElementTree.fromstring(svg)
    found = ("".join(text.itertext()) for text in root.iter("{http://www.w3.org/2000/svg}text"))
    return [text.strip().replace("\u2060", "") for text in found]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.words = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.words.append(data)


class FindingsTest(CommandTest):
    def compose(self, rows, **facts):
        return compose(read_runs([self.results("r", rows, **facts)]))

    def says(self, rows):
        return markdown.render(self.compose(rows), "svg").replace("`", "")

    def test_every_question_is_answered_at_the_top(self):
        findings = self.says(whole_run()).split("\n## ")[1]
        for answer in (
            "is hybrid, at 33.6 Gkeys/s or 2.00 ms, followed by cub64 at 16.8 Gkeys/s",
            "over the faster CUB is 2.00× on u32 keys, 3.00× on u64 keys and 1.50× on u32+u32 pairs",
            "Of 17 cases against CUB in all scopes, hybrid is ahead in 16, behind in 1",
            "Over 3 distributions the geometric mean of hybrid's speed-up over CUB is 2.00×",
            "Over 2 adversarial inputs the geometric mean of hybrid's speed-up over CUB is 2.50×",
            "1.75× on genome.npy",
            "on the GPU, hybrid sorts 2^26 u32 keys at 400× the speed of serial, and is ahead from 2^18 keys",
            "download, hybrid sorts 2^26 u32 keys at 50.0× the speed of serial",
            "2.50× the speed of the best CPU sort (parallel on 8 threads)",
            "bitwise is 4.00× as fast as naive, onesweep is 4.00× as fast as bitwise and hybrid is 2.50×",
            "2.00 TB/s, naive takes as long as 298 copies of its input and hybrid as long as 7.45",
            "For naive on 2^26 u32 keys, 256 is 3.00× as fast as 32",
            "hybrid takes from 500 µs (equal) to 8.00 ms (zipf)",
            "hybrid takes 2.00× as long with 64-bit keys and 3.00× as long with 32-bit values",
            "the transfers cost 17.5 ms",
            "3.00 ms on 2^26 u32 keys (1.46× the time without them)",
            "parallel goes from 168 Mkeys/s on 1 thread to 1.34 Gkeys/s on 8, 8.00× the speed",
            "1.25× over vqsort (1 thread each), 4.00× over ips4o (8 threads each)",
            "1.00 GiB of 8-byte records is reverse",
            "reverse reaches 95% on 8-byte records",
        ):
            self.assertIn(answer, findings)

    def test_losses_and_cases_left_out_are_published(self):
        report = self.says([*whole_run(), row("mine", None, status="wrong", reason="keys out of order")])
        self.assertIn("| zipf | 2^26 u32 keys | device | 8.00 ms | cub | 4.00 ms | 0.500× |", report)
        self.assertIn("| skipped | serial | u32 keys (uniform) | 2^30 | would take 16 s | 1 |", report)
        self.assertRegex(
            report, r"Chip A\)\.\n\n\*\*Cases left out\*\*\n\n- Some sorts failed, .*: mine has 1 wrong row"
        )

    def test_a_device_time_is_never_held_against_a_cpu(self):
        report = self.says([one for one in whole_run() if one["scope"] == "device" or one["threads"]])
        self.assertNotIn("the speed of serial", report)
        self.assertNotIn("best CPU sort", report)
        self.assertIn("timed only in the device scope", report)

    def test_a_sweep_of_blocks_does_not_flatter_the_usual_block(self):
        rows = [row("hybrid", 100e3, n, block=256) for n in (1 << 10, 1 << 20)]
        rows += [row("hybrid", 50e3, block=512), row("cub", 200e3)]
        self.assertIn("over the faster CUB is 2.00× on u32 keys", self.says(rows))

    def test_the_winners_of_tune(self):
        folder = self.results("r", [row("naive", 1e6, block=32), row("naive", 2e6, block=256)])
        winners = "impl,key_type,value_type,n,block,ties,occupancy\nnaive,u32,none,1048576,32,64 128,0.5000\n"
        (folder / "winners.csv").write_text(winners)
        report = markdown.render(compose(read_runs([folder])), "svg")
        self.assertIn("32 is 2.00× as fast as 256", report)
        self.assertIn("| `naive` | 2^20 u32 keys | 32 | 64 128 | 50% |", report)

    def test_partial_data_gets_only_its_sections(self):
        titles = [section.title for section in self.compose(TWO_SIZES).sections]
        expected = [
            "Throughput",
            "Speed-up over the CPU baseline",
            "The CPU sorts",
            "Method",
            "Cases left out",
        ]
        self.assertEqual(titles, ["Findings", *expected])

    def test_any_part_of_a_run_can_be_reported(self):
        rows = [*whole_run(), row("serial", 0, 0), row("hybrid", 0, 1), row("mine", 5, 3, scope="call")]
        for seed in range(150):
            chance = random.Random(seed)
            document = self.compose(chance.sample(rows, chance.choice([1, 2, 5, 20, 60, 100])))
            text = markdown.render(document, "svg")
            for chart in document.charts:
                names = (series.name for panel in chart.panels for series in panel.series)
                text += "".join(vars(Writer(chart, styles_for(names)).source()).values())
                self.assertRegex(chart.caption, "Scope: .*95%.*Measured on .*card-a")
            self.assertNotRegex(text, r"\b(nan|inf|None)\b", f"seed {seed}")

    def test_styles_are_distinct_and_do_not_depend_on_company(self):
        styles = styles_for([*BUILT_IN, *(f"plugin-{number}" for number in range(20))])
        self.assertEqual(len(set(styles.values())), len(styles))
        self.assertEqual(styles_for(["mine"])["mine"], styles_for(["cub", "hybrid", "mine"])["mine"])


class FilesTest(CommandTest):
    def test_a_whole_report(self):
        self.command("report", self.results("r", whole_run()))
        out = self.folder / "r/report"
        linked = re.findall(r"!\[.*?\]\((.*?)\)", (out / "README.md").read_text(encoding="utf-8"))
        self.assertCountEqual(linked, [path.name for path in out.glob("*.svg")])
        wanted = "headline throughput-device speedup-over-serial block-size distributions-gpu heat-naive"
        for name in f"{wanted} cpu-threads gpu-against-best-cpu mirror ladder cub-adversarial".split():
            self.assertIn(f"{name}.svg", linked)
        headline = texts((out / "headline.svg").read_bytes())
        self.assertLessEqual({"hybrid", "cub64", "Card A, Chip A", "throughput (Gkeys/s)"}, set(headline))
        images = [link for link in Page(out / "report.html").links if not link.startswith("#")]
        embedded = [base64.b64decode(link.removeprefix("data:image/svg+xml;base64,")) for link in images]
        self.assertEqual(embedded, [(out / name).read_bytes() for name in linked])

    def test_other_formats_and_an_edited_script(self):
        self.command("report", self.results("r", TWO_SIZES), "-o", "out", "--format", "pdf,png")
        out = self.folder / "out"
        self.assertEqual((out / "headline.pdf").read_bytes()[:4], b"%PDF")
        self.assertEqual((out / "headline.png").read_bytes()[:4], b"\x89PNG")
        script = out / "gnuplot/headline.gp"
        script.write_bytes(script.read_bytes().replace(b"CPU sorts: throughput against size", b"Figure 1"))
        subprocess.run(["gnuplot", "-d", script.name], cwd=script.parent, check=True)
        self.assertIn("Figure 1", texts((out / "headline.svg").read_bytes()))

    def test_extreme_figures(self):
        rows = [
            row("reverse", 1, 1 << 40, op="mirror", key_type="rec8"),
            row("hybrid", 1e15, 1),
            row("cub", 0, 1),
        ]
        self.command("report", self.results("r", rows, copy_bytes_per_s=1))
        self.assertIn("reverse", texts((self.folder / "r/report/mirror.svg").read_bytes()))

    def test_machines_side_by_side(self):
        self.results("all/a", TWO_SIZES)
        self.results("all/b", TWO_SIZES, machine="card-b", cpu="Chip B")
        self.command("report", "all", "-o", "out")
        headline = texts((self.folder / "out/headline.svg").read_bytes())
        self.assertEqual(headline.count("u32 keys, uniform"), 2)
        self.assertLessEqual({"card-a", "card-b"}, set(headline))
        self.assertIn("Chip B", (self.folder / "out/README.md").read_text(encoding="utf-8"))

    def test_names_stay_text(self):
        names = ["`touch x`", "a\"b'c", "a_b^2,{c}", "<b>&#x]]>", "=1+1", "@x $1 %s;#", "\\n\\U+41|é"]
        cells = [f"'{name}" if name[0] in "=@" else name for name in names]
        rows = [row(cell, 1e6, dist=f"{cell}.npy", block=block) for cell in cells[:2] for block in (32, 64)]
        rows += [row(cell, 1e6, dist=dist) for cell in cells for dist in cells]
        self.command("report", self.results("r", rows, machine=names[0], gpu=names[3]), "-o", "`o`'s <out>")
        out = self.folder / "`o`'s <out>"
        drawn = texts((out / "distributions-gpu.svg").read_bytes())
        page = Page(out / "report.html")
        for name in names:
            self.assertGreaterEqual(drawn.count(name), 2, name)  # in the legend, and as a row
        self.assertIn(names[0], page.words)
        self.assertIn(names[3], "".join(page.words))
        self.assertNotIn("b", page.tags)
        self.assertNotRegex((out / "README.md").read_text(encoding="utf-8"), r"<b>|(?<!\\)`touch")
        self.assertEqual(list(self.folder.rglob("x")), [])

    def test_only_its_own_files_are_replaced(self):
        self.command("report", self.results("r", TWO_SIZES), "-o", "out")
        out = self.folder / "out"
        (out / "gnuplot/mine.gp").write_bytes((out / "gnuplot/headline.gp").read_bytes())
        self.command("report", self.results("r", TWO_SIZES[:1]), "-o", "out")
        self.assertEqual([path.name for path in out.glob("*.svg")], ["headline.svg"])
        self.assertTrue((out / "gnuplot/mine.gp").exists())
        (out / "README.md").write_text("my notes")
        self.assertIn("not written by radixlab", self.command("report", "r", "-o", "out", status=2).stderr)
        self.assertEqual((out / "README.md").read_text(), "my notes")

    def test_an_output_that_cannot_be_written_is_named(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.command("report", self.results("r", TWO_SIZES[:1]))
        before = sorted(self.folder.rglob("*"))
        said = self.command("report", "r", status=3, preexec_fn=limit_file_size).stderr
        self.assertRegex(said, "r/report/.*: File too large")
        self.assertEqual(sorted(self.folder.rglob("*")), before)
        self.assertIn("is not a folder", self.command("report", "r", "-o", "r/summary.csv", status=2).stderr)

    def test_gnuplot_missing_or_complaining(self):
        self.command("report", self.results("r", TWO_SIZES[:1]))
        before = (self.folder / "r/report/README.md").read_bytes()
        tools = self.folder / "bin"
        tools.mkdir()
        (tools / "python3").symlink_to(sys.executable)
        bare = os.environ | {"PATH": str(tools)}
        self.results("r", TWO_SIZES)
        self.assertIn("apt install gnuplot-nox", self.command("report", "r", status=3, env=bare).stderr)
        (tools / "gnuplot").write_text(
            "#!/bin/sh\necho '\"lines.gp\" line 9: warning: no valid points' >&2\n"
        )
        (tools / "gnuplot").chmod(0o755)
        self.assertIn("no valid points", self.command("report", "r", status=3, env=bare).stderr)
        self.assertEqual((self.folder / "r/report/README.md").read_bytes(), before)
