"""Whatever ends a command early gets a message, and never the status of a regression."""

import os
import signal
import subprocess
import sys
import unittest
from functools import partial

from made_up import SCRIPTS, TWO_SIZES, CommandTest, row


class EndingTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.results("r", TWO_SIZES[:1])

    def with_stand_in(self, program, script):
        path = self.folder / "bin" / program
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!{sys.executable}\nimport os, signal, sys\n{script}\n")
        path.chmod(0o755)
        return os.environ | {"PATH": f"{path.parent}:{os.environ['PATH']}"}

    def test_standard_output_that_is_full_or_closed(self):
        with open("/dev/full", "w") as full:
            for command in (["compare", "r", "r"], ["report", "r"], ["compare", "--help"]):
                said = self.command(*command, status=3, stdout=full).stderr
                self.assertIn("cannot write to standard output: No space left", said)
            self.command("compare", "r", "r", status=3, stdout=full, stderr=full)
            self.command("compare", "r", "gone", status=2, stderr=full)
        said = self.command("compare", "r", "r", status=3, preexec_fn=partial(os.close, 1)).stderr
        self.assertIn("cannot write to standard output", said)

    def test_a_regression_outranks_its_output(self):
        self.results("wrong", [row("serial", None, status="wrong")])
        with open("/dev/full", "w") as full:
            said = self.command("compare", "r", "wrong", status=1, stdout=full).stderr
        self.assertIn("No space left on device; there is also a regression", said)
        said = self.command("compare", "r", "wrong", "-o", "r/summary.csv", status=1).stderr
        self.assertIn("is not a folder", said)

    @unittest.skipUnless("RADIXLAB" in os.environ, "the program, not the script, holds Ctrl-C back")
    def test_ctrl_c_before_python_has_started(self):
        script = (
            "os.kill(os.getpid(), signal.SIGINT)\nos.execv(sys.executable, [sys.executable, *sys.argv[1:]])"
        )
        env = self.with_stand_in("python3", script)
        heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        done = self.command("compare", "r", "r", status=-signal.SIGINT, env=env, preexec_fn=heed_ctrl_c)
        self.assertEqual((done.stdout, done.stderr), ("", "radixlab compare: interrupted\n"))

    def test_a_signal_while_drawing_leaves_the_earlier_report(self):
        self.command("report", "r")
        before = sorted((self.folder / "r").rglob("*"))
        for number in (signal.SIGINT, signal.SIGTERM):
            env = self.with_stand_in("gnuplot", f"os.kill(os.getppid(), {number:d})")
            heed = partial(signal.signal, number, signal.SIG_DFL)
            said = self.command("report", "r", status=-number, env=env, preexec_fn=heed).stderr
            self.assertEqual(said, "radixlab report: interrupted\n")
            self.assertEqual(sorted((self.folder / "r").rglob("*")), before)

    def test_what_killed_gnuplot_is_named(self):
        script = "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\nos.kill(os.getpid(), signal.SIGXFSZ)"
        said = self.command("report", "r", status=3, env=self.with_stand_in("gnuplot", script)).stderr
        self.assertIn("could not draw headline.svg: File size limit exceeded", said)

    def test_an_old_python_no_memory_and_a_bug(self):
        for fault, message in (
            ("sys.version_info = (3, 6)", "3.10 or later is needed"),
            ("compare.main = lambda: bytes(1 << 62)", "out of memory"),
            ("compare.main = lambda: 1 / 0", "this is a bug in radixlab"),
        ):
            script = (
                f"import sys; from analysis import compare, process; {fault}; exit(process.run('compare'))"
            )
            done = subprocess.run(
                [sys.executable, "-Bc", script], cwd=SCRIPTS, capture_output=True, text=True
            )
            self.assertEqual(done.returncode, 3, done.stderr)
            self.assertIn(message, done.stderr)
