"""Interrupted runs, --resume, and who may write to a folder."""

import os
import shlex
import shutil
import signal
import subprocess
import time

from support import PROGRAM, TROUBLE, ProgramTest, case_of, main_if_build_can_time

SIZES = "--n 1000,2000,5000,6000 --max-samples 3"


class Resuming(ProgramTest):
    def setUp(self):
        super().setUp()
        shutil.copy(TROUBLE, self.folder / "trouble.so")
        impls = shlex.quote('serial,gated,=odd"name')
        self.command = f"run --plugin trouble.so --impl {impls} {SIZES} -o r"
        self.summary, self.samples = self.folder / "r/summary.csv", self.folder / "r/samples.csv"

    def start_and_hold(self):
        """Starts a run that stalls halfway, and waits until the first half is on disk."""
        (self.folder / "gate").touch()
        process = self.start(self.command, TROUBLE_GATE="gate")
        while not self.summary.exists() or self.summary.read_text().count("\n") < 7:
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        return process

    def assert_resumes(self, kept=""):
        self.radixlab(f"{self.command} --resume")
        self.assertTrue(self.summary.read_text().startswith(kept))
        self.assertEqual([row["status"] for row in self.rows()], ["ok"] * 12)
        self.assert_consistent()

    def test_after_each_signal(self):
        # A terminal and Slurm signal the whole group; kill -9 usually names one process.
        for number, send in (
            (signal.SIGINT, os.killpg),
            (signal.SIGTERM, os.killpg),
            (signal.SIGKILL, os.kill),
        ):
            with self.subTest(number):
                if signal.getsignal(number) == signal.SIG_IGN:
                    signal.signal(number, signal.SIG_DFL)
                shutil.rmtree(self.folder / "r", ignore_errors=True)
                process = self.start_and_hold()
                send(process.pid, number)
                _, err = process.communicate(timeout=60)  # the pipes close only once the worker is gone too
                self.assertEqual(process.returncode, -number)
                self.assertEqual("--resume" in err, number != signal.SIGKILL)
                self.assertEqual(len(self.rows()), 6)
                self.assert_resumes(self.summary.read_text())

    def test_after_a_torn_write(self):
        self.radixlab(self.command)
        summary, samples = self.summary.read_text(), self.samples.read_text()
        five_rows = len("".join(summary.splitlines(keepends=True)[:6]))
        for summary_end, samples_end in ((five_rows + 30, None), (five_rows, -7), (-1, None)):
            self.summary.write_text(summary[:summary_end])
            self.samples.write_text(samples[:samples_end])
            self.assert_resumes(summary[:five_rows])

    def test_a_new_or_a_finished_folder(self):
        self.assert_resumes()
        before = self.summary.read_text(), self.samples.read_text()
        self.assert_resumes()
        self.assertEqual((self.summary.read_text(), self.samples.read_text()), before)

    def test_an_earlier_wrong_result_still_fails_the_run(self):
        for _ in range(2):
            self.radixlab(f"run --plugin trouble.so --impl idle,gives-up {SIZES} -o r --resume", 1)
            self.assertEqual(len(self.rows()), 8)

    def test_another_run_is_refused_and_changes_nothing(self):
        self.radixlab(self.command)
        before = self.summary.read_text()
        resume = f"{self.command} --resume"
        self.assertRegex(self.radixlab(self.command, 2)[1], "r already holds results.*--overwrite.*--resume")
        self.refused(f"{resume} --seed 2", "with another seed")
        self.refused(f"{resume} --n 7", "with other cases")
        self.refused(f"{resume} --shard 1/2", "as another shard")
        self.refused(resume, "on another machine", OMP_NUM_THREADS="3")
        with open(self.folder / "trouble.so", "ab") as plugin:
            plugin.write(b"rebuilt")
        self.refused(resume, "by another build")
        self.assertEqual(self.summary.read_text(), before)

    def test_results_of_an_older_schema_are_left_whole(self):
        case = "schema,op,impl,key_type,value_type,order,dist,n,block,threads,scope,"
        old = {
            "machine.csv": "key,value\nschema,1\ncommand,radixlab run -o r\n",
            "samples.csv": f"{case}sample,ns\n1,sort,serial,u32,none,asc,uniform,1000,,1,call,1,9",
            "summary.csv": f"{case}status,reason,samples,median_ns,ci_low_ns,ci_high_ns,keys_per_s\n",
        }
        (self.folder / "r").mkdir()
        for name, text in old.items():
            (self.folder / "r" / name).write_text(text)
        self.refused(self.command, "already holds results")
        self.refused(
            f"{self.command} --resume", "by a release with other columns (schema was '1' and is '3')"
        )
        self.assertEqual({path.name: path.read_text() for path in (self.folder / "r").iterdir()}, old)

    def test_another_column_of_the_same_file_is_refused(self):
        (self.folder / "table.csv").write_text("a,b\n3,5\n1,9\n2,7\n")
        resume = "run --impl serial --input table.csv --max-samples 3 --resume -o r --column"
        self.radixlab(f"{resume} a")
        self.radixlab(f"{resume} 1")
        self.refused(f"{resume} b", "on other keys of that input")

    def test_edited_results_are_refused(self):
        self.radixlab(self.command)
        summary = self.summary.read_text()
        self.summary.write_text(summary + summary.splitlines(keepends=True)[1])
        self.refused(f"{self.command} --resume", "row 14 of summary.csv repeats an earlier one")
        self.summary.write_text(summary)
        self.samples.write_text(self.samples.read_text()[:200])
        self.refused(f"{self.command} --resume", "samples.csv lacks rows")

    def test_two_runs_cannot_share_a_folder(self):
        first = self.start_and_hold()
        for flag in ("", "--resume", "--overwrite"):
            self.refused(f"{self.command} {flag}", "another run is writing to r")
        (self.folder / "gate").unlink()
        self.assertEqual(first.wait(), 0)
        self.assertEqual(len({case_of(row) for row in self.rows()}), 12)

    def test_a_folder_that_cannot_be_locked_is_refused(self):
        self.radixlab(self.command)
        before = self.summary.read_text()
        self.refused(f"{self.command} --overwrite", "cannot lock r", 3, LD_PRELOAD=os.environ["NO_LOCKS"])
        self.assertEqual(self.summary.read_text(), before)

    def test_only_overwrite_removes_the_python_results(self):
        python = self.folder / "r/python.csv"
        python.parent.mkdir()
        python.write_text("library,version,device\n")
        for flag in ("", "--resume"):
            self.radixlab(f"{self.command} {flag}")
            self.assertTrue(python.exists())
        self.radixlab(f"{self.command} --overwrite")
        self.assertFalse(python.exists())
        python.write_text("species,length\n")
        self.refused(f"{self.command} --overwrite", "r/python.csv is not as radixlab wrote it")
        self.assertEqual(python.read_text(), "species,length\n")

    def test_files_that_are_not_ours_are_never_replaced(self):
        for name in ("machine.csv", "winners.csv", "summary.csv", "samples.csv"):
            shutil.rmtree(self.folder / "r", ignore_errors=True)
            (self.folder / "r").mkdir()
            (self.folder / "r" / name).write_text("year,name\n1999,lathe\n")
            for flag in ("", "--resume", "--overwrite"):
                self.refused(f"{self.command} {flag}", f"r/{name} is not as radixlab wrote it")
            found = {path.name: path.read_text() for path in (self.folder / "r").iterdir()}
            self.assertEqual(found, {name: "year,name\n1999,lathe\n"})

    def test_another_runs_winners_or_machine_need_overwrite(self):
        for name, text in {
            "winners.csv": "impl,key_type,value_type,n,block\n",
            "machine.csv": "key,value\nschema,1\n",
        }.items():
            shutil.rmtree(self.folder / "r", ignore_errors=True)
            (self.folder / "r").mkdir()
            (self.folder / "r" / name).write_text(text)
            self.refused(self.command, f"r already holds a {name}")
            self.assertEqual([path.name for path in (self.folder / "r").iterdir()], [name])
            self.radixlab(f"{self.command} --overwrite")

    def test_a_limit_on_file_size_is_reported_and_the_run_resumes(self):
        limited = ["sh", "-c", 'ulimit -f 2 && exec "$@"', "sh", PROGRAM, *shlex.split(self.command)]
        done = subprocess.run(
            limited,
            cwd=self.folder,
            env=os.environ | self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 3)
        self.assertIn("File too large (see ulimit -f)", done.stderr)
        self.assert_resumes()

    def test_a_full_disk_is_reported(self):
        (self.folder / "r").mkdir()
        (self.folder / "r/machine.csv").symlink_to("/dev/full")
        self.refused(self.command, "No space left on device", 3)


if __name__ == "__main__":
    main_if_build_can_time()
