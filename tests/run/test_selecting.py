"""`run --op select`, with selections that are right and selections that are not."""

from support import ProgramTest, main_if_build_can_time, statuses


class Selecting(ProgramTest):
    def test_every_kind_of_right_selection_verifies(self):
        layouts = "none,rows-70,ragged-70,packed-70,power-law,capacity-2"
        jobs = f"--type f32,i8 --values none,u64 --dist few,masked --segments {layouts} --k 1,40 --first 0,33"
        rows = self.trouble(
            f"--op select --impl selects,admits-unsorted,admits-last-ties {jobs} --order desc --n 0,700"
        )
        self.assertEqual([row["status"] for row in rows], ["ok"] * 1152)
        self.assertEqual(
            {(row["k"], row["first"]) for row in rows}, {(k, r) for k in ("1", "40") for r in ("0", "33")}
        )
        self.assertEqual(
            {(row["impl"], row["stable"], row["sorted"], row["full_sort"]) for row in rows},
            {
                ("selects", "yes", "yes", "no"),
                ("admits-unsorted", "yes", "no", "no"),
                ("admits-last-ties", "no", "yes", "no"),
            },
        )
        self.assert_consistent()

    def test_a_wrong_selection_gets_no_time(self):
        wrong = "backwards last-ties unsorted-last-ties next-rank ignores-first repeats wrong-key no-padding"
        wrong = [*wrong.split(), "ignores-ends", "changes-input"]
        job = "--dist few --segments ragged-100 --n 5000 --k 30 --first 3"
        rows = self.trouble(f"--op select --impl selects,{','.join(wrong)} {job}", 1)
        self.assertEqual(statuses(rows), {"selects": "ok"} | dict.fromkeys(wrong, "wrong"))
        self.assertIn("it wrote to its input", self.err)

    def test_a_sort_that_does_not_select_sorts_everything(self):
        rows = self.trouble("--op select --impl selects,qsort,serial-decimal --values none --n 999 --k 5")
        self.assertEqual(
            statuses(rows, "impl", "full_sort"),
            {"selects no": "ok", "qsort yes": "ok", "serial-decimal yes": "ok"},
        )
        self.assertRegex(self.out, r"u32 select 5 .* qsort .* full sort\n")

    def test_other_operations_have_no_slice_and_leave_out_what_only_selects(self):
        rows = self.trouble("--n 9")
        self.assertEqual(
            {(row["k"], row["first"], row["sorted"], row["full_sort"]) for row in rows},
            {("", "", "yes", "no")},
        )
        self.assertNotIn("selects", statuses(rows))

    def test_a_result_that_cannot_fit_is_out_of_memory(self):
        rows = self.trouble("--op select --impl selects --segments even-2 --n 10^5 --k 2^48", 3)
        self.assertEqual(statuses(rows), {"selects": "oom"})

    def test_a_run_resumes(self):
        command = "run --op select --impl serial --n 99 --k 1,2 --first 0,3 --max-samples 3 -o r --resume"
        self.radixlab(command)
        summary = self.folder / "r/summary.csv"
        summary.write_text("".join(summary.read_text().splitlines(keepends=True)[:3]))
        self.radixlab(command)
        self.assertEqual([row["k"] + row["first"] for row in self.rows()], ["10", "13", "20", "23"])
        self.assert_consistent()


if __name__ == "__main__":
    main_if_build_can_time()
