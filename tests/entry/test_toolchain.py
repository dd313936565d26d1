"""How toolchain/ chooses nvcc and its flags, with stand-ins for nvcc and the cards."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

PROJECT = """
project('kernel', 'cpp')
fs = import('fs')
cxx = meson.get_compiler('cpp')
cc = cxx
subdir('toolchain')
if have_gpu
  static_library('kernel', cuda_objects.process('kernel.cu'))
endif
"""

NVCC = """#!/bin/sh
case "$*" in
*--version*) echo "Cuda compilation tools, V$VERSION" ;;
*--list-gpu-code*) printf 'sm_%s\\n' 61 75 80 86 90 ;;
*--dryrun*) echo "#$ LIBRARIES= \\"-L$TOOLKIT\\"" >&2 ;;
$WORKS_WITH) ;;
*) echo "unsupported GNU version" >&2; exit 1 ;;
esac
"""


class Toolchain(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        shutil.copytree(ROOT / "toolchain", self.folder / "toolchain")
        shutil.copy(ROOT / "meson_options.txt", self.folder)
        (self.folder / "meson.build").write_text(PROJECT)
        (self.folder / "kernel.cu").touch()
        (self.folder / "libcudart_static.a").write_text("!<arch>\n")
        (self.folder / "my-g++").symlink_to(shutil.which(os.environ.get("CXX", "c++").split()[-1]))
        for name, text in (("nvcc", NVCC), ("nvidia-smi", "#!/bin/sh\nprintf '%s\\n' $CARDS")):
            (self.folder / name).write_text(text)
            (self.folder / name).chmod(0o755)

    def configure(self, *options, status=0, **variables):
        """Returns what Meson said, and the command that compiles the kernel."""
        build = Path(tempfile.mkdtemp(dir=self.folder))
        environment = os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}", "CXX": "my-g++"}
        environment |= {"TOOLKIT": self.folder, "VERSION": "12.0.76", "WORKS_WITH": "*", "CARDS": ""}
        command = ["meson", "setup", f"-Dnvcc={self.folder}/nvcc", *options, build, self.folder]
        done = subprocess.run(command, env=environment | variables, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout)
        rules = "" if status else (build / "build.ninja").read_text()
        return done.stdout, "".join(re.findall(r"COMMAND = .*kernel\.cu.*", rules))

    def test_an_old_toolkit_leaves_the_cpu_sorts_and_names_the_version_needed(self):
        said, command = self.configure(VERSION="11.8.89")
        self.assertIn("is CUDA 11.8.89, and the GPU sorts need 12.0 or later", said)
        self.assertEqual(command, "")
        self.assertIn("need 12.0", self.configure("-Dgpu=enabled", status=1, VERSION="11.8.89")[0])

    def test_the_host_compiler_is_cxx_or_else_nvccs_own(self):
        self.assertIn("-ccbin=my-g++ ", self.configure()[1])
        self.assertRegex(self.configure(WORKS_WITH="-std*")[1], "nvcc -std")
        said, command = self.configure(WORKS_WITH="nothing")
        self.assertRegex(said, "Set CXX .*\nunsupported GNU version")
        self.assertEqual(command, "")

    def test_every_architecture_has_ptx(self):
        command = self.configure("-Dgpu_archs=75,90")[1]
        self.assertEqual(re.findall(r"code=\[(.*?)]", command), ["sm_75,compute_75", "sm_90,compute_90"])

    def test_a_card_gets_the_nearest_code_and_an_old_one_a_warning(self):
        said, command = self.configure(CARDS="6.1 8.9 12.0")
        self.assertIn("compute capability 6.1. The GPU sorts need 7.5", said)
        self.assertEqual(re.findall(r"sm_(\d+)", command), ["86", "90"])

    def test_other_cccl_headers_are_checked_and_used(self):
        self.assertIn("has no cub/version.cuh", self.configure("-Dcccl=new", status=1)[0])
        (self.folder / "new/cub").mkdir(parents=True)
        (self.folder / "new/cub/version.cuh").touch()
        self.assertIn(f" -I{self.folder}/new ", self.configure("-Dcccl=new")[1])


if __name__ == "__main__":
    unittest.main()
