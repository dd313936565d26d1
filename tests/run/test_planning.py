"""list, --dry-run, presets and bad options: everything that times nothing."""

import re
import shlex
import unittest

from support import CAN_TIME, TROUBLE, ProgramTest

DISTRIBUTIONS = """uniform gaussian and2 and3 and5 zipf exponential rootdup few equal sorted reversed
nearly-sorted staggered narrow outlier morton splat"""
WORKLOADS = dict.fromkeys(["logits", "activations", "scores"], "f32") | {
    "nullable": "i32",
    "experts": "i32 bits 0:7",
    "cells": "u32 bits 0:21",
    "morton": "u32 bits 0:30",
    "tokens": "i64",
    "edges": "u64",
    "bursts": "i64",
    "coo": "u64 bits 0:40",
    "splat": "u64 bits 0:45",
}


class Listing(ProgramTest):
    def test_says_why_a_sort_is_unavailable(self):
        out, _ = self.radixlab("list")
        self.assertRegex(out, r"cub64 +GPU +(.*\n {8,})*unavailable: \w")
        self.assertRegex(out, r"serial +CPU .*\n +all key types, pairs, both orders, bit ranges\n")
        self.assertRegex(out, r"GPU +none: \w")
        self.assertRegex(out, r"\n  reverse +GPU .*\n +unavailable: \w")
        self.assertRegex(out, r"serial-reverse +CPU .*\n\n")
        for name in DISTRIBUTIONS.split():
            self.assertIn(f"\n  {name} ", out)

    def test_machine_name_suits_a_folder(self):
        self.assertRegex(self.radixlab("list --machine-name")[0], r"\A[a-z0-9]+(-[a-z0-9]+)*-2-threads\n\Z")

    def test_shows_a_plugin_from_this_folder(self):
        (self.folder / "mine.so").symlink_to(TROUBLE)
        self.assertIn("blocks 32 64 256 (default 32)", self.radixlab("list --plugin mine.so")[0])


class DryRun(ProgramTest):
    def cases(self, arguments, **environment):
        """Each as its types, keys, n, scope and implementation."""
        out, _ = self.radixlab(f"run --dry-run {arguments}", **environment)
        return [tuple(re.split(r"  +", line)[:5]) for line in out.split("\n\n")[0].splitlines()[1:]]

    def test_gives_memory_and_writes_nothing(self):
        out, _ = self.radixlab("run --dry-run --impl qsort,cub --type u64 --n 2^30,2^45 --scope device -o r")
        self.assertRegex(out, r"2\^30 +call +qsort +24.0 GiB +-")
        self.assertRegex(out, r"2\^30 +device +cub +8.00 GiB +24.2 GiB")
        self.assertRegex(out, r"2\^45 +call +qsort .* oom: needs 768 TiB of host memory")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_axis_applies_only_to_the_sorts_that_have_it(self):
        cases = self.cases("--impl serial,parallel --impl cub --n 8 --threads 1,3 --block 32,64")
        self.assertEqual(
            [case[3:] for case in cases],
            [("call", impl) for impl in ("serial", "parallel (1 thread)", "parallel (3 threads)")]
            + [(scope, "cub") for scope in ("device", "call", "transfer")],
        )

    def test_winners_as_an_editor_saves_them(self):
        options = f"--plugin {shlex.quote(TROUBLE)} --impl blocky --n 9 --tuned w.csv"
        winners = self.folder / "w.csv"
        winners.write_bytes(
            b"\xef\xbb\xbfImpl,key_type,value_type,N,block\r\n,,,,\r\n\r\nblocky, U32,none,9,64"
        )
        self.assertEqual(self.cases(options)[0][4], "blocky (block 64)")
        winners.write_text("impl,key_type,value_type,n,block,Segments\nblocky,u32,none,9,64,rows-3\n")
        self.assertEqual(
            [case[4][7:] for case in self.cases(f"{options} --segments none,rows-3")],
            ["(block 32)", "(block 64)"],
        )
        winners.write_text("impl;key_type;value_type;n;block\n")
        self.refused(f"run --dry-run {options}", "w.csv, row 1: the header must start impl,key_type")

    def test_shards_split_by_workload(self):
        sweep = "--impl serial,qsort --dist few,zipf --type u32,f64 --order all --n 1..100"
        shards = [self.cases(f"{sweep} --shard {i}/3") for i in (1, 2, 3)]
        self.assertCountEqual(sum(shards, []), self.cases(sweep))
        workloads = [{(types[:3], keys, n) for types, keys, n, _, _ in shard} for shard in shards]
        self.assertEqual(sorted(map(len, workloads)), [9, 9, 10])

    def test_an_empty_shard_says_so(self):
        self.assertIn("shard is empty", self.radixlab("run --dry-run --n 8 --shard 2/2")[1])

    def test_units_and_sizes_that_only_look_like_thousands(self):
        cases = self.cases("--impl serial --n 128,256,0 --precision 2% --time-cap 0.1s --timeout 5s")
        self.assertEqual([case[2] for case in cases], ["0", "128", "256"])

    def test_the_full_preset_has_the_headline_cases(self):
        cases = self.cases(
            "--preset full --impl hybrid,cub,cub64,parallel,vqsort,ips4o", OMP_NUM_THREADS="16"
        )
        have = {(*case[:4], re.sub(r" \(block.*", "", case[4])) for case in cases}
        on_gpu = [(types, "uniform", "2^28") for types in ("f32", "f64", "u32+u32", "u64+u32")]
        on_gpu += [(key, "uniform", f"2^{lg}") for key in ("u32", "u64") for lg in range(10, 31, 2)]
        on_gpu += [
            (t, d, "2^26") for t in ("u32", "u64", "u32+u32", "u64+u32") for d in DISTRIBUTIONS.split()
        ]
        wanted = {(*case, "device", impl) for case in on_gpu for impl in ("hybrid", "cub", "cub64")}
        on_cpu = ("vqsort", "parallel (1 thread)", "parallel (16 threads)")
        wanted |= {(key, "uniform", "2^26", "call", impl) for key in ("u32", "u64") for impl in on_cpu}
        self.assertEqual(wanted - have, set())

    def test_a_workload_brings_its_type_and_bits_unless_they_are_given(self):
        def jobs(options):
            return {keys: types for types, keys, *_ in self.cases(f"--impl serial --n 9 {options}")}

        self.assertEqual(jobs("--dist workloads"), WORKLOADS)
        self.assertEqual(
            jobs("--dist morton,splat,coo"), {"morton": "u32", "splat": "u32", "coo": "u64 bits 0:40"}
        )
        self.assertEqual(jobs("--dist coo,cells --type u32"), {"coo": "u32", "cells": "u32 bits 0:21"})
        self.assertEqual(jobs("--dist coo,cells --bits 0:32"), {"coo": "u64 bits 0:32", "cells": "u32"})
        self.assertEqual(jobs("--dist coo --bits all"), {"coo": "u64"})

    def test_the_full_preset_has_the_workloads_and_segments(self):
        impls = "hybrid,cub,cub64,parallel,vqsort"
        have = {
            (*case[:3], re.sub(r" \(block.*", "", case[4]))
            for case in self.cases(f"--preset full --impl {impls}")
        }
        runs = [
            (f"2^{lg}", impl) for lg in (*range(12, 25, 2), 23, 27) for impl in ("hybrid", "cub", "cub64")
        ]
        runs += [(str(3 << 20), impl) for impl in ("hybrid", "cub", "cub64")]
        runs += [("2^24", "parallel (1 thread)"), ("2^24", "vqsort")]
        wanted = {
            (types[:3] + values + types[3:], keys, *run)
            for keys, types in WORKLOADS.items()
            for values in ("", "+u32")
            for run in runs
            if not values or "vqsort" not in run
        }
        wanted |= {
            ("f32+u32", f"gaussian {name}", "2^26", "hybrid") for name in ("rows-8", "even-64", "lognormal")
        }
        wanted |= {("f32+u32", "gaussian rows-128256", str(128256 * rows), "hybrid") for rows in (1, 8, 64)}
        self.assertEqual(wanted - have, set())

    def test_the_full_preset_has_narrow_keys_argsort_and_the_options(self):
        cases = self.cases("--preset full --impl hybrid,cub,cub64,cub-merge")
        have = {(*case[:3], case[4].split()[0]) for case in cases}
        jobs = [("bf16", "gaussian"), ("bf16+u32", "gaussian"), ("u8", "uniform")]
        jobs += [("f32+u32 argsort", "gaussian"), ("i64+u32 argsort", "uniform")]
        wanted = {(*job, n, i) for job in jobs for n in ("2^18", "2^27") for i in ("hybrid", "cub", "cub64")}
        wanted |= {(*job, "2^18", "cub-merge") for job in jobs}
        wanted |= {(types, "gaussian rows-256", "2^26", "hybrid") for types in ("f32+u32", "bf16+u32")}
        wanted |= {(types, "uniform", "2^25", "hybrid") for types in ("u64+u32", "u64+u32 const")}
        wanted |= {("u64+u32", keys, "2^22", "hybrid") for keys in ("uniform", "uniform capacity-4")}
        self.assertEqual(wanted - have, set())
        self.assertNotIn("argsort", str(self.cases("--preset full --values none")))

    def test_the_full_preset_selects(self):
        have = {case[:3] for case in self.cases("--preset full --op select --impl hybrid")}
        wanted = {
            ("f32+u32 desc select 50", "gaussian", "128256"),
            ("f32+u32 desc select 50", "masked rows-128256", str(1024 * 128256)),
            ("bf16+u32 desc select 50", "gaussian ragged-128256", str(64 * 128256)),
            ("f32+u32 desc select 1 from 2^26", "gaussian", "2^27"),
        }
        self.assertEqual(wanted - have, set())
        self.assertTrue(all(" select " in case[0] for case in have))

    def test_rows_round_the_size_down_and_leave_out_sorts_of_one_array(self):
        cases = self.cases("--n 100,101 --segments rows-32,even-32")
        self.assertEqual(
            [case[1:3] for case in cases if case[4] == "serial"],
            [("uniform rows-32", "96"), ("uniform even-32", "100"), ("uniform even-32", "101")],
        )
        self.assertNotIn("qsort", {case[4] for case in cases})

    def test_too_many_segments_are_refused_without_counting_them(self):
        out, _ = self.radixlab("run --dry-run --impl serial --segments even-2 --n 2^45")
        self.assertIn("oom: needs", out)

    def test_a_small_host_gets_smaller_sizes(self):
        self.assertNotIn("2^26", {case[2] for case in self.cases("--preset full --impl parallel")})

    def test_options_change_a_preset_and_plugins_join_it(self):
        cases = self.cases(f"--preset quick --plugin {shlex.quote(TROUBLE)} --impl idle --n 77 --type u64")
        self.assertEqual(cases, [("u64", name, "77", "call", "idle") for name in DISTRIBUTIONS.split()])


class Explaining(ProgramTest):
    command = f"explain --plugin {shlex.quote(TROUBLE)} --impl blocky"

    def test_each_case_gets_its_job_and_the_card(self):
        out, _ = self.radixlab(
            f"{self.command} --n 90,2^10 --segments packed-9 --block 64 --card small --shared-kib 2"
        )
        self.assertEqual(
            out,
            "blocky (block 64), u32 uniform packed-9 90:\n"
            "50 keys, 10 segments, options 0, block 64, 2048 shared, on small\n\n"
            "blocky (block 64), u32 uniform packed-9 1017:\n"
            "565 keys, 113 segments, options 0, block 64, 2048 shared, on small\n",
        )
        self.assertIn("block 32, 0 shared, on this one\n", self.radixlab(f"{self.command} --n 5")[0])

    def test_each_refusal_names_its_cause(self):
        self.refused(f"{self.command} --card large", "the only card is small")
        self.refused(f"{self.command} --type u64", "blocky does not sort u64 keys")
        self.refused(f"{self.command} --segments even-2 --n 2^45", "explain takes at most")
        self.refused("explain --impl qsort", "qsort has no plan to explain")
        self.refused("explain --op mirror", "--op mirror is not a sort")
        self.refused("explain hybrid", "a sort's name follows --impl")


class Profiling(ProgramTest):
    command = f"run --once --plugin {shlex.quote(TROUBLE)} --n 100"

    def test_once_is_one_verified_call_that_saves_nothing(self):
        out, _ = self.radixlab(
            f"{self.command} --impl records-a", TROUBLE_LOG="log", NSYS_PROFILING_SESSION_ID="1"
        )
        self.assertEqual(out, "records-a, u32 uniform 100, call: ran once, and the result is right\n")
        self.assertEqual(
            {path.name: path.read_text().count("\n") for path in self.folder.iterdir()}, {"log": 1}
        )
        self.refused(f"{self.command} --impl idle", "is out of order", 1)
        self.refused(f"{self.command} --impl serial,idle", "the options name 2")
        self.refused(f"{self.command} --impl idle --type u64", "does not sort u64 keys")
        self.refused(f"{self.command} --impl cub", "unavailable", 3)

    def test_nothing_is_timed_under_a_profiler(self):
        for variable in ("NV_COMPUTE_PROFILER_PERFWORKS_DIR", "NSYS_PROFILING_SESSION_ID"):
            for command in ("run --impl serial", f"tune blocky --plugin {shlex.quote(TROUBLE)}"):
                self.refused(f"{command} --n 9 -o r", "run --once", 3, **{variable: "1"})
        self.assertEqual(list(self.folder.iterdir()), [])


class BadUsage(ProgramTest):
    def test_each_mistake_is_named_and_leaves_no_folder(self):
        (self.folder / "text.so").write_text("not a library")
        for arguments, message in {
            "--impl sereal": "'sereal' is not one of serial-decimal, serial,",
            "--type u128": "--type: 'u128' is not one of u32,",
            "--options const+stable": "'stable' is not one of const, nans-last, keys",
            "--op argsort --values none": "an argsort's indices are u32 or u64",
            "--dist normal": "--dist: 'normal' is not one of uniform,",
            "--n 2^99": "--n: '2^99' is not a whole number",
            "--n -5": "--n: '-5' is not a whole number",
            "--n 2^20..2^10": "runs backwards",
            "--n 1,,2": "--n: the list has an empty item",
            "--n 1,000,000": "write '1,000,000' without thousands separators",
            "--n 2^10..1,048,576": "without thousands separators",
            "--time-cap 50ms": "'50ms' is not a number, such as 0.5 or 0.5s",
            "--n 1000 2000": "unexpected argument '2000'",
            "--block 2048": "--block: 2048 is outside 32 to 1024",
            "--bits 9:3": "--bits: '9:3' is not a bit range",
            "--bits 0:8,": "--bits: the list has an empty item",
            "--segments rows": "'rows' is not one of none, rows-N,",
            "--segments rows-0": "--segments: 0 is outside 1 to",
            "--segments falling": "'falling' is not one of",
            "--op mirror --bits 0:8": "it takes no --bits",
            "--k 5": "--k needs --op select",
            "--op argsort --first 5": "--first needs --op select",
            "--op select --k 0": "--k: 0 is outside 1 to",
            "--once": "--once saves nothing",
            "--threads 0": "--threads: 0 is outside 1 to",
            "--scope kernel": "'kernel' is not one of device, call, transfer",
            "--preset fast": "'fast' is not one of quick, full",
            "--shard 0/4": "--shard: 0 is outside 1 to 4",
            "--shard 3": "is not I/N",
            "--time-cap nan": "--time-cap: nan is outside",
            "--min-samples 9 --max-samples 3": "--min-samples is above --max-samples",
            "--resume --overwrite": "give one of them",
            "--shuffle": "--shuffle needs --input",
            "--column price": "describe a file need --input",
            "--skip 1": "describe a file need --input",
            "--input absent.npy": "absent.npy",
            "--tuned absent": "--tuned: cannot open absent",
            "--op mirror --values u32": "--op mirror makes its own records",
            "--op mirror --type u32": "'u32' is not one of rec8, rec16, rec32",
            "--plugin text.so": "--plugin: ./text.so",
            f"--plugin {shlex.quote(TROUBLE)} " * 2: "already an implementation named",
            "--dist all --type all --values all --order all --n 1..2^40": "at most 200000 cases",
            "--colour": "unrecognized option '--colour'",
        }.items():
            with self.subTest(arguments):
                self.refused(f"run -o r {arguments}", message)
                self.assertFalse((self.folder / "r").exists())

    def test_commands_and_their_arguments(self):
        self.refused("run", "-o DIR")
        self.refused("", "Usage: radixlab COMMAND")
        self.refused("race", "'race' is not a command")
        self.refused("tune", "name the implementation")
        self.refused("tune serial", "serial offers no choice of block size")

    def test_help_however_it_is_asked_for(self):
        for command in ("list", "check", "run", "tune", "explain", "sort", "gen", "report"):
            for words in (f"{command} -h", f"help {command}"):
                self.assertRegex(self.radixlab(words)[0], f"^[Uu]sage: radixlab {command} ")

    def test_only_a_release_build_times(self):
        _, err = self.radixlab("run --impl serial --n 10 -o r", 0 if CAN_TIME else 3)
        self.assertEqual("whose times would mislead" in err, not CAN_TIME)


if __name__ == "__main__":
    unittest.main()
