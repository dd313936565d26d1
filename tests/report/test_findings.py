"""What the report says."""

import random
import re

from made_up import (
    PYTHON_CSV,
    TWO_SIZES,
    CommandTest,
    narrow_run,
    row,
    segments_run,
    selection_run,
    whole_run,
    workload_run,
)

from analysis import one_page
from analysis.charts.model import MOST_SERIES, overlaid
from analysis.charts.script import Writer
from analysis.charts.styles import BUILT_IN, styles_for
from analysis.contents import compose
from analysis.pages import markdown
from analysis.results import read_runs


def front_of(document):
    """The front page's sections by title."""
    parts = markdown.render(document, "svg").replace("`", "").split("\n## ")[1:]
    return {part.split("\n")[0]: part for part in parts}


def pages_of(document):
    return {name: markdown.render_page(page).replace("`", "") for name, page in document.pages.items()}


def text_of(document):
    return "\n".join([*front_of(document).values(), *pages_of(document).values()])


def bullets(text):
    return [line for line in text.split("![")[0].splitlines() if line.startswith("- ")]


class FindingsTest(CommandTest):
    def compose(self, rows, **facts):
        return compose(read_runs([self.results("r", rows, **facts)]))

    def says(self, rows, **facts):
        return text_of(self.compose(rows, **facts))

    def assert_says(self, rows, *parts, **facts):
        report = self.says(rows, **facts)
        self.assertEqual([part for part in parts if part not in report], [])

    def test_the_front_page(self):
        rows = whole_run() + workload_run() + segments_run() + selection_run() + narrow_run()
        document = self.compose(rows, cub_version="3.5")
        front = front_of(document)
        charts = {title: re.findall(r"\(([\w-]+)\.svg\)", text) for title, text in front.items()}
        expected = {"Findings": ["headline"], "Which sort to use": [], "Lost cases": []}
        expected |= {"Segments": ["segments-gpu"], "Selection": ["selection-gpu"]}
        expected |= {"Serial against parallel": ["speedup-over-serial"]}
        expected |= {"The ladder of GPU sorts": ["ladder"], "Threads per block": ["block-size"]}
        self.assertEqual(list(charts.items()), [*expected.items(), ("All pages", [])])
        findings = {
            "workloads": "to 2^24 keys, hybrid averages 2.37× the speed of the fastest CUB 3.5 sort",
            "cub": "the fastest CUB 3.5 sort is 2.00× for u32 keys and 3.00× for u64 keys.",
            "segments": "3 cases, leaving out 1 already sorted, reversed or constant), hybrid averages 2.00×",
            "selection": "On top-k and other selections",
            "narrow": "On keys of 1 and 2 bytes",
            "argsort": "On argsort",
            "cpu": "On 2^26 u32 keys and 1 CPU thread, parallel has 1.25× the speed of vqsort.",
            "files": "On genome.npy",
        }
        for finding, (page, part) in zip(bullets(front["Findings"]), findings.items(), strict=True):
            self.assertIn(part, finding)
            self.assertIn(f"(report-{page}.md)", finding)
        for title, part in (
            ("Findings", "tuned sorts: hybrid on the GPU; parallel on the CPU"),
            ("Lost cases", "behind CUB in 7 of 86 cases, 7 of them by more than the noise. The worst speed"),
            (
                "Lost cases",
                "| hybrid | 2^26 u32 keys (zipf), device scope | 8.00 ms | cub | 4.00 ms | 0.500×",
            ),
            ("Serial against parallel", "keys at 400× the speed of serial, and is faster from 2^18 keys up"),
            ("The ladder of GPU sorts", "bitwise is 4.00× as fast as naive, onesweep is 4.00× as fast as"),
            ("Threads per block", "On 2^26 u32 keys, 256 threads per block beat 32 for naive (3.00×)."),
        ):
            self.assertIn(part, front[title])
        self.assertEqual(re.findall(r"report-([\w-]+)\.md", front["All pages"]), list(document.pages))
        self.assertLess(len(markdown.render(document, "svg").splitlines()), 150)

    def test_the_front_page_shows_no_chart_twice(self):
        self.assertEqual(
            re.findall(r"\w+\.svg", "".join(front_of(self.compose(segments_run())).values())),
            ["headline.svg"],
        )

    def test_a_crowded_chart_has_the_fastest_cub_as_one_series(self):
        (panel,) = self.compose([*whole_run(), row("cub-merge", 1e3, 1 << 10)]).charts[0].panels
        times = {one.name: [round(p.at / p.estimate.value) for p in one.points] for one in panel.series}
        self.assertCountEqual(times, ["naive", "bitwise", "onesweep", "hybrid", "thrust", "fastest CUB"])
        self.assertEqual(times["fastest CUB"], [1e3, 2e5, 4e6])

    def test_many_plugins_are_spread_over_panels(self):
        names = [f"mine-{number}" for number in range(13)]
        panels = self.compose([row(name, 1e6, n) for name in names for n in (8, 64)]).charts[0].panels
        self.assertEqual([len(panel.series) for panel in panels], [4, 4, 5])
        self.assertCountEqual([one.name for panel in panels for one in panel.series], names)

    def test_a_dense_sweep_is_thinned_unless_a_sort_would_lose_its_line(self):
        def sizes(rows):
            (chart,) = self.compose(rows).pages["throughput"].charts
            return {point.at for one in chart.panels[0].series for point in one.points}

        rows = [row("hybrid", 1e6, 1 << power) for power in range(10, 29)]
        self.assertEqual(sizes(rows), {4**power for power in range(5, 15)})
        self.assertEqual(len(sizes([*rows, row("mine", 1e6, 1 << 11)])), 19)

    def test_the_sections_answer_the_other_questions(self):
        self.assert_says(
            whole_run(),
            "is hybrid, at 33.6 Gkeys/s or 2.00 ms, followed by cub64 at 16.8 Gkeys/s",
            "| uniform | 2^26 u32+u32 pairs | device | 6.00 ms | cub | 9.00 ms | 1.50× |",
            "On 2 adversarial inputs of 2^26 u32 keys that are unsorted, hybrid averages 2.50×",
            "| genome.npy | 4,000,000 u32 keys | device | 200 µs | cub | 350 µs | 1.75× |",
            "download, hybrid sorts 2^26 u32 keys at 50.0× the speed of serial",
            "2.50× the speed of the best CPU sort (parallel on 8 threads)",
            "naive takes as long as 298 device copies of its input at 2.00 TB/s, and hybrid as long as 7.45",
            "hybrid takes from 125 µs (sorted) to 8.00 ms (zipf)",
            "hybrid takes 2.00× as long with 64-bit keys and 3.00× as long with 32-bit values",
            "Upload and download add 17.5 ms",
            "3.00 ms on 2^26 u32 keys, in the call scope",
            "parallel goes from 168 Mkeys/s on 1 thread to 1.34 Gkeys/s on 8, 8.00× the speed",
            "| 8 | 50.0 ms | ips4o on 8 threads | 200 ms | 4.00× |",
            "1.00 GiB of 8-byte records is reverse, in 1.00 ms, at 95% of the speed of copy",
        )

    def test_ordered_and_constant_inputs_have_a_mean_of_their_own(self):
        self.assert_says(
            whole_run(),
            "| unsorted | 2^26 u32 keys | 2 | 1.00× | 0.500× | 2.00× | zipf u32 keys |",
            "| already sorted, reversed or constant | 2^26 u32 keys | 2 | 16.0× | 8.00× | 32.0× | equal u32",
        )

    def test_cub_is_its_fastest_sort_and_no_plugin(self):
        times = {"hybrid": 1e5, "cub": 4e5, "cub64": 3e5, "cub-merge": 2e5, "thrust": 1.5e5}
        rows = [*(row(impl, ns) for impl, ns in times.items()), row("cubist", 0.5e5, role="plugin")]
        self.assert_says(
            rows, "hybrid over the fastest CUB sort is 2.00×", "cubist over the fastest CUB sort is 4.00×"
        )

    def test_a_plugin_leads_the_findings(self):
        opening = self.says([row("hybrid", 1e5), row("cub", 2e5), row("mine", 4e5)])
        self.assertIn("mine over the fastest CUB sort is 0.500×", bullets(opening)[0])

    def test_a_sort_is_known_by_its_role(self):
        rows = [row("next", 1e5, role="tuned"), row("easy", 8e5, role="teaching"), row("cub", 0.5e5)]
        self.assert_says(rows, "next is behind CUB in 1 of 1 case", "| easy | GPU | teaching | yes |")
        self.assertNotIn("easy is behind", self.says(rows))

    def test_the_workloads_by_width_and_size(self):
        others = [{"dist": "morton"}, {"dist": "logits"}, {"dist": "cells", "bits": "0:8"}]
        not_workloads = [row(i, ns, 1 << 12, **o) for o in others for i, ns in (("hybrid", 1), ("cub", 99))]
        self.assert_says(
            workload_run() + not_workloads,
            "| 4-byte | 2^12 | 14 | 2.00× | 0.500× | 8.00× | experts i32+u32 pairs, bits 0:7 |",
            "| 8-byte | 2^24 | 10 | 3.00× | 3.00× | 3.00× |",
            "| logits | f32 keys | 8.00× | 8.00× |",
            "| parallel | vqsort (Highway 1.4, unstable) | 2^24 | 1 thread | 7 | 1.50× | 1.50× |",
            "and 1 CPU thread, parallel averages 1.50× the speed of vqsort (Highway 1.4, unstable), and",
            "| vqsort | CPU | peer | no | Highway 1.4 |",
            vqsort_version="Highway 1.4",
        )

    def test_the_headline_is_the_best_chart_that_the_run_allows(self):
        (four, _) = self.compose(workload_run()).charts[0].panels
        self.assertEqual([round(x, 6) for x in four.series[0].points[0].estimate], [2, 0.5, 8])
        on_cpu = [one for one in workload_run() if one["threads"]]
        for rows, title in (
            (whole_run(), "GPU sorts: throughput against size"),
            (TWO_SIZES + on_cpu, "CPU sorts: throughput against size"),
            (on_cpu, "CPU sorts by workload"),
            ([one for one in workload_run() if one["impl"] == "hybrid"], "GPU sorts by workload"),
            (selection_run(), "Selection on the GPU"),
            (segments_run(), "GPU sorts by segment layout"),
        ):
            chart = self.compose(rows).charts[0]
            self.assertEqual((chart.name, chart.title), ("headline", title))

    def test_segments(self):
        self.assert_says(
            segments_run(),
            "| rows-8 | 2^26 | 500 µs | cub-segmented | 1.00 ms | 2.00× | 1.99 to 2.01 | 0.931 |\n"
            "| rows-256 | 2^26 | 1.00 ms | cub-packed | 8.00 ms | 8.00× | 7.97 to 8.03 | 1.86 |\n"
            "| power-law | 2^26 | 8.00 ms | cub-segmented-radix | 4.00 ms | 0.500× |",
            "| u32 keys, sorted | 1 | 100× |",
        )
        self.assertNotIn("egments", self.says(whole_run()))

    def test_a_count_on_the_gpu_is_held_against_the_plain_sort(self):
        rows = [row("hybrid", 1e5), row("hybrid", 1.25e5, segments="capacity-4")]
        self.assert_says(rows, "| hybrid | u32 keys in capacity-4, uniform | 1.25× |")

    def test_ragged_rows_count_their_keys_and_not_their_room(self):
        cells = {"segments": "ragged-1024", "n": 1 << 27, "keys_per_s": "6.7E+10"}
        rows = [row("hybrid", 1e6, **cells), row("cub-segmented", 1e6, **cells)]
        self.assertAlmostEqual(self.compose(rows).charts[0].panels[0].series[0].points[0].estimate.value, 67)
        self.assert_says(rows, "| 0.996 to 1.00 | 3.73 |")

    def test_selection(self):
        self.assert_says(
            selection_run(),
            "(3 cases, leaving out 1 already sorted, reversed or constant), hybrid averages 2.00× the "
            "speed of the fastest CUB top-k or sort, and 0.500× at worst; in 2 of them "
            "that rival leaves its output unsorted.",
            "| f32 keys, descending, u32 indices, gaussian | 1 × 2^27 | 100 | 400 µs | 1.49 "
            "| cub-topk (unsorted) | 800 µs | 2.00× | cub64 | 5.00 ms | 12.5× |",
            "| 1 × 2^27 | 1 from rank 2^26 | 625 µs | 2.33 |  |  |  | cub | 5.00 ms | 8.00× |",
            "| 1,024 × 131,072 | 50 | 1.00 ms | 3.73 | cub-batched-topk (unsorted) | 500 µs | 0.500× |",
            "| 1 × 2^20 | 100 | 500 µs | vqsort | 5.00 ms | 10.0× |",
            "hybrid is behind CUB in 1 of 4 cases",
            "| on the GPU | selection, 2^27 | hybrid | 2 of 3 | 0.500× | cub-batched-topk (unsorted) |",
        )
        (panel,) = self.compose(selection_run()).charts[0].panels
        top_100 = {
            s.name: round(p.estimate.value)
            for s in panel.series
            for p in s.points
            if p.at == "1 × 2^27, k = 100"
        }
        self.assertEqual(top_100, {"hybrid": 400, "cub-topk": 800, "full sort": 5000, "one read": 268})

    def test_a_selection_peer_that_the_build_lacks_is_named_beside_the_mean(self):
        rows = selection_run()
        self.assertNotIn("lacked", self.says(rows))
        (peer,) = (r for r in rows if r["impl"] == "cub-segmented")
        peer |= dict.fromkeys(("median_ns", "ci_low_ns", "ci_high_ns"), "") | {"status": "unsupported"}
        peer["reason"] = "CUB can, but is compiled for such a job only with -Dall_peer_types=true"
        self.assert_says(rows, "unsorted. The build lacked cub-segmented for 1 of them")

    def test_selections_count_in_no_figure_about_sorts(self):
        sorts = whole_run() + segments_run()
        before, after = pages_of(self.compose(sorts)), pages_of(self.compose(sorts + selection_run()))
        self.assertNotIn("election", "".join(before.values()))
        changed = [name for name in after if after[name] != before.get(name)]
        self.assertEqual(changed, ["selection", "losses", "method"])

    def test_a_stand_in_says_so_on_every_page_and_chart(self):
        flags = "-O3 -gencode=arch=compute_80,code=[sm_80,compute_80]"
        stand_in = self.results("a-sm80", workload_run(), shared_kib=99, cuda_flags=flags)
        both = read_runs([self.results("a", workload_run()), stand_in])
        for document in compose(both[1:]), compose(both), one_page.compose(both):
            for text in next(iter(front_of(document).values())), *pages_of(document).values():
                self.assertIn("card-a (stand-in) is not a measurement of older cards", text)
                self.assertIn(
                    "sm\\_80 code limited to 99 KiB of shared memory per block, run on Card A", text
                )
        self.assertEqual(
            {chart.subtitle[:20] for chart in compose(both[1:]).charts}, {"Stand-in: sm_80 code"}
        )
        self.assertEqual({p.machine for p in compose(both).charts[0].panels}, {"card-a", "card-a (stand-in)"})
        self.assertNotIn("stand-in", text_of(compose(both[:1])))

    def test_runs_side_by_side_keep_each_ones_findings_and_tables_together(self):
        fewer = [one for one in workload_run() if one["dist"] != "experts"]
        runs = read_runs([self.results("a", workload_run()), self.results("b", fewer, machine="card-b")])
        titles = re.findall(r"^\*\*(.*)\*\*", pages_of(compose(runs))["workloads"], re.MULTILINE)
        table = "The speed-up of hybrid over CUB on the workloads, on "
        self.assertEqual(titles[:4], ["card-a", "card-b", f"{table}card-a", f"{table}card-b"])

    def test_narrow_keys(self):
        self.assert_says(
            narrow_run(),
            "(4 cases of 2^18 to 2^27 keys), hybrid averages 2.00× the speed of the fastest CUB sort",
            "| Input | 2^18 | 2^27 |\n| --- | --: | --: |\n| bf16 keys, uniform | 2.00× | 4.00× |",
            "| hybrid | bf16 keys | rows-32 | 2^20 | 400 µs | 500 µs | 1.25× |",
            "| u8 keys, uniform | parallel | 2^20 | 2.00 ms | 524 Mkeys/s |",
            "| uniform | 2^18 u8+u32 pairs | device | 12.0 ms | cub | 6.00 ms | 0.500× |",
            "| on the GPU | narrow keys, 2^18 to 2^27 | hybrid | 3 of 4 | 0.500× | cub |",
        )

    def test_argsort_and_the_options(self):
        self.assert_says(
            narrow_run(),
            "| f32 keys, argsort to u32, uniform | 1.00× | 1.50× |",
            "| hybrid | f32 keys, argsort to u32, keys too, uniform | 1.25× | 1.25× |",
            "| hybrid | i32 keys, const input, uniform | 1.50× | 1.00× |",
            "| i32 keys, const input, uniform | 2.00× | 3.00× |",
            "| uniform | 2^18 f32 keys, argsort to u32, keys too | device | 7.50 ms | cub | 6.00 ms | 0.800×",
        )

    def test_other_calls_stay_out_of_the_workloads(self):
        calls = [{"op": "argsort", "value_type": "u32"}, {"options": "const"}]
        others = [
            row(impl, ns, 1 << 12, dist="logits", key_type="f32", **call)
            for call in calls
            for impl, ns in (("hybrid", 1), ("cub", 99))
        ]
        self.assert_says(workload_run() + others, "| 4-byte | 2^12 | 14 | 2.00× | 0.500× | 8.00× |")

    def test_python(self):
        (self.results("r", []) / "python.csv").write_text(PYTHON_CSV)
        document = self.compose(whole_run() + workload_run() + segments_run() + narrow_run())
        sections = front_of(document) | {"From Python": pages_of(document)["python"]}
        for title, part in (
            (
                "Findings",
                "over 3 cases, radixlab averages 2.00× the speed of torch 2.11, and 0.800× at worst.",
            ),
            ("From Python", "| torch.sort | f32 | 0.800× | 2.50× |\n| numpy.argsort | i64 | 0.500× |  |"),
            ("From Python", "| f32 | 64 × 128,256 | 800 µs | 200 µs | 4.00× | 8.00 KiB | 0 B |"),
            (
                "Lost cases",
                "| numpy.argsort | i64 | 1,000 | 10.0 µs | 20.0 µs | 0.500× |  |  |\n| torch.sort |",
            ),
            ("Lost cases", "own call in 2 of 4 cases. The worst speed-up is 0.500×, against numpy 2.5."),
            ("Which sort to use", "| in torch | rows, 8,208,384 | radixlab | 1 of 1 | 1.00× |  |"),
            ("Which sort to use", "| in numpy | one array, 1,000 | numpy | 1 of 1 | 1.00× |  |"),
        ):
            self.assertIn(part, sections[title])

    def test_python_keeps_axes_and_modes_apart(self):
        (self.results("r", []) / "python.csv").write_text(
            "library,version,call,key_type,rows,row_length,peer_ns,radixlab_ns,axis,k,mode\n"
            "torch,2.11,topk,f32,64,256,30000,20000,last,8,eager\n"
            "torch,2.11,topk,f32,64,256,30000,15000,first,8,eager\n"
            "torch,2.11,topk,f32,64,256,30000,10000,last,8,enable\n"
            "torch,2.11,expert routing,f32,64,256,90000,18000,last,8,step\n"
            "jax,0.11,sort,f32,64,256,80000,40000,last,,jit\n"
            "jax,0.11,sort,f32,64,256,80000,50000,last,,vmap\n"
        )
        document = self.compose(whole_run())
        self.assertIn("over 3 cases, radixlab averages 2.08× the", front_of(document)["Findings"])
        for part in (
            "| torch.topk, f32 | torch.topk along the first axis, f32 |",
            "| 64 × 256 | 1.50× | 2.00× |",
            "| torch.topk with enable(), k = 8 | f32 | 64 × 256 | 30.0 µs | 10.0 µs | 3.00× |",
            "| expert routing with enable(), k = 8 | f32 | 64 × 256 | 90.0 µs | 18.0 µs | 5.00× |",
            "| sort | 64 × 256 | 40.0 µs | 50.0 µs | 1.25× |",
        ):
            self.assertIn(part, pages_of(document)["python"])

    def test_one_page_sets_the_cases_that_machines_share_side_by_side(self):
        rows = workload_run() + segments_run() + narrow_run()
        faster = [row(**one | {"ns": 1, "median_ns": one["median_ns"] // 2, "ci_low_ns": 1}) for one in rows]
        changed = [new if old["impl"] == "hybrid" else old for old, new in zip(rows, faster, strict=True)]
        fewer = [one for one in changed if one["dist"] != "experts"]
        folders = [self.results("a", rows), self.results("b", fewer, machine="card-b", gpu="Card B")]
        page = markdown.render(one_page.compose(read_runs(folders)), "svg").replace("`", "")
        for part in (
            "| GPU | Card A | Card B |",
            "| hybrid | 4-byte keys, 2^12 | 12 | 2.24× (2.00×) | 4.49× (4.00×) | 2.00× |",
            "| hybrid | 2^26 f32+u32 pairs in rows-256 | 1 | 8.00× in 1.00 ms | 16.0× in 500 µs | 2.00× |",
            "| hybrid | u8+u32 pairs, uniform | 2 | 1.41× (0.500×) | 2.83× (1.00×) | 2.00× |",
            "| parallel | on 1 thread | 7 | 1.50× (1.50×) | 1.50× (1.50×) | 1.00× |",
        ):
            self.assertIn(part, page)

    def test_every_lost_case_is_listed(self):
        on_cpu = [row("parallel", 3e6), row("parallel", 1e6, threads=4), row("vqsort", 2e6)]
        lost = pages_of(self.compose(whole_run() + workload_run() + segments_run() + on_cpu))["losses"]
        for case in (
            "| zipf | 2^26 u32 keys | device | 8.00 ms | cub | 4.00 ms | 0.500× |",
            "| experts | 2^12 i32+u32 pairs, bits 0:7 | device | 12.0 ms | cub | 6.00 ms | 0.500× |",
            "| experts | 2^24 i32+u32 pairs, bits 0:7 |",
            "| gaussian | 2^26 f32+u32 pairs in power-law | device | 8.00 ms | cub-segmented-radix |",
            "| uniform | 2^20 u32 keys | 1 | 3.00 ms | vqsort | 2.00 ms | 0.667× |",
            "| hybrid | CUB | 70 | 66 | 0 | 0 | 4 |",
        ):
            self.assertIn(case, lost)

    def test_the_finding_counts_slower_cases_as_its_table_does(self):
        times = {1: 2e6, 2: 1.001e6, 3: 0.999e6, 4: 0.5e6}
        rows = [one for n, ns in times.items() for one in (row("hybrid", ns, n), row("cub", 1e6, n))]
        self.assert_says(
            rows,
            "behind CUB in 2 of 4 cases, 1 of them by more than the noise. The worst speed-up is 0.500×.",
            "| Cases | Faster | Ahead within the noise | Behind within the noise | Slower |",
            "| hybrid | CUB | 4 | 1 | 1 | 1 | 1 |",
        )
        self.assert_says(rows[2:], "behind CUB in 1 of 3 cases, none of them by more than the noise")
        self.assert_says(rows[4:], "behind CUB in none of 2 cases.")

    def test_a_gain_from_the_block_size_names_its_input_and_the_table_spans_the_heat_map(self):
        gains = {("hybrid", 1 << 20): 5, ("hybrid", 1 << 26): 4, ("onesweep", 1 << 26): 2}
        rows = [
            row(impl, ns, n, block=block)
            for (impl, n), gain in gains.items()
            for block, ns in ((32, gain * 1e6), (256, 1e6))
        ]
        self.assert_says(
            rows,
            "On 2^26 u32 keys, 256 threads per block beat 32 for onesweep (2.00×) and hybrid (4.00×).",
            "| 4.00× | 3.98 to 4.02 | 4.00× to 5.00× |",
        )

    def test_a_chart_says_when_its_finding_covers_more_inputs(self):
        keys = ("bf16", "f16", "u8", "i8")
        jobs = [
            {"key_type": k, "value_type": v, "n": n} for k in keys for v in ("none", "u32") for n in (8, 64)
        ]
        rows = [row(impl, 1e6, **job) for job in jobs for impl in ("hybrid", "cub")]
        self.assert_says(rows, "(16 cases", "The chart has 6 of the 8 inputs measured.")

    def test_which_sort_to_use(self):
        unopposed = [
            row("vqsort", 2e8, 1 << 25),
            row("qsort", 9e8, 1 << 25, role="peer", scope="call", threads=1),
        ]
        unopposed.append(row("parallel", 1e8, 1 << 25, threads=8))
        self.assert_says(
            whole_run() + segments_run() + unopposed,
            "| on the GPU | segments, 2^26 | hybrid | 2 of 3 | 0.500× | cub-segmented-radix |",
            "| on the host, with a GPU at hand | one array, 2^10 | vqsort | 1 of 1 |",
            "| on the host, with a GPU at hand | one array, 2^18 to 2^26 | hybrid | 2 of 2 |",
            "| on the host, many threads | one array, 2^25 to 2^26 | parallel | 2 of 2 |",
            "| on the host, one thread | one array, 2^26 | parallel | 1 of 1 |",
        )

    def test_a_tie_in_wins_goes_to_the_sort_with_the_better_worst_case(self):
        times = {1 << 10: {"cub": 1e4, "hybrid": 1.25e4}, 1 << 12: {"cub": 4e4, "hybrid": 2e4}}
        rows = [row(impl, ns, n) for n, race in times.items() for impl, ns in race.items()]
        self.assert_says(rows, "| hybrid | 1 of 2 | 0.800× | cub |")

    def test_jobs_share_a_row_only_if_one_sort_clearly_wins_them(self):
        times = {1 << 10: 1, 1 << 11: 1, 1 << 12: 3, 1 << 16: 1, 1 << 24: 1}
        rows = [one for n, ms in times.items() for one in (row("hybrid", ms * 1e6, n), row("cub", 2e6, n))]
        self.assert_says(
            rows,
            "| one array, 2^10 to 2^12 | hybrid | 2 of 3 | 0.667× | cub |\n"
            "| on the GPU | one array, 2^16 to 2^24 | hybrid | 2 of 2 |",
        )

    def test_failures_come_first_and_cases_left_out_are_published(self):
        self.assert_says(
            [*whole_run(), row("mine", None, status="wrong", reason="keys out of order")],
            "Chip A).\n\nWarning: Some sorts failed, and those cases have no time: mine has 1 wrong row.",
            "| skipped | serial | u32 keys (uniform) | 2^30 | would take 16 s | 1 |",
        )

    def test_a_device_time_is_never_held_against_a_cpu(self):
        report = self.says([one for one in whole_run() if one["scope"] == "device" or one["threads"]])
        self.assertEqual(
            re.findall(r"(\w+) (?:on 8 threads )?sorts .* speed of serial", report), ["parallel"] * 2
        )
        self.assertNotIn("best CPU sort", report)
        self.assertIn("timed only in the device scope", report)

    def test_a_sweep_of_blocks_does_not_flatter_the_usual_block(self):
        rows = [row("hybrid", 100e3, n, block=256) for n in (1 << 10, 1 << 20)]
        rows += [row("hybrid", 50e3, block=512), row("cub", 200e3)]
        self.assertIn("over the fastest CUB sort is 2.00× for u32 keys", self.says(rows))

    def test_the_winners_of_tune(self):
        folder = self.results("r", [row("naive", 1e6, block=32), row("naive", 2e6, block=256)])
        winners = "impl,key_type,value_type,n,block,ties,occupancy\nnaive,u32,none,1048576,32,64 128,0.5000\n"
        (folder / "winners.csv").write_text(winners)
        report = text_of(compose(read_runs([folder])))
        self.assertIn("32 threads per block beat 256 for naive (2.00×)", report)
        self.assertIn("| naive | 2^20 u32 keys | 32 | 64 128 | 50% |", report)

    def test_partial_data_gets_only_its_sections_and_pages(self):
        document = self.compose(TWO_SIZES)
        expected = ["Findings", "Which sort to use", "Lost cases", "Serial against parallel", "All pages"]
        self.assertEqual(list(front_of(document)), expected)
        self.assertEqual(list(document.pages), ["cpu", "losses", "serial", "throughput", "method"])

    def test_any_part_of_a_run_can_be_reported(self):
        rows = [
            *whole_run(),
            *workload_run()[::3],
            *segments_run(),
            *narrow_run(),
            *selection_run(),
            row("serial", 0, 0),
            row("hybrid", 0, 1),
            row("mine", 5, 3, scope="call"),
        ]
        for seed in range(100):
            chance = random.Random(seed)
            runs = read_runs([self.results("r", chance.sample(rows, chance.choice([1, 2, 5, 20, 60, 150])))])
            document = compose(runs)
            text = text_of(document)
            self.assertEqual(set(re.findall(r"\(report-([\w-]+)\.md", text)), set(document.pages))
            text += markdown.render(one_page.compose(runs * 2), "svg")
            for chart in document.charts:
                names = (series.name for panel in chart.panels for series in panel.series)
                text += "".join(vars(Writer(chart, styles_for(names)).source()).values())
                self.assertRegex(chart.caption, "Timed as .*(95%|worst case)")
                self.assertEqual(chart.subtitle, "Card A, Chip A")
                self.assertLessEqual(max(overlaid(chart, panel) for panel in chart.panels), MOST_SERIES)
            self.assertNotRegex(text, r"\b(nan|inf|None)\b", f"seed {seed}")

    def test_styles_are_distinct_and_do_not_depend_on_company(self):
        styles = styles_for([*BUILT_IN, *(f"plugin-{number}" for number in range(20))])
        self.assertEqual(len(set(styles.values())), len(styles))
        self.assertEqual(styles_for(["mine"])["mine"], styles_for(["cub", "hybrid", "mine"])["mine"])
