/* Numbers as people read them. The texts are returned by value, for use within one printf. */
#ifndef RADIXLAB_HARNESS_TEXT_H
#define RADIXLAB_HARNESS_TEXT_H

#include <stddef.h>

typedef struct word {
  char text[32];
} word;

typedef struct phrase {
  char text[512];
} phrase;

__attribute__((format(printf, 1, 2))) phrase phrase_of(const char *format, ...);

word count_text(size_t count); /* 2^20, 1000003 */
word bytes_text(size_t bytes); /* 1.5 GiB */
word time_text(double ns);     /* 5.51 ms */

#endif
