"""A Slurm cluster of one node, with its configuration, state and key in one folder."""

import getpass
import os
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

PATIENCE_S = 120
CONFIGURATION = """
ClusterName=radixlab
SlurmctldHost=localhost
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
# A requeued task waits until its credential has expired, by default for two minutes.
AuthInfo=socket={folder}/munge.socket,cred_expire=10
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
# The node has four CPUs whatever the machine has, so that a task's share differs from the whole.
SlurmdParameters=config_overrides
NodeName=localhost CPUs=4
PartitionName=all Nodes=localhost Default=yes
"""


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting until {what}")
        time.sleep(0.05)


@contextmanager
def daemon(environment, *command):
    """Its messages go to the test's log."""
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def cluster(folder):
    """Gives the environment in which Slurm's commands reach this cluster, and no site's."""
    if socket.gethostname() != "localhost":
        raise AssertionError("start this through isolated.sh, which keeps the daemons off the network")
    folder.chmod(0o755)  # munged wants its socket in reach of everyone
    for name in ("state", "spool"):
        (folder / name).mkdir()
    (folder / "slurm.conf").write_text(CONFIGURATION.format(user=getpass.getuser(), folder=folder))
    foreign = ("SLURM_", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_", "SCONTROL_", "OMP_", "SHARDS")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    environment["SLURM_CONF"] = str(folder / "slurm.conf")
    subprocess.run(["mungekey", f"--keyfile={folder}/munge.key-file"], check=True)
    files = (f"--{name}={folder}/munge.{name}" for name in ("socket", "key-file", "pid-file", "seed-file"))
    with ExitStack() as daemons:
        daemons.enter_context(daemon(environment, "munged", "--foreground", *files))
        wait_until((folder / "munge.socket").exists, "munged listens")
        daemons.enter_context(daemon(environment, "slurmctld", "-D"))
        daemons.enter_context(daemon(environment, "slurmd", "-D"))
        states = ["sinfo", "--noheader", "--format=%T"]
        wait_until(
            lambda: subprocess.run(states, env=environment, capture_output=True).stdout == b"idle\n",
            "the node is up",
        )
        yield environment
