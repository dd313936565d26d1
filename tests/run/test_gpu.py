"""`run` and `tune` on a real GPU."""

import subprocess
import sys

from support import PROGRAM, ProgramTest, case_of, main_if_build_can_time, statuses


class OnGpu(ProgramTest):
    environment = {}

    def test_every_type_and_scope_verifies(self):
        rows = self.sweep("--impl hybrid --type all --values all --order all --scope all --n 0,1,100003")
        self.assertEqual([row["status"] for row in rows], ["ok"] * 648)
        self.assertEqual({row["threads"] for row in rows}, {""})
        self.assertEqual({row["throttled"] for row in rows} - {"0", "1"}, set())
        self.assertLessEqual({"gpu", "driver", "cub_version", "copy_bytes_per_s"}, set(self.machine()))

    def test_the_sweep_outlives_bad_kernels(self):
        impls = "hybrid,idle,zeros,swaps-ties,faults,hangs"
        rows = self.trouble(f"--impl {impls} --values u32 --dist few --n 10^5,2^36 --timeout 3", 1)
        self.assertEqual(
            statuses(row for row in rows if row["n"] == "100000"),
            {"hybrid": "ok", "faults": "crash", "hangs": "timeout"}
            | dict.fromkeys(["idle", "zeros", "swaps-ties"], "wrong"),
        )
        self.assertRegex(self.err, r"oom: hybrid.*needs .* TiB of GPU memory")

    def test_any_stream_gets_a_true_time_or_a_refusal(self):
        timed = ["default", "default-waits", "forks-and-joins"]
        refused = ["own", "own-waits", "forks", "leaves-work"]
        impls = ",".join(["hybrid", *timed, *refused])
        for row in self.trouble(f"--impl {impls} --dist uniform,equal --n 2,2^20 --scope all"):
            with self.subTest(case_of(row)):
                if row["impl"] in refused and row["scope"] == "device":
                    self.assertEqual(row["status"], "unsupported")
                    self.assertIn("a stream of its own", row["reason"])
                else:
                    self.assertEqual(row["status"], "ok")
                    # Each of them keeps the GPU busy for 2 ms, by a clock that ticks every 32 us or sooner.
                    self.assertTrue(row["impl"] == "hybrid" or int(row["median_ns"]) > 1_900_000)

    def test_segments_and_bit_ranges_verify_against_every_cub(self):
        if "gpu_peers=false" in self.radixlab("list")[0]:
            self.skipTest("built without CUB")
        impls = "cub-segmented,cub-segmented-radix,cub-packed"
        jobs = "--type f32,u64 --values u32 --bits all,3:20 --segments rows-33,power-law"
        rows = self.sweep(f"--impl {impls} {jobs} --n 10^5")
        self.assertEqual(
            {(row["impl"], row["bits"], row["status"]) for row in rows if row["status"] != "ok"},
            {("cub-segmented", "3:20", "unsupported")},
        )
        self.assertIn("vs CUB", self.out)

    def test_argsort_and_the_options_verify(self):
        jobs = "--type bf16,f32,i64 --values u32 --scope all --n 1,100003"
        for op in "sort --options const,nans-last", "argsort --options none,keys,nans-last":
            rows = self.sweep(f"--op {op} {jobs}")
            timed = {row["impl"] for row in rows if row["status"] == "ok" and "nans" not in row["options"]}
            self.assertEqual({row["status"] for row in rows if row["impl"] == "hybrid"}, {"ok"})
            if "gpu_peers=false" not in self.radixlab("list")[0]:
                self.assertLessEqual({"cub", "cub64", "cub-merge"}, timed)

    def test_selections_and_ragged_rows_verify(self):
        jobs = "--type bf16,f32,i64 --values none,u32 --dist few --order desc --n 100003"
        layouts = "--segments none,rows-33,ragged-999,packed-999,power-law"
        for op in "sort", "select --k 1,50 --first 0,20 --scope all":
            rows = self.sweep(f"--impl hybrid --op {op} {jobs} {layouts}")
            self.assertEqual({row["status"] for row in rows}, {"ok"})

    def test_mirror(self):
        rows = self.sweep("--op mirror --n 0,5,100003")
        self.assertEqual({row["status"] for row in rows if "built without" not in row["reason"]}, {"ok"})
        self.assertEqual(sum(row["impl"] == "reverse" for row in rows), 9)

    def test_tune_reports_occupancy(self):
        out, _ = self.radixlab("tune bitwise --n 2^18 --block 32,256 -o t")
        self.assertIn("32 or 256?", out)
        self.assertTrue(0 < float(self.rows("t/winners.csv")[0]["occupancy"]) <= 1)


if __name__ == "__main__":
    if "GPU  none" in subprocess.check_output([PROGRAM, "list"], text=True):
        print("skipped: there is no usable GPU")
        sys.exit(77)
    main_if_build_can_time()
