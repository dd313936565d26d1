"""What `run` and `tune` measure and write, with sorts that work and sorts that do not."""

import os
import pty
import shlex
import statistics
import struct
import subprocess

from support import TROUBLE, ProgramTest, case_of, main_if_build_can_time, statuses

TIMES = ["median_ns", "ci_low_ns", "ci_high_ns", "keys_per_s"]


class Results(ProgramTest):
    def test_the_summary_follows_from_the_samples(self):
        rows = self.sweep(
            "--impl serial,parallel --type all --values all --order all --n 0,1,777 --max-samples 5"
        )
        self.assertEqual(
            ",".join(rows[0]),
            "schema,op,impl,key_type,value_type,order,dist,n,block,threads,scope,bits,segments,options,k,first,"
            "status,reason,samples,median_ns,ci_low_ns,ci_high_ns,keys_per_s,scratch_bytes,sm_mhz,throttled,"
            "role,stable,sorted,full_sort",
        )
        self.assertEqual([row["status"] for row in rows], ["ok"] * 432)
        self.assert_consistent()
        times = {}
        for sample in self.rows("r/samples.csv"):
            times.setdefault(case_of(sample), []).append(int(sample["ns"]))
        for row in rows:
            median, low, high, rate = (int(row[column]) for column in TIMES)
            exact = statistics.median(times[case_of(row)])
            self.assertAlmostEqual(median, exact, delta=0.5)
            self.assertTrue(0 < low < median < high)
            self.assertAlmostEqual(rate, 1e9 * int(row["n"]) / exact, delta=1)
        self.assertIn("432 cases: 432 ok", self.out)

    def test_threads_and_blocks_are_those_used(self):
        rows = self.trouble("--impl serial,parallel,blocky --threads 1,3 --n 100")
        self.assertCountEqual(
            [(row["impl"], row["block"], row["threads"]) for row in rows],
            [("serial", "", "1"), ("parallel", "", "1"), ("parallel", "", "3"), ("blocky", "32", "1")],
        )

    def test_threads_that_openmp_would_withhold_are_not_recorded(self):
        self.refused("run --impl parallel --threads 2 -o r", "OMP_THREAD_LIMIT", 3, OMP_THREAD_LIMIT="1")
        self.assertEqual(self.sweep("--impl parallel --n 9", OMP_THREAD_LIMIT="1")[0]["threads"], "1")

    def test_bit_ranges_and_segments_verify_with_every_type(self):
        layouts = "none,rows-7,even-9,power-law,lognormal,mixed,one-long,capacity-4"
        axes = f"--type all --values none,u32 --order all --bits 0:5,3:8,all --segments {layouts}"
        rows = self.sweep(f"--impl serial {axes} --dist gaussian --n 0,2100")
        self.assertEqual([row["status"] for row in rows], ["ok"] * 2304)
        self.assertEqual({row["bits"] for row in rows}, {"", "0:5", "3:8"})
        self.assertEqual({row["segments"] for row in rows}, set(layouts.replace("none", "").split(",")))
        self.assert_consistent()

    def test_ragged_and_packed_rows_have_the_same_lengths(self):
        rows = self.trouble("--impl records-lengths --segments ragged-8,packed-8 --n 8012", TROUBLE_LOG="log")
        self.assertEqual(statuses(rows, "segments", "n"), {"ragged-8 8008": "ok", "packed-8 8008": "ok"})
        lines = (self.folder / "log").read_text().splitlines()
        ragged, packed = ([int(word) for word in line.split()] for line in (lines[0], lines[-1]))
        self.assertEqual((ragged[0], packed[0], len(ragged)), (8008, sum(ragged[1:]), 1 + 1001))
        self.assertEqual(ragged[1:], packed[1:])
        self.assertEqual(set(ragged[1:]), set(range(1, 9)))
        self.assertTrue(all(90 < ragged.count(length) < 160 for length in range(1, 9)))
        for row in rows:
            self.assertAlmostEqual(int(row["keys_per_s"]), 1e9 * packed[0] / int(row["median_ns"]), delta=1)

    def test_ragged_rows_verify_with_every_call(self):
        jobs = "--impl serial --type f32,u8 --dist few --segments ragged-1,ragged-50,packed-50 --n 0,50,2100"
        for op in "sort --values none,u64 --options none,const", "argsort --options none,keys":
            self.assertEqual({row["status"] for row in self.sweep(f"{jobs} --op {op}")}, {"ok"})
        self.assertEqual(
            self.trouble("--impl sorts-padding --segments ragged-50 --n 2100", 1)[0]["status"], "wrong"
        )

    def test_a_limit_on_shared_memory_is_recorded(self):
        self.sweep("--impl serial --n 9 --shared-kib 99")
        self.assertEqual(self.machine()["shared_kib"], "99")
        self.refused("run --impl serial --n 9 -o r --resume", "with another --shared-kib")

    def test_a_bit_range_past_a_key_is_unsupported_for_that_type_alone(self):
        rows = self.sweep("--impl serial --type u16,i32 --bits 27:32 --n 2100")
        self.assertEqual(statuses(rows, "key_type"), {"u16": "unsupported", "i32": "ok"})

    def test_argsort_and_the_options_verify_with_every_type(self):
        axes = "--impl serial,parallel --type all --values all --segments none,rows-7,even-9 --n 1,2100"
        for op, given, of_integers, of_floats in (
            ("sort", "const,const+nans-last", {"const"}, {"const", "const+nans-last"}),
            ("argsort", "const,nans-last+keys", {"", "keys"}, {"", "nans-last+keys"}),
        ):
            rows = self.sweep(f"--op {op} --options {given} {axes}")
            self.assertEqual({(row["op"], row["status"]) for row in rows}, {(op, "ok")})
            self.assertEqual({row["options"] for row in rows if row["key_type"] == "i8"}, of_integers)
            self.assertEqual({row["options"] for row in rows if row["key_type"] == "bf16"}, of_floats)
            self.assertEqual("none" in {row["value_type"] for row in rows}, op == "sort")
            self.assert_consistent()

    def test_roles_and_versions_are_recorded(self):
        rows = self.trouble("--impl serial,parallel,qsort,slow --n 9")
        self.assertEqual(
            {row["impl"]: row["role"] for row in rows},
            {"serial": "teaching", "parallel": "tuned", "qsort": "peer", "slow": "plugin"},
        )
        self.assertRegex(self.machine()["qsort_version"], r"glibc \d")

    def test_the_machine_is_recorded_without_paths(self):
        self.radixlab(
            f"run --impl serial --n 9 --seed 7 --plugin {shlex.quote(TROUBLE)} -o {self.folder}/deep/r"
        )
        machine = self.machine("deep/r")
        self.assertEqual(
            machine["command"], "radixlab run --impl serial --n 9 --seed 7 --plugin trouble.so -o r"
        )
        self.assertEqual((machine["seed"], machine["cpu_threads"]), ("7", "2"))
        self.assertLessEqual(
            {"machine", "date", "commit", "build", "c_compiler", "c_flags", "cpu"}, set(machine)
        )
        self.assertEqual([value for value in machine.values() if "/" in value], [])

    def test_what_cannot_run_still_has_its_row(self):
        rows = self.sweep("--impl qsort,cub --values none,u32 --n 10,2^45 --scope device", 3)
        found = statuses(rows, "impl", "value_type", "n")
        self.assertEqual(found["qsort none 10"], "ok")
        self.assertEqual(found["qsort u32 10"], "unsupported")
        self.assertEqual(found[f"qsort none {2**45}"], "oom")
        self.assertEqual(found["cub none 10"], "skipped")
        self.assertIn("needs 384 TiB of host memory", self.err)
        self.assertIn("left out cub: ", self.err)

    def test_nothing_available_is_refused_before_any_folder(self):
        self.refused("run --impl cub -o r", "left out cub: ", 3)
        self.assertFalse((self.folder / "r").exists())

    def test_a_preset_goes_on_without_a_gpu(self):
        rows = self.sweep("--preset quick --n 100")
        self.assertEqual([row["status"] for row in rows if row["impl"] == "cub"], ["skipped"])
        self.assertEqual([row["status"] for row in rows if row["impl"] == "serial"], ["ok"] * 18)

    def test_all_means_all_that_can_run(self):
        found = statuses(self.sweep("--impl all --n 100"))
        self.assertEqual((found["serial"], found["cub"]), ("ok", "skipped"))

    def test_mirror(self):
        rows = [row for row in self.sweep("--op mirror --n 0,5,1000") if row["status"] == "ok"]
        self.assertEqual(
            [case_of(row) for row in rows],
            [
                ("mirror", "serial-reverse", record, "none", "asc", "uniform", n, "", "1", "call")
                for record in ("rec8", "rec16", "rec32")
                for n in ("0", "5", "1000")
            ],
        )

    def test_a_terminal_sees_progress(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        arguments = f"run --plugin {shlex.quote(TROUBLE)} --impl slow --n 10,8192 --max-samples 3 -o r"
        self.assertEqual(self.start(arguments, stderr=theirs).wait(), 0)
        self.assertRegex(os.read(ours, 9999).decode(), r"\r1/2 cases, about \d+:\d\d left: u32 uniform 2\^13")


class Sampling(ProgramTest):
    def record(self, arguments):
        log = self.folder / "log"
        log.unlink(missing_ok=True)
        self.trouble(f"--impl records-a,records-b --n 500 {arguments}", TROUBLE_LOG=str(log))
        return [line.split() for line in log.read_text().splitlines()]

    def test_rivals_take_shuffled_turns_on_one_input(self):
        calls = self.record("--values u32 --min-samples 20 --max-samples 20")
        self.assertEqual(len({seen for _, seen in calls}), 1)
        rounds = {calls[i][0] + calls[i + 1][0] for i in range(0, 40, 2)}
        self.assertEqual(rounds, {"ab", "ba"})

    def test_the_seed_decides_the_keys(self):
        first, again, other = (self.record(f"--seed {seed}")[0][1] for seed in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_each_rule_can_end_a_case(self):
        for arguments, samples in {
            "--precision 0 --time-cap 0 --min-samples 4": "4",
            "--precision 0 --time-cap 99 --max-samples 9": "9",
        }.items():
            rows = self.sweep(f"--impl serial --n 1000 --max-samples 1000 {arguments}")
            self.assertEqual(rows[0]["samples"], samples)
        rows = self.sweep("--impl serial --n 1000 --max-samples 1000 --precision 100 --time-cap 99")
        self.assertIn(int(rows[0]["samples"]), range(10, 1000))

    def test_a_slow_sort_is_skipped_without_being_run(self):
        rows = self.trouble("--impl slow,serial --n 1000,10^6 --sort-cap 2")
        found = statuses(rows, "impl", "n")
        self.assertEqual(
            (found["slow 1000"], found["slow 1000000"], found["serial 1000000"]), ("ok", "skipped", "ok")
        )
        self.assertIn("one sort would take about", self.out)

    def test_a_delay_at_a_tiny_size_does_not_rule_out_a_large_one(self):
        rows = self.trouble("--impl blocky --block 32 --n 2,200000 --sort-cap 500")  # 20 ms at any size
        self.assertEqual(statuses(rows, "n"), {"2": "ok", "200000": "ok"})


class Failures(ProgramTest):
    def test_a_wrong_result_gets_no_time(self):
        wrong = ["idle", "zeros", "stale", "elsewhere", "swaps-ties", "wrong-once"]
        rows = self.trouble(f"--impl serial,{','.join(wrong)} --values u32 --dist few --n 1000", 1)
        self.assertEqual(statuses(rows), {"serial": "ok"} | dict.fromkeys(wrong, "wrong"))
        self.assertEqual({row[time] for row in rows if row["impl"] in wrong for time in TIMES}, {""})
        self.assert_consistent()
        self.assertRegex(self.err, "wrong: swaps-ties, u32.u32 few 1000, call: element 999 is out of order")

    def test_a_sort_that_ignores_its_bits_or_segments_is_wrong(self):
        rows = self.trouble("--impl sorts-it-all --n 999 --bits all,0:8 --segments none,rows-9,even-9", 1)
        self.assertEqual(
            [(row["bits"], row["segments"]) for row in rows if row["status"] != "wrong"], [("", "")]
        )

    def test_a_sort_that_ignores_its_options_is_wrong(self):
        (self.folder / "nan.txt").write_text("1\n-nan\n0\n")
        for job in "--options const", "--options nans-last", "--op argsort":
            rows = self.trouble(f"--impl serial,ignores-options,slow --type f32 --input nan.txt {job}", 1)
            self.assertEqual(
                statuses(rows), {"serial": "ok", "ignores-options": "wrong", "slow": "unsupported"}
            )

    def test_an_unstable_sort_that_says_so_is_timed_and_marked(self):
        rows = self.trouble("--impl serial,admits-swaps,mixes-values --values u32 --dist few --n 1000", 1)
        self.assertEqual(
            statuses(rows, "impl", "stable"),
            {"serial yes": "ok", "admits-swaps no": "ok", "mixes-values no": "wrong"},
        )
        self.assertRegex(self.out, r"admits-swaps .* unstable\n")

    def test_a_rivals_result_cannot_be_borrowed(self):
        rows = self.trouble("--impl stale,leaves-both-sorted --n 2..2^12", 1)
        self.assertEqual(
            {(r["impl"], r["status"]) for r in rows}, {("stale", "wrong"), ("leaves-both-sorted", "ok")}
        )

    def test_the_sweep_outlives_crashes_and_hangs(self):
        rows = self.trouble(
            "--impl serial,segfaults,exits,hangs,gives-up --n 1000,2000,3000 --timeout 1.5", 1
        )
        by_impl = {}
        for row in sorted(rows, key=lambda row: row["n"]):
            by_impl.setdefault(row["impl"], []).append(row["status"])
        self.assertEqual(
            by_impl,
            {
                "serial": ["ok", "ok", "ok"],
                "segfaults": ["ok", "crash", "ok"],
                "exits": ["crash", "crash", "crash"],
                "hangs": ["ok", "timeout", "ok"],
                "gives-up": ["crash", "crash", "crash"],
            },
        )
        self.assert_consistent()
        self.assertIn('\'=1000, "quoted"\nand a second line', [row["reason"] for row in rows])


class Inputs(ProgramTest):
    def test_files_keep_their_names_types_and_checksums(self):
        name = '=my, "keys".txt'
        (self.folder / name).write_text("2.5\n-1\n7\n")
        (self.folder / "ids_uint64").write_bytes(struct.pack("<5Q", 4, 1, 2, 3, 4))
        rows = self.sweep(f"--impl serial --input {shlex.quote(name)} --input {self.folder}/ids_uint64")
        self.assertEqual(
            statuses(rows, "dist", "key_type", "n"), {f"'{name} f64 3": "ok", "ids_uint64 u64 4": "ok"}
        )
        self.assertIn("--shuffle", self.err)
        cksum = subprocess.check_output(["cksum", self.folder / "ids_uint64"], text=True).split()[0]
        machine = self.machine()
        self.assertEqual((machine["input_2"], machine["input_checksum_2"]), ("ids_uint64", f"cksum:{cksum}"))

    def test_a_sort_that_takes_no_nans_is_not_given_any(self):
        (self.folder / "nan.txt").write_text("1\nnan\n0\n")
        (self.folder / "inf.txt").write_text("1\ninf\n0\n")
        rows = self.trouble("--impl no-nans --type f32 --input nan.txt --input inf.txt")
        self.assertEqual(statuses(rows, "dist"), {"nan.txt": "unsupported", "inf.txt": "ok"})

    def test_shuffle_changes_what_the_sort_sees(self):
        (self.folder / "keys.raw").write_bytes(struct.pack("<100I", *range(100)))
        for flag in ("", "--shuffle"):
            self.trouble(f"--impl records-a --input keys.raw --type u32 {flag}", TROUBLE_LOG="log")
        self.assertEqual(len(set((self.folder / "log").read_text().splitlines())), 2)
        self.assertEqual((self.err, self.machine()["shuffled"]), ("", "1"))

    def test_beside_a_preset_and_as_a_prefix(self):
        (self.folder / "keys.txt").write_text("3\n1\n2\n")
        rows = self.sweep("--preset quick --impl qsort --input keys.txt --n 2")
        self.assertEqual(statuses(rows, "dist", "n"), {"uniform 2": "ok", "keys.txt 2": "ok"})
        self.refused("run --input keys.txt --n 4 -o s", "4 is more than the 3 keys of keys.txt")
        self.refused("run --input keys.txt --input ./keys.txt -o s", "already that of another file")


class Tuning(ProgramTest):
    def test_winners_are_measured_again_saved_and_used(self):
        plugin = f"--plugin {shlex.quote(TROUBLE)}"
        out, _ = self.radixlab(f"tune blocky {plugin} --n 100,2000 --time-cap 0 -o t")
        self.assertRegex(out, r"\nu32 +100 +[\d.]+ +1.00 +[\d.]+ +64 ")
        self.assertRegex(out, r"32 or 256\? 256.*\n.* 25% full, against 50%:\n.* up to 2.00x")
        winners = [(row["impl"], row["n"], row["block"], row["ties"]) for row in self.rows("t/winners.csv")]
        self.assertEqual(winners, [("blocky", "100", "64", ""), ("blocky", "2000", "256", "")])
        self.assert_consistent("t")
        samples = {(row["n"], row["block"]): row["samples"] for row in self.rows("t/summary.csv")}
        self.assertEqual((len(samples), samples["100", "64"], samples["2000", "256"]), (6, "15", "15"))
        self.assertTrue((self.folder / "t/report/heat-blocky.svg").exists())

        rows = self.trouble("--impl blocky --tuned t --n 50,5000 --values none,u32")
        self.assertEqual([row["block"] for row in rows], ["64", "32", "256", "32"])

    def test_winners_belong_to_their_bits_and_segments(self):
        job = "--n 100 --bits 0:8 --segments rows-10"
        self.radixlab(f"tune blocky --plugin {shlex.quote(TROUBLE)} {job} --time-cap 0 -o t")
        self.assertEqual(
            [(row["bits"], row["segments"]) for row in self.rows("t/winners.csv")], [("0:8", "rows-10")]
        )
        rows = self.trouble(f"--impl blocky --tuned t {job},none")
        self.assertEqual({row["segments"]: row["block"] for row in rows}, {"rows-10": "64", "": "32"})

    def test_a_small_gap_in_occupancy_is_not_blamed(self):
        out, _ = self.radixlab(
            f"tune blocky --plugin {shlex.quote(TROUBLE)} --n 2000 --block 64,256 --time-cap 0"
        )
        self.assertIn("Occupancy is not the cause: 50% against 48%", out)

    def test_what_a_plugin_does_not_report_is_left_out(self):
        options = f"--plugin {shlex.quote(TROUBLE)} --n 2000 --block 64,256 --time-cap 0"
        out, _ = self.radixlab(f"tune shapeless {options}")
        self.assertRegex(out, r"over best\n +64 .*x\n +256 .*x\n64 or 256\? 256: .*\n\Z")
        self.assertRegex(self.radixlab(f"tune blocky {options}")[0], r"1.00x +50% +- +- +- +-\n")

    def test_a_sort_that_cannot_run_here(self):
        self.refused("tune hybrid", "left out hybrid: ", 3)


if __name__ == "__main__":
    main_if_build_can_time()
