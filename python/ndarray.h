/* Reads NumPy's arrays through __array_struct__, which costs a small sort much less than DLPack does. */
#ifndef RADIXLAB_NDARRAY_H
#define RADIXLAB_NDARRAY_H

#include <Python.h>

#include "key_types.h"
#include <stdbool.h>

/* NumPy's PyArrayInterface, as far as it is read. */
typedef struct ndarray {
  int two, dimensions;
  char kind;
  int item_bytes, flags;
  const intptr_t *shape, *strides;
  void *data;
} ndarray;

enum { NDARRAY_PLAIN = 0x001 | 0x100 | 0x200 }; /* contiguous, aligned, and in the machine's byte order */
enum { NDARRAY_WRITABLE = 0x400 };

typedef struct ndarray_rows {
  void *data;
  size_t count, length, item_bytes;
  char kind;
} ndarray_rows;

/* False if the array lacks one of the flags, or with an exception. */
static inline bool read_ndarray(PyObject *capsule, int flags, ndarray_rows *rows) {
  const ndarray *array = PyCapsule_GetPointer(capsule, NULL);
  if (!array || !array->dimensions || (array->flags & flags) != flags) return false;
  *rows = (ndarray_rows){array->data, 1, array->shape[array->dimensions - 1], array->item_bytes, array->kind};
  for (int axis = 0; axis < array->dimensions; axis++) rows->count *= array->shape[axis];
  return true;
}

/* RADIXLAB_KEY_TYPES if there is none. float16 comes before bfloat16, which NumPy lacks. */
static inline int ndarray_key_type(const ndarray_rows *rows) {
  static const char kinds[] = {[KEY_UNSIGNED] = 'u', [KEY_SIGNED] = 'i', [KEY_FLOAT] = 'f'};
  int type = 0;
  for (; type < RADIXLAB_KEY_TYPES; type++) {
    const key_traits key = key_traits_of((radixlab_key_type)type);
    if (key.bytes == rows->item_bytes && kinds[key.reads_as] == (rows->kind == 'b' ? 'u' : rows->kind)) break;
  }
  return type;
}

/* The job that sorts each row of `keys` into `result`, or selects the middle keys of one row. False if they
 * are not plain, or with an exception. */
static inline bool job_of_ndarrays(PyObject *keys, PyObject *result, unsigned options, radixlab_job *job) {
  ndarray_rows from, to;
  if (!read_ndarray(keys, NDARRAY_PLAIN, &from) ||
      !read_ndarray(result, NDARRAY_PLAIN | NDARRAY_WRITABLE, &to))
    return false;
  const int type = ndarray_key_type(&from);
  const bool argsort = options & RADIXLAB_ARGSORT, selects = options & RADIXLAB_SELECT;
  const bool fits = selects ? from.length == from.count && to.count <= from.count : to.count == from.count;
  if (type == RADIXLAB_KEY_TYPES || !fits || to.item_bytes != (argsort ? 8 : from.item_bytes)) return false;
  *job = radixlab_job_init((radixlab_key_type)type, from.count);
  job->memory = RADIXLAB_HOST_MEMORY;
  job->options = options | RADIXLAB_CONST_INPUT;
  job->row_length = from.length < from.count ? from.length : 0;
  job->first = (from.count - to.count) / 2;
  job->k = selects ? to.count : 0;
  job->keys_in = from.data;
  job->value_type = argsort ? RADIXLAB_VALUES_U64 : RADIXLAB_NO_VALUES;
  *(argsort ? &job->values : &job->keys) = to.data;
  return true;
}

#endif
