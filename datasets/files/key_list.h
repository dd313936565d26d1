/* Gathers the numbers of a text column as keys. With no type given it takes the first of u32, i32, u64, i64
 * and f64 that holds them all. */
#ifndef RADIXLAB_DATASETS_KEY_LIST_H
#define RADIXLAB_DATASETS_KEY_LIST_H

#include "number.h"
#include "source.h"

typedef struct key_list {
  source *in;
  radixlab_key_type type; /* a 64-bit one while the type is open */
  void *keys;
  size_t count, capacity;
  bool rounded; /* an integer was, and a note has said so */
} key_list;

key_list key_list_start(source *in);

/* `text` is the number as the file spells it. */
bool key_list_add(key_list *list, const number *parsed, const char *text, uint64_t line);

/* Hands the keys over to the file. */
void key_list_finish(key_list *list, key_file *file);

#endif
