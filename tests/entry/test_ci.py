"""CI's own checks can fail, and its last line counts what did not run."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NVCC = os.environ.get("NVCC")

PROJECT = """
project('planted', 'cpp', default_options: ['buildtype=release'])
fs = import('fs')
cxx = meson.get_compiler('cpp')
cc = cxx
subdir('toolchain')
subdir('impls')
"""
LIBRARY = """
if have_gpu
  objects = cuda_objects.process('cuda/planted.cu', preserve_path_from: meson.current_source_dir())
  static_library('sorts', objects)
endif
"""
# A block of 1,024 threads has 64 registers a thread. On sm_90 alone, more words than that are live at once.
KERNEL = """
__global__ void __launch_bounds__(1024) planted(volatile int *memory) {
#if __CUDA_ARCH__ == 900
  constexpr int WORDS = 300;
#else
  constexpr int WORDS = 8;
#endif
  int words[WORDS];
#pragma unroll
  for (int i = 0; i < WORDS; i++) words[i] = memory[i];
#pragma unroll
  for (int i = 0; i < WORDS; i++) memory[i] = words[WORDS - 1 - i];
}
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def call(self, *command, status):
        environment = os.environ | {"RADIXLAB_BUILD": str(self.folder / "build")}
        done = subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr


class LastLine(InFolder):
    def count(self, *steps, status=0):
        report = self.folder / "junit.xml"
        report.write_text("<all><testcase/><testcase/><testcase><skipped/></testcase></all>")
        return self.call(sys.executable, ROOT / ".ci/count.py", report, *steps, status=status).splitlines()

    def test_steps_that_skip_or_fail_are_named_and_counted(self):
        self.assertEqual(self.count("tests=0", "ruff=0"), ["2 passed, 0 failed, 1 skipped"])
        self.assertEqual(
            self.count("cards=77", "package=77", "ruff=1", status=1),
            ["Skipped: cards package", "Failed: ruff", "2 passed, 1 failed, 3 skipped"],
        )

    def test_steps_that_may_not_install_say_that_they_skipped(self):
        for step in ("oldest-cuda", "package"):
            self.assertIn("Skipped", self.call(ROOT / ".ci" / step, "--no-install", status=77))


class Cards(InFolder):
    """.ci/cards.py on a project of one kernel."""

    def setUp(self):
        super().setUp()
        for name in ("toolchain", ".ci"):
            shutil.copytree(ROOT / name, self.folder / name)
        shutil.copy(ROOT / "meson_options.txt", self.folder)
        (self.folder / "impls/cuda").mkdir(parents=True)
        (self.folder / "meson.build").write_text(PROJECT)
        (self.folder / "impls/meson.build").write_text(LIBRARY)
        self.kernel = self.folder / "impls/cuda/planted.cu"

    def cards(self, *arguments, status):
        return self.call(sys.executable, ".ci/cards.py", *arguments, status=status)

    def test_without_nvcc_it_skips(self):
        self.assertIn("Skipped", self.cards("-Dnvcc=no-such-nvcc", status=77))

    @unittest.skipUnless(NVCC, "needs nvcc")
    def test_a_heavy_spill_fails_and_the_tests_build_is_not_compiled_twice(self):
        if "sm_120" not in self.call(NVCC, "--list-gpu-code", status=0):
            self.skipTest("needs CUDA 12.8")
        self.kernel.write_text(KERNEL)
        self.call("meson", "setup", f"-Dnvcc={NVCC}", "-Dgpu_archs=90", "build", status=0)
        said = self.cards("--share", f"-Dnvcc={NVCC}", "75", "90", status=1)
        self.assertRegex(said, r"more than 512 bytes:\n  sm_90, \d+ bytes: planted\(int volatile\*\)\n$")
        for arch in (75, 120):
            self.assertIn(f"sm_{arch}: 0 of 1 functions spill", said)
        self.assertNotIn("sm_90", (self.folder / "build/cards/build.ninja").read_text())
        self.assertNotIn("nvcc", self.call("ninja", "-C", "build", "-n", "-v", status=0))

        self.cards(f"-Dnvcc={NVCC}", "75", status=0)
        self.kernel.write_text('__global__ void planted() { asm volatile("no_such_instruction;"); }')
        self.assertIn("no_such_instruction", self.cards(f"-Dnvcc={NVCC}", "75", status=1))


if __name__ == "__main__":
    unittest.main()
