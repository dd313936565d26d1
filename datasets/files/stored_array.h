/* Numbers as a binary file stores them, and the steps from those to keys and back. */
#ifndef RADIXLAB_DATASETS_STORED_ARRAY_H
#define RADIXLAB_DATASETS_STORED_ARRAY_H

#include "source.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_BYTES = sizeof NPY_MAGIC - 1, HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

/* Where a binary file keeps its numbers. */
typedef struct stored_array {
  item_type item;
  size_t offset, stride; /* in bytes */
  size_t count;
  size_t columns, column_stride; /* if columns is not 0, each stride leads to a row of so many numbers */
} stored_array;

/* How keys of this type are stored as they are. */
item_type item_type_of(radixlab_key_type type);

/* Makes keys of them, widened or exactly converted, unless the source has failed. Frees or keeps `bytes`. */
bool unpack_array(source *in, char *bytes, const stored_array *array, key_file *file);

/* Stores a key as the item that it was widened from. */
void pack_item(item_type type, radixlab_key_type from, uint64_t key, unsigned char *item);

#endif
