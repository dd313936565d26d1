/* Sizes, times and cases as people read them. The results are returned by value, for use within one printf.
 */
#ifndef RADIXLAB_PLAN_TEXT_H
#define RADIXLAB_PLAN_TEXT_H

#include "case.h"

typedef struct word {
  char text[32];
} word;

typedef struct phrase {
  char text[400];
} phrase;

word count_text(size_t count);        /* 2^20, 1000003 */
word bytes_text(size_t bytes);        /* 1.5 GiB */
word time_text(double ns);            /* 5.51 ms */
word types_text(const bench_case *c); /* u64+u32 desc */

phrase rival_text(const bench_case *c); /* naive (block 32) */
phrase case_text(const bench_case *c);  /* naive (block 32), u32 uniform 2^20, device */

#endif
