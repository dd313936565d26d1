"""Verdicts, and the exit status that a CI job relies on."""

import math
import os
import random
import unittest
from collections import Counter

from made_up import CommandTest, row

from analysis.results import read_runs
from analysis.verdicts import judge


def noisy_run(chance, drift, slowdown=lambda impl, key: 1):
    """360 cases from 5 µs up. Each strays further between runs than its own interval says."""
    rows = []
    for impl in ("hybrid", "onesweep", "cub", "cub64", "thrust", "naive"):
        for key in ("u32", "u64", "f32"):
            for n in (1 << exponent for exponent in range(10, 30)):
                ns = (5000 + n / 50) * slowdown(impl, key) * math.exp(chance.gauss(0, drift))
                rows.append(row(impl, ns + chance.gauss(0, 200), n, reach=0.005, key_type=key))
    return rows


def over_cap(what, cap=10):
    return row(
        "hybrid", None, status="skipped", reason=f"too slow: one sort {what}, and --sort-cap is {cap} s"
    )


class VerdictTest(CommandTest):
    def judge(self, old, new, threshold=0.03):
        return judge(
            *read_runs([self.results("old", old)]), *read_runs([self.results("new", new)]), threshold
        )

    def verdict(self, old, new, **options):
        (outcome,) = self.judge([old], [new], **options)
        return outcome.verdict

    def test_each_verdict(self):
        old = row("hybrid", 1e6)
        self.assertEqual(self.verdict(old, row("hybrid", 1.1e6)), "slower")
        self.assertEqual(self.verdict(old, row("hybrid", 0.9e6)), "faster")
        self.assertEqual(self.verdict(old, row("hybrid", 1.01e6)), "same")
        self.assertEqual(self.verdict(old, row("hybrid", 1.1e6), threshold=0.2), "same")
        self.assertEqual(self.verdict(old, row("hybrid", 1.03e6)), "inconclusive")
        self.assertEqual(self.verdict(old, row("hybrid", 1.1e6, reach=0.1)), "inconclusive")
        self.assertEqual(self.verdict(old, row("hybrid", 2e6, samples=1)), "inconclusive")
        self.assertEqual(self.verdict(old, row("hybrid", None, status="oom")), "missing")

    def test_a_sort_that_now_passes_the_cap(self):
        quick, slow = row("hybrid", 62e6), row("hybrid", 9.8e9)
        self.assertEqual(self.verdict(quick, over_cap("took 11.1 s")), "slower")
        self.assertEqual(self.verdict(quick, over_cap("would take about 734 ms", 0.3)), "slower")
        self.assertEqual(self.verdict(quick, over_cap("took 63.0 ms", 0.01)), "inconclusive")
        self.assertEqual(self.verdict(slow, over_cap("took 10.1 s")), "inconclusive")
        self.assertEqual(self.verdict(quick, over_cap("took 124 ms", 0.1), threshold=2), "inconclusive")

    def test_few_samples_do_not_hide_a_hundredfold_slowdown(self):
        self.assertEqual(self.verdict(row("hybrid", 1e6), row("hybrid", 1e8, samples=1)), "slower")

    def test_a_slowdown_that_varies_with_size_is_not_taken_for_drift(self):
        for impl in ("hybrid", "serial"):
            old, new = ([row(impl, pause + 4**e * 1e3, 4**e) for e in range(2, 9)] for pause in (0, 2e9))
            self.assertEqual([one.verdict for one in self.judge(old, new)], ["slower"] * 7)

    def test_a_tick_of_the_timer_is_no_regression(self):
        self.assertEqual(
            self.verdict(row("hybrid", 5000, reach=0), row("hybrid", 5500, reach=0)), "inconclusive"
        )

    def test_launch_latency_is_no_regression(self):
        """Two runs of one build gave these times on a real card."""
        self.assertEqual(self.verdict(row("hybrid", 14_500), row("hybrid", 16_900)), "inconclusive")
        self.assertEqual(self.verdict(row("hybrid", 14_500), row("hybrid", 29_000)), "slower")

    def test_a_throttled_clock_excuses_only_its_own_share(self):
        old, hot = row("hybrid", 1e6, sm_mhz=2000, throttled=0), {"sm_mhz": 1800, "throttled": 1}
        self.assertEqual(self.verdict(old, row("hybrid", 1.1e6, **hot)), "inconclusive")
        self.assertEqual(self.verdict(old, row("hybrid", 1.3e6, **hot)), "slower")

    def test_a_new_default_block_is_still_compared(self):
        self.assertEqual(self.verdict(row("hybrid", 1e6, block=256), row("hybrid", 2e6, block=512)), "slower")

    def test_runs_of_one_build_raise_no_alarm(self):
        for seed, drift in enumerate([0.003, 0.01, 0.02, 0.05] * 3):
            chance = random.Random(seed)
            verdicts = Counter(one.verdict for one in self.judge(*(noisy_run(chance, drift) for _ in "ab")))
            self.assertEqual((verdicts["slower"], verdicts["faster"]), (0, 0), f"seed {seed}")

    def test_a_busy_cpu_raises_no_alarm_but_does_not_hide_a_slower_sort(self):
        def busy_run(chance, factor):
            """A neighbour slows a fifth of the cases throughout, and another fifth for some samples."""
            rows = []
            for impl, ns in (("serial", 1e6 * factor), ("vqsort", 1e6)):
                for n in range(1, 61):
                    slowed, reach = chance.choice([(1.6, 0.02), (1.2, 0.3), (1, 0.02), (1, 0.02), (1, 0.02)])
                    rows.append(row(impl, ns * slowed, n, reach))
            return rows

        for factor, culprits in ((1, set()), (2, {"serial"})):
            chance = random.Random(factor)
            outcomes = self.judge(busy_run(chance, 1), busy_run(chance, factor))
            self.assertEqual({outcome.case.impl for outcome in outcomes if outcome.alarming}, culprits)

    def test_a_quiet_cpu_shows_a_tenth_in_one_case(self):
        old = [row("serial", 1e6, n, reach=0.02) for n in range(1, 201)]
        outcomes = self.judge(old, [row("serial", 1.1e6, 1, reach=0.02), *old[1:]])
        self.assertEqual(Counter(outcome.verdict for outcome in outcomes), {"slower": 1, "same": 199})

    def test_a_tenth_slower_is_caught_however_far_it_spreads(self):
        reaches = {
            "everything": lambda impl, key: True,
            "one sort": lambda impl, key: impl == "hybrid",
            "one type of every sort": lambda impl, key: key == "u64",
            "one type of one sort": lambda impl, key: (impl, key) == ("hybrid", "u64"),
        }
        for name, hit in reaches.items():
            chance = random.Random(1)
            slowed = noisy_run(chance, 0.003, lambda impl, key, hit=hit: 1.1 if hit(impl, key) else 1)
            for outcome in self.judge(noisy_run(chance, 0.003), slowed):
                if not hit(outcome.case.impl, outcome.case.job.kind.key):
                    self.assertNotEqual(outcome.verdict, "slower", name)
                elif outcome.old.time.value > 100e3:
                    self.assertEqual(outcome.verdict, "slower", name)


class CommandLineTest(CommandTest):
    def compare(self, old, new, *options, status=0, **facts):
        folders = self.results("old", old), self.results("new", new, **facts)
        return self.command("compare", *folders, *options, status=status)

    def test_only_a_regression_or_a_wrong_result_exits_1(self):
        steady, fine = row("cub", 1e6), row("hybrid", 1e6)
        wrong, crash = (row("hybrid", None, status=status) for status in ("wrong", "crash"))
        for old, new, status in (
            ([fine], [row("hybrid", 1.1e6)], 1),
            ([fine], [wrong], 1),
            ([], [wrong], 1),
            ([fine], [crash], 1),
            ([fine], [over_cap("took 11.1 s")], 1),
            ([crash], [crash], 0),
            ([wrong], [fine], 0),
            ([fine], [row("hybrid", 0.5e6)], 0),
            ([fine], [], 0),
        ):
            said = self.compare([steady, *old], [steady, *new], status=status).stdout
            self.assertTrue(said.startswith("Regression" if status else "No regression"), said)

    def test_a_new_run_that_did_not_measure_what_it_meant_to_exits_2(self):
        steady, fine = row("serial", 1e6), row("hybrid", 1e6)
        no_gpu = row("hybrid", None, 1024, status="skipped", reason="unavailable: no usable GPU")
        for new, facts, why in (
            ([], {"cases": 2}, "NEW is unfinished"),
            ([], {"shard": "1/2"}, "NEW lacks shards"),
            ([row("hybrid", None, status="oom")], {}, "NEW could not run 1 case that OLD timed"),
            ([row("hybrid", None, status="unsupported")], {}, "NEW could not run 1 case"),
            ([no_gpu], {}, "NEW could not run 1 case"),
        ):
            done = self.compare([steady, fine], [steady, *new], status=2, **facts)
            self.assertRegex(done.stdout, f"^Incomplete.* {why}")
            self.assertIn(f"a regression cannot be ruled out: {why}", done.stderr)
        self.compare([steady, fine], [row("serial", 2e6)], status=1, cases=2)
        self.compare([steady, no_gpu], [steady, no_gpu], shard="1/2")

    @unittest.skipUnless("RADIXLAB" in os.environ, "needs the program")
    def test_the_time_of_a_case_that_run_skipped_is_read(self):
        self.command("run", "--impl", "serial", "--n", "2^16", "--sort-cap", "0.000001", "-o", "new")
        self.results("old", [row("serial", 100, 1 << 16)])
        self.assertRegex(
            self.command("compare", "old", "new", status=1).stdout, "about .* slower +over --sort-cap"
        )

    def test_table_markdown_and_chart(self):
        runs = [row("hybrid", 1e6)], [row("hybrid", 1.25e6, sm_mhz=1700, throttled=1)]
        table = self.compare(*runs, "-o", "out", status=1).stdout
        self.assertRegex(
            table, r"1\.00 ms +1\.25 ms +1\.250 +1\.238 to 1\.263 +slower +throttled in NEW \(1700"
        )
        self.assertIn(
            "| 1.250 | 1.238 to 1.263 | slower |", self.compare(*runs, "--markdown", status=1).stdout
        )
        self.assertIn("(compare.svg)", (self.folder / "out/README.md").read_text(encoding="utf-8"))
        self.assertIn(b"hybrid", (self.folder / "out/compare.svg").read_bytes())

    def test_a_long_table_keeps_to_what_moved(self):
        old = [row("cub", 1e6, n) for n in range(1, 51)]
        new = [row("cub", 0.5e6, 1), *old[1:]]
        self.assertEqual(self.compare(old, new).stdout.count("u32 keys"), 1)
        self.assertEqual(self.compare(old, new, "--all").stdout.count("u32 keys"), 50)

    def test_cases_that_one_run_lacks_get_one_line(self):
        neither = row("serial", None, status="skipped")
        old = [neither, *(row("cub", 1e6, n) for n in range(1, 201))]
        new = [*old[:13], row("cub", 1e6, 1, bits="0:8"), row("cub", 1e6, 1, segments="rows-1")]
        for options in ([], ["--markdown"]):
            said = self.compare(old, new, *options).stdout
            self.assertIn("No regression in 12 cases at a threshold of 3%: 12 same.", said)
            self.assertIn(
                "1 case with a time in neither, 2 cases only in NEW and 188 cases only in OLD.", said
            )
            self.assertEqual(said.count("u32 keys"), 12)
        everything = self.compare(old, new, "--all").stdout
        self.assertEqual(everything.count("u32 keys"), 203)
        self.assertIn("u32 keys, bits 0:8", everything)

    def test_a_selection_meets_only_the_same_slice(self):
        def top(ns, k, first=0):
            return row("cub-topk", ns, op="select", k=k, first=first, sorted="no")

        old = [top(1e6, 50), top(9e6, 2048), top(5e6, 50, 7)]
        said = self.compare(old, [top(9e6, 2048), top(2e6, 50)], status=1).stdout
        self.assertIn("1 slower, 1 same.", said)
        self.assertRegex(said, r"cub-topk \(unsorted\) +2\^20 u32 keys, k = 50 .* 2\.000 ")

    def test_unstable_sorts_are_marked_and_a_new_peer_is_pointed_out(self):
        rows = [row("vqsort", 1e6, stable="no")]
        old, new = (
            self.results("old", rows, vqsort_version="1.0"),
            self.results("new", rows, vqsort_version="1.4"),
        )
        said = self.command("compare", old, new).stdout
        self.assertIn("vqsort_version was 1.0 and is 1.4", said)
        self.assertEqual(said.count("vqsort (unstable)"), 2)

    def test_different_machines_are_pointed_out(self):
        rows = [row("hybrid", 1e6)]
        self.assertNotIn("differ", self.compare(rows, rows, build="x2").stdout)
        self.assertRegex(
            self.compare(rows, rows, gpu="Card B").stdout, "machines differ.*Card A and is Card B"
        )

    def test_shards_are_taken_together(self):
        rows = [row("hybrid", 1e6), row("cub", 1e6)]
        self.results("parts/1", rows[:1], shard="1/2")
        self.results("parts/2", rows[1:], shard="2/2")
        self.assertIn("3%: 2 same.", self.command("compare", self.results("whole", rows), "parts").stdout)
        self.results("parts/2", rows[1:], machine="card-b")
        self.assertIn("different machines", self.command("compare", "whole", "parts", status=2).stderr)

    def test_bad_usage(self):
        rows = [row("hybrid", 1e6)]
        self.assertIn("no case in common", self.compare(rows, [row("cub", 1e6)], status=2).stderr)
        self.assertIn("0.03% or 3%", self.compare(rows, rows, "--threshold", "0.03", status=2).stderr)
        self.assertIn("not a percentage", self.compare(rows, rows, "--threshold=-1%", status=2).stderr)
        self.compare(rows, [row("hybrid", 1.1e6)], "--threshold", "15%")
