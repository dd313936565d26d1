/* The structs of the DLPack protocol, version 1, as far as the binding reads them. Their layout is the
 * protocol's, so building needs no other package. */
#ifndef RADIXLAB_DLPACK_H
#define RADIXLAB_DLPACK_H

#include <stdint.h>

enum { DLPACK_MAJOR = 1, DLPACK_READ_ONLY = 1 };
enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_CUDA_HOST = 3, DLPACK_CUDA_MANAGED = 13 };

/* A capsule named "dltensor" points at one of these. */
typedef struct dlpack_tensor {
  void *data;
  int32_t device_type, device_id;
  int32_t ndim;
  uint8_t type_code, type_bits;
  uint16_t type_lanes;
  const int64_t *shape;
  const int64_t *strides; /* in elements; null for C order */
  uint64_t byte_offset;
} dlpack_tensor;

/* And one named "dltensor_versioned" at one of these. */
typedef struct dlpack_versioned {
  uint32_t major, minor;
  void *owner;
  void (*deleter)(struct dlpack_versioned *self);
  uint64_t flags;
  dlpack_tensor tensor;
} dlpack_versioned;

#endif
