#!/usr/bin/env bash
# isolated.sh COMMAND...: runs it on a host named localhost whose only network is loopback. Every process that
# it starts ends with it, even if it is killed.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

skip() {
  echo "$*" >&2
  exit 77
}

for program in slurmctld slurmd sbatch munged mungekey ip; do
  command -v "$program" >/dev/null || skip "No $program. As root, run: apt-get install slurm-wlm iproute2"
done

namespaces=(--net --uts --pid --fork --kill-child --mount-proc)
[[ $(id -u) == 0 ]] || namespaces+=(--map-current-user --keep-caps)
unshare "${namespaces[@]}" true || skip "This user may not make namespaces. Run the suite as root."

# Slurm resolves no name on a host whose only address is 127.0.0.1.
set_up='ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost'
# The shell stays as process 1, to reap what the daemons leave behind.
exec unshare "${namespaces[@]}" bash -c "$set_up"' && "$@"; exit' bash "$@"
