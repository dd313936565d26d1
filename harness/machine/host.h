/* The host's clock, memory and processor. */
#ifndef RADIXLAB_MACHINE_HOST_H
#define RADIXLAB_MACHINE_HOST_H

#include <stddef.h>

double now_ns(void);

/* Bytes that this process can take without swapping or passing its control group's limit. */
size_t host_free_bytes(void);

/* cpuinfo is the path of /proc/cpuinfo. */
void host_cpu_name(const char *cpuinfo, char *name, size_t size);

/* Whole pages, huge where the system allows; null if there are none. */
void *host_allocate(size_t bytes);
void host_free(void *memory, size_t bytes);

/* memcpy() and memset() on all threads when the size is worth it. */
void host_copy(void *to, const void *from, size_t bytes);
void host_fill(void *memory, int byte, size_t bytes);

/* OpenMP starts or ends threads when a team's size differs from the one before. This has that happen now, so
 * that a sort's time does not depend on which rival ran before it. */
void host_wake_threads(int threads);

/* Idle OpenMP threads spin for a while, which would take cores from a call that starts `threads` of its own.
 */
void host_end_threads(int threads);

size_t host_l2_bytes(void);

#endif
