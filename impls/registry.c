/* Which implementations exist, and which of them can run here. */
#include "arguments.h"
#include "internal.h"
#include <string.h>

/* A sort that the build left out keeps its name, with the reason as its summary and no functions. */
#define BUILT(symbol, label) (&radixlab_impl_##symbol)
#define LEFT_OUT(label, where, its_role, why)                                                                \
  (&(const radixlab_impl){.size = sizeof(radixlab_impl),                                                     \
                          .name = (label),                                                                   \
                          .summary = (why),                                                                  \
                          .device = (where),                                                                 \
                          .role = (its_role)})
#define PEER_LEFT_OUT(label, where, why) LEFT_OUT(label, where, RADIXLAB_ROLE_PEER, why)

#define CPU BUILT
#ifdef RADIXLAB_HAVE_KERNELS
#define KERNEL BUILT
#define TUNED_KERNEL BUILT
#else
#define KERNEL(symbol, label) LEFT_OUT(label, RADIXLAB_GPU, RADIXLAB_ROLE_TEACHING, "built without nvcc")
#define TUNED_KERNEL(symbol, label) LEFT_OUT(label, RADIXLAB_GPU, RADIXLAB_ROLE_TUNED, "built without nvcc")
#endif
#if defined(RADIXLAB_HAVE_GPU_PEERS)
#define GPU_PEER BUILT
#elif defined(RADIXLAB_EMULATED)
#define GPU_PEER(symbol, label)                                                                              \
  PEER_LEFT_OUT(label, RADIXLAB_GPU, "the emulator runs only radixlab's own kernels")
#elif defined(RADIXLAB_HAVE_KERNELS)
#define GPU_PEER(symbol, label) PEER_LEFT_OUT(label, RADIXLAB_GPU, "built with -Dgpu_peers=false")
#else
#define GPU_PEER(symbol, label) PEER_LEFT_OUT(label, RADIXLAB_GPU, "built without nvcc")
#endif
#ifdef RADIXLAB_HAVE_HWY
#define HWY BUILT
#else
#define HWY(symbol, label) PEER_LEFT_OUT(label, RADIXLAB_CPU, "built without Highway (libhwy-dev)")
#endif
#ifdef RADIXLAB_HAVE_IPS4O
#define IPS4O BUILT
#else
#define IPS4O(symbol, label) PEER_LEFT_OUT(label, RADIXLAB_CPU, "built without IPS4o (libips4o-dev)")
#endif

enum { MOST_IMPLS = 256 };

/* Registered sorts take the null entries at the end. */
static const radixlab_impl *impls[MOST_IMPLS + 1] = {
#define SORT(group, symbol, label) group(symbol, label),
#include "registry.def"
    NULL};

size_t radixlab_impl_count(void) {
  size_t count = 0;
  while (impls[count]) count++;
  return count;
}

const radixlab_impl *radixlab_impl_at(size_t index) { return index < MOST_IMPLS ? impls[index] : NULL; }

const radixlab_impl *radixlab_find(const char *name) {
  for (size_t i = 0; name && impls[i]; i++)
    if (strcmp(impls[i]->name, name) == 0) return impls[i];
  radixlab_fail(RADIXLAB_INVALID, "no implementation is named '%s'", name ? name : "");
  return NULL;
}

const radixlab_impl *radixlab_default(radixlab_device device) {
  return radixlab_find(device == RADIXLAB_GPU ? "hybrid" : "parallel");
}

radixlab_status radixlab_register(const radixlab_impl *impl) {
  const radixlab_status status = radixlab_check_impl(impl);
  if (status) return status;
  if (!impl->name || !impl->name[0] || !impl->summary || !impl->sort)
    return radixlab_fail(RADIXLAB_INVALID, "an implementation needs a name, a summary and a sort function");
  if (radixlab_find(impl->name))
    return radixlab_fail(RADIXLAB_INVALID, "there is already an implementation named '%s'", impl->name);
  const size_t count = radixlab_impl_count();
  if (count == MOST_IMPLS)
    return radixlab_fail(RADIXLAB_NO_MEMORY, "the registry holds at most %d implementations", MOST_IMPLS);
  impls[count] = impl;
  return RADIXLAB_OK;
}

radixlab_status radixlab_available(const radixlab_impl *impl) {
  const radixlab_status status = radixlab_check_impl(impl);
  if (status) return status;
  if (!impl->sort) return radixlab_fail(RADIXLAB_UNAVAILABLE, "%s", impl->summary);
  return impl->device == RADIXLAB_GPU ? radixlab_gpu_usable() : RADIXLAB_OK;
}

#ifndef RADIXLAB_HAVE_KERNELS
radixlab_status radixlab_gpu_usable(void) {
  return radixlab_fail(RADIXLAB_UNAVAILABLE, "built without nvcc");
}
#endif
