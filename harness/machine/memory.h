/* How much host memory the program may use. Linux grants more, and then kills the process that touches it, so
 * every command asks here before it allocates. */
#ifndef RADIXLAB_MACHINE_MEMORY_H
#define RADIXLAB_MACHINE_MEMORY_H

#include <stddef.h>

/* Bytes for arrays: the machine's memory, or what the control group's limit leaves beside the program. */
size_t memory_limit(void);

/* The most bytes of keys that a command takes, since a sort needs a second buffer. */
static inline size_t key_memory_limit(void) { return memory_limit() / 2; }

/* The tightest limit, cgroup v1 or v2, on a process's control groups and those above them, as Slurm and
 * Docker set; SIZE_MAX if there is none. The paths are normally /proc/self/cgroup and /sys/fs/cgroup. */
size_t control_group_limit(const char *membership_path, const char *mount_path);

#endif
