/* A CPU sort as a plugin: Shell sort for u32 keys.
 *   cc -O2 -shared -fPIC -I impls/include examples/plugin_shell.c -o shell.so
 *   radixlab check --plugin shell.so --impl shell */
#include <radixlab.h>
#include <stdint.h>

static radixlab_status sort(radixlab_job *job) {
  uint32_t *keys = job->keys;
  size_t gap = 1;
  while (gap < job->count / 3) gap = 3 * gap + 1;
  for (; gap; gap /= 3)
    for (size_t i = gap; i < job->count; i++) {
      const uint32_t key = keys[i];
      size_t at = i;
      for (; at >= gap && keys[at - gap] > key; at -= gap) keys[at] = keys[at - gap];
      keys[at] = key;
    }
  return RADIXLAB_OK;
}

static const radixlab_impl shell = {.size = sizeof shell,
                                    .name = "shell",
                                    .summary = "Shell sort with Knuth's gaps",
                                    .device = RADIXLAB_CPU,
                                    .key_types = 1 << RADIXLAB_U32,
                                    .features = RADIXLAB_IN_PLACE,
                                    .sort = sort};

const radixlab_impl *const *radixlab_plugin(void) {
  static const radixlab_impl *const impls[] = {&shell, NULL};
  return impls;
}
