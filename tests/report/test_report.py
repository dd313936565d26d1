"""The files of a report, and that its charts are drawn."""

import base64
import os
import resource
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

from made_up import (
    PYTHON_CSV,
    TWO_SIZES,
    CommandTest,
    links,
    narrow_run,
    row,
    segments_run,
    selection_run,
    whole_run,
    workload_run,
)


def texts(svg):
    root = ElementTree.fromstring(svg)
    found = ("".join(text.itertext()) for text in root.iter("{http://www.w3.org/2000/svg}text"))
    return [text.strip().replace("\u2060", "") for text in found]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.ids, self.words = set(), [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]
        self.ids += [value for name, value in attrs if name == "id"]

    def handle_data(self, data):
        self.words.append(data)


class FilesTest(CommandTest):
    def test_a_whole_report(self):
        self.command("report", self.results("r", whole_run()))
        out = self.folder / "r/report"
        linked = [link for page in out.glob("*.md") for link in links(page)]
        wanted = "headline throughput-device speedup-over-serial block-size distributions-gpu heat-naive"
        for name in f"{wanted} cpu-threads gpu-against-best-cpu mirror ladder cub-adversarial".split():
            self.assertIn(f"{name}.svg", linked)
        headline = texts((out / "headline.svg").read_bytes())
        self.assertLessEqual(
            {"hybrid", "fastest CUB", "Card A, Chip A", "throughput (Gkeys/s)"}, set(headline)
        )
        self.assertLessEqual(
            {"naive", "0.839", "hybrid", "33.6"}, set(texts((out / "ladder.svg").read_bytes()))
        )

    def test_every_link_resolves_and_everything_is_linked(self):
        everything = whole_run() + workload_run() + segments_run() + selection_run() + narrow_run()
        (self.results("all", everything) / "python.csv").write_text(PYTHON_CSV)
        self.results("cpu", TWO_SIZES, machine="chip-b")
        self.results("failed", [row("mine", None, status="wrong")])
        out = self.folder / "out"
        for arguments in (["all"], ["cpu"], ["cpu", "all"], ["failed"], ["cpu", "all", "--one-page"]):
            self.command("report", *arguments, "-o", "out")
            pages = {path.name for path in out.glob("report-*.md")}
            charts = {path.name: path.read_bytes() for path in out.glob("*.svg")}
            linked = {link for page in out.glob("*.md") for link in links(page)}
            self.assertEqual(linked - {"README.md"}, pages | set(charts), arguments)
            self.assertLessEqual(pages, set(links(out / "README.md")))
            for page in pages:
                self.assertIn("README.md", links(out / page))
            html = Page(out / "report.html")
            self.assertCountEqual(
                html.ids, ["front", *(page[len("report-") : -len(".md")] for page in pages)]
            )
            self.assertEqual({"front", *(link[1:] for link in html.links if link[0] == "#")}, set(html.ids))
            images = (
                link.removeprefix("data:image/svg+xml;base64,") for link in html.links if link[0] != "#"
            )
            self.assertEqual(set(map(base64.b64decode, images)), set(charts.values()))

    def test_a_band_with_close_sizes_gives_its_lowest_mean_and_no_figures_that_would_touch(self):
        means = {1 << 12: 2.5, 3 << 20: 1.25, 1 << 22: 1.6, 1 << 23: 1.75, 1 << 27: 3.2}
        rows = [
            row(impl, ns, n, dist="logits", key_type="f32") | more
            for n, mean in means.items()
            for impl, ns in (("hybrid", 1e6), ("cub", mean * 1e6))
            for more in ({}, {"dist": "edges", "key_type": "u64"})
        ]
        self.command("report", self.results("r", rows))
        drawn = set(texts((self.folder / "r/report/headline.svg").read_bytes()))
        self.assertEqual(drawn & {f"{mean:.2f}" for mean in means.values()}, {"2.50", "1.25", "1.60", "3.20"})

    def test_the_band_of_the_workloads_and_the_marks_of_unstable_sorts(self):
        self.command("report", self.results("r", workload_run() + segments_run(), cub_version="3.5.0"))
        drawn = {path.stem: texts(path.read_bytes()) for path in (self.folder / "r/report").glob("*.svg")}
        title = "Speed-up over the fastest CUB 3.5.0 sort on the 12 workloads"
        self.assertLessEqual(
            {title, "4-byte keys: mean, worst and best", "2.00", "3.00"}, set(drawn["headline"])
        )
        self.assertLessEqual({"parallel", "vqsort (unstable)"}, set(drawn["workloads-cpu"]))
        self.assertIn("rows-256 (n = 2²⁶)", drawn["segments-gpu"])

    def test_the_charts_of_narrow_keys_argsort_and_python(self):
        (self.results("r", narrow_run()) / "python.csv").write_text(PYTHON_CSV)
        self.command("report", "r")
        panels = {"narrow": "bf16 keys, uniform", "argsort": "f32 keys, argsort to u32, uniform"}
        for name, title in (panels | {"python": "torch.sort, f32 keys"}).items():
            self.assertIn(title, texts((self.folder / f"r/report/{name}.svg").read_bytes()))

    def test_the_chart_of_selection_marks_unsorted_peers(self):
        self.command("report", self.results("r", selection_run()))
        drawn = set(texts((self.folder / "r/report/selection-gpu.svg").read_bytes()))
        legend = {"hybrid", "cub-topk (unsorted)", "cub-batched-topk (unsorted)", "full sort", "one read"}
        self.assertLessEqual(legend | {"1,024 × 131,072, k = 50", "1 × 2²⁷, k = 1 from rank 2²⁶"}, drawn)

    def test_other_formats_and_an_edited_script(self):
        self.command("report", self.results("r", TWO_SIZES), "-o", "out", "--format", "pdf,png")
        out = self.folder / "out"
        self.assertEqual((out / "headline.pdf").read_bytes()[:4], b"%PDF")
        self.assertEqual((out / "headline.png").read_bytes()[:4], b"\x89PNG")
        script = out / "gnuplot/headline.gp"
        script.write_bytes(script.read_bytes().replace(b"CPU sorts: throughput against size", b"Figure 1"))
        subprocess.run(["gnuplot", "-d", script.name], cwd=script.parent, check=True)
        self.assertIn("Figure 1", texts((out / "headline.svg").read_bytes()))
        self.command("report", "r", "-o", "out")
        self.assertNotIn("Figure 1", texts((out / "headline.svg").read_bytes()))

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
        self.command("report", "all", "--one-page", "-o", "out")
        self.assertEqual([path.name for path in (self.folder / "out").glob("*.svg")], ["headline.svg"])
        self.assertIn(
            "| CPU | Chip A | Chip B |", (self.folder / "out/README.md").read_text(encoding="utf-8")
        )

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
        for path in out.glob("*.md"):
            self.assertNotRegex(path.read_text(encoding="utf-8"), r"<b>|(?<!\\)`touch")
        self.assertEqual(list(self.folder.rglob("x")), [])

    def test_a_name_cannot_make_a_link(self):
        names = ["[a](b)", "\x1ecpu\x1dc\x1e", "`[d](e)"]
        self.command("report", self.results("r", [row(name, 1e6) for name in names], gpu=names[0]))
        out = self.folder / "r/report"
        for page in out.glob("*.md"):
            self.assertEqual([link for link in links(page) if not (out / link).exists()], [])
        self.assertNotIn("#cpu", Page(out / "report.html").links)

    def files(self):
        out = self.folder / "out"
        return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}

    def test_its_stale_files_go_and_the_users_copies_stay(self):
        out = self.folder / "out"
        self.command("report", self.results("small", TWO_SIZES[:1]), "-o", "out")
        small = self.files()
        self.command("report", self.results("r", TWO_SIZES), "-o", "out", "--format", "png")
        copies = {"gnuplot/mine.gp": "gnuplot/headline.gp", "mine.svg": "headline.svg"}
        copies |= {"report-mine.md": "report-cpu.md", "notes.md": "README.md", "headline.pdf": "headline.svg"}
        mine = {copy: (out / original).read_bytes() for copy, original in copies.items()}
        for copy, content in mine.items():
            (out / copy).write_bytes(content)
        self.command("report", "small", "-o", "out")
        self.assertEqual(self.files(), small | mine)

    def test_a_published_report_is_replaced_though_it_has_no_scripts(self):
        self.command("report", self.results("small", TWO_SIZES[:1]), "-o", "out")
        small = self.files()
        self.command("report", self.results("r", TWO_SIZES), "-o", "out")
        shutil.rmtree(self.folder / "out/gnuplot")
        (self.folder / "out/report.html").unlink()
        self.command("report", "small", "-o", "out")
        self.assertEqual(self.files(), small)

    def test_a_users_file_of_the_same_name_stops_it(self):
        self.results("r", TWO_SIZES[:1])
        for name in ("README.md", "report.html", "report-method.md", "headline.svg", "gnuplot/style.gp"):
            path = self.folder / "out" / name
            path.parent.mkdir(exist_ok=True)
            path.write_text("my notes")
            said = self.command("report", "r", "-o", "out", status=2).stderr
            self.assertIn(f"{name} was not written by radixlab", said)
            self.assertEqual(self.files(), {name: b"my notes"})
            path.unlink()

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
