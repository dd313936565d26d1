/* Numbers as a binary file stores them, and the step from those to keys. */
#ifndef RADIXLAB_DATASETS_STORED_ARRAY_H
#define RADIXLAB_DATASETS_STORED_ARRAY_H

#include "source.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_BYTES = sizeof NPY_MAGIC - 1, HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

/* Where a binary file keeps its numbers. */
typedef struct stored_array {
  char letter; /* NumPy's: u unsigned, i signed, f float */
  size_t item_bytes;
  bool swapped;          /* not in this machine's byte order */
  size_t offset, stride; /* in bytes */
  size_t count;
} stored_array;

/* Makes keys of them, widened or exactly converted to the type asked for. Frees or keeps `bytes`. */
bool unpack_array(source *in, char *bytes, const stored_array *array, key_file *file);

#endif
