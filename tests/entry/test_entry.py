"""scripts/bench, scripts/test and the bench target, with stand-ins for the programs that they call."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"

RADIXLAB = """
echo "radixlab $*" >>"$LOG"
[ "$1" != list ] || { echo this-card; exit; }
mkdir -p "${!#}" && echo new >"${!#}/$1.txt"
[ "$1" != "${FAIL_IN:-}" ]
"""


class Sandbox(unittest.TestCase):
    """A PATH of stand-ins and a few plain utilities, so that nothing real is installed or built."""

    def setUp(self):
        temporary = tempfile.TemporaryDirectory(suffix=" with space")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.bin = self.folder / "bin"
        self.bin.mkdir()
        for name in ("bash", "cp", "dirname", "env", "mkdir", "mktemp", "mv", "nproc", "realpath", "rm"):
            (self.bin / name).symlink_to(shutil.which(name))
        for name in ("c++", "cmake", "gnuplot", "pkg-config"):
            self.stand_in(name, "")
        self.stand_in("python3", 'echo "python3 $*" >>"$LOG"')
        self.genome = self.folder / "genome.fna"
        self.genome.write_text(">one\nACGT\n")
        self.log = self.folder / "log"
        self.log.touch()

    def stand_in(self, name, body):
        (self.bin / name).write_text(f"#!/usr/bin/env bash\n{body}\n")
        (self.bin / name).chmod(0o755)

    def call(self, script, *arguments, **variables):
        environment = {"PATH": self.bin, "LOG": self.log, "RADIXLAB_GENOME": self.genome, "BIN": self.bin}
        environment |= {"RADIXLAB_BUILD": self.folder / "build", **variables}
        command = [SCRIPTS / script, *arguments]
        return subprocess.run(
            command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )


class SetUp(Sandbox):
    def setUp(self):
        super().setUp()
        self.stand_in("id", "echo 0")
        self.stand_in("meson", '[ "$1" = --version ] && echo 1.0.1 || echo "meson $*" >>"$LOG"')
        self.stand_in("ninja", 'echo "ninja $*" >>"$LOG"')
        self.stand_in("apt-get", 'echo "apt-get $*" >>"$LOG"; cp "$BIN/pkg-config" "$BIN/gnuplot"')

    def test_a_ready_machine_installs_nothing(self):
        self.assertEqual(self.call("bench", "-Dgpu_archs=80").returncode, 0)
        self.assertEqual(self.call("test").returncode, 0)
        self.assertRegex(self.log.read_text(), r"(?s)meson setup -Dgpu_archs=80 .* bench\n.*meson test ")
        self.assertNotIn("apt-get", self.log.read_text())

    def test_only_what_is_missing_is_named_and_installed(self):
        (self.bin / "gnuplot").unlink()
        done = self.call("bench")
        self.assertEqual((done.returncode, done.stderr), (0, "Installing with apt-get: gnuplot-nox\n"))
        self.assertRegex(self.log.read_text(), r"apt-get .*install .* gnuplot-nox\n")

    def test_debian_needs_the_tool_that_names_its_library_folder(self):
        self.stand_in("dpkg", "")
        self.assertIn("apt-get install dpkg-dev\n", self.call("bench", "--no-install").stderr)
        self.stand_in("dpkg-architecture", "")
        self.assertEqual(self.call("bench", "--no-install").returncode, 0)

    def test_where_it_may_not_install_it_prints_the_list(self):
        (self.bin / "gnuplot").unlink()
        for user, arguments in (("0", ["--no-install"]), ("1000", [])):
            self.stand_in("id", f"echo {user}")
            done = self.call("bench", *arguments)
            self.assertEqual(done.returncode, 3)
            self.assertIn("apt-get install gnuplot-nox\n", done.stderr)
            self.assertEqual(self.log.read_text(), "")

    def test_an_optional_package_that_cannot_be_had_stops_nothing(self):
        self.stand_in("c++", "read -r line; [[ $line != *ips4o* ]]")
        self.stand_in("apt-get", "exit 100")
        done = self.call("bench")
        self.assertEqual(done.returncode, 0)
        self.assertIn("without these optional packages: libips4o-dev", done.stderr)

    def offer_pypi(self):
        headers = self.folder / "build/tools/lib/python3.11/site-packages/cuda/cccl/headers/include"
        headers.mkdir(parents=True)
        self.stand_in("pip", 'echo "pip $*" >>"$LOG"')
        shutil.copytree(self.bin, self.folder / "build/tools/bin", symlinks=True)
        return headers

    def test_the_newest_peers_are_installed_and_used_only_on_request(self):
        headers = self.offer_pypi()
        self.stand_in("conda", 'echo "conda $*" >>"$LOG"')
        self.assertEqual(self.call("bench").returncode, 0)
        self.assertNotRegex(self.log.read_text(), "cccl|highway")
        self.assertEqual(self.call("bench", "--newest-peers").returncode, 0)
        log = self.log.read_text()
        self.assertRegex(log, r"pip install .*--upgrade --no-deps cuda-cccl\nconda create .* libhwy ")
        self.assertIn(f"meson setup -Dcccl={headers} -Dhighway={self.folder}/build/highway ", log)

    def test_without_conda_the_newest_peers_keep_the_systems_highway(self):
        self.offer_pypi()
        done = self.call("bench", "--newest-peers")
        self.assertEqual(done.returncode, 0)
        self.assertIn("the system's Highway", done.stderr)
        self.assertNotIn("-Dhighway", self.log.read_text())

    def test_an_unknown_option_is_refused(self):
        done = self.call("test", "--fast")
        self.assertEqual(done.returncode, 2)
        self.assertIn("'--fast'", done.stderr)


class BenchTarget(Sandbox):
    EARLIER = [
        f"{kind}/{card}/old.txt" for kind in ("plots", "results") for card in ("other-card", "this-card")
    ]

    def setUp(self):
        super().setUp()
        self.stand_in("radixlab", RADIXLAB)
        self.root = self.folder / "project"
        for name in self.EARLIER:
            (self.root / name).parent.mkdir(parents=True)
            (self.root / name).touch()

    def bench(self, **variables):
        return self.call("bench-machine", self.bin / "radixlab", self.root, self.folder, **variables)

    def files(self):
        return sorted(os.path.relpath(path, self.root) for path in self.root.rglob("*.txt"))

    def test_only_this_machines_folders_are_replaced(self):
        self.assertEqual(self.bench().returncode, 0)
        expected = ["plots/other-card/old.txt", "plots/this-card/report.txt"]
        self.assertEqual(self.files(), expected + ["results/other-card/old.txt", "results/this-card/run.txt"])
        self.assertEqual(sorted(os.listdir(self.root / "results")), ["other-card", "this-card"])
        self.assertRegex(self.log.read_text(), r"radixlab run --preset full .*ecoli-16mers.*ecoli-31mers")

    def test_a_failure_costs_no_earlier_result(self):
        for command in ("run", "report"):
            done = self.bench(FAIL_IN=command)
            self.assertEqual(done.returncode, 1)
            self.assertIn("The earlier results stand", done.stderr)
            self.assertEqual(self.files(), self.EARLIER)

    def test_what_would_fail_late_is_refused_before_measuring(self):
        self.assertIn("RADIXLAB_GENOME", self.bench(RADIXLAB_GENOME=self.folder / "absent").stderr)
        (self.bin / "gnuplot").unlink()
        self.assertIn("gnuplot", self.bench().stderr)
        self.assertEqual(self.log.read_text(), "")


if __name__ == "__main__":
    unittest.main()
