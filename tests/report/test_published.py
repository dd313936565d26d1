"""What is committed of the published runs, and that it is enough for the commands."""

import os
import re
import shutil
import subprocess
import unittest

from made_up import SCRIPTS, CommandTest, links

ROOT = SCRIPTS.parent
MOST_BYTES = 6_000_000


@unittest.skipUnless((ROOT / ".git").exists() and shutil.which("git"), "not a git checkout")
class CommittedTest(CommandTest):
    def setUp(self):
        super().setUp()
        names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")
        self.committed = {ROOT / name for name in names if name}
        self.published = [name for name in names if re.match("results/|plots/(?!templates/)", name)]

    def test_only_summaries_pages_and_charts_are_committed(self):
        allowed = r"results/[^/]+/(summary|machine|python)\.csv|plots/[^/]+/[^/]+\.(md|svg)"
        self.assertEqual([name for name in self.published if not re.fullmatch(allowed, name)], [])
        self.assertLess(sum((ROOT / name).stat().st_size for name in self.published), MOST_BYTES)

    def test_links_from_and_into_the_reports_reach_committed_files(self):
        reports = {ROOT / name for name in self.published if name.startswith("plots/")}
        reached = set()
        for page in (path for path in self.committed if path.suffix == ".md"):
            for link in links(page):
                if page in reports or re.match(r"(\.\./)*plots/.", link):
                    name, _, anchor = link.partition("#")
                    target = (page.parent / name).resolve()
                    self.assertIn(target, self.committed, f"linked from {page}")
                    reached.add(target)
                    if anchor:
                        headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                        self.assertIn(anchor, [heading.lower().replace(" ", "-") for heading in headings])
        self.assertEqual({path for path in reports - reached if path.name != "README.md"}, set())

    def test_every_published_run_opens_whole_from_its_committed_files(self):
        for name in (name for name in self.published if name.startswith("results/")):
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, self.folder / name)
        runs = sorted((self.folder / "results").iterdir())
        self.assertTrue(runs)
        for run in runs:
            rows = (run / "summary.csv").read_text(encoding="utf-8").splitlines()[1:]
            timed = sum(",ok," in line for line in rows)
            self.assertEqual(self.command("report", run).stderr, "")
            front = (run / "report/README.md").read_text(encoding="utf-8")
            self.assertIn(f"Of {len(rows):,} cases, {timed:,} have a time", front)
            self.assertIn(f"No regression in {timed:,} cases", self.command("compare", run, run).stdout)


@unittest.skipUnless("RADIXLAB" in os.environ, "it needs the program to measure")
class SamplesTest(CommandTest):
    def test_the_commands_say_the_same_without_samples_csv(self):
        def said():
            # Two real runs may truly differ, so the threshold is out of reach; the intervals are still shown.
            table = self.command("compare", "old", "new", "--all", "--threshold", "9999%").stdout
            self.command("report", "new", "-o", "out")
            return table, (self.folder / "out/report.html").read_bytes()

        cases = ["--impl", "serial,parallel", "--n", "2^10,2^12", "--time-cap", "0.02"]
        for name in ("old", "new"):
            self.command("run", *cases, "-o", name)
        before = said()
        self.assertEqual(len(re.findall(r"\d\.\d{3} to \d+\.\d{3}", before[0])), 4)
        for name in ("old", "new"):
            (self.folder / name / "samples.csv").unlink()
        self.assertEqual(said(), before)
