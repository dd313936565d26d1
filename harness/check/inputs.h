/* What check sorts: the benchmark's distributions, numbered as there, and after them patterns of its own. */
#ifndef RADIXLAB_HARNESS_CHECK_INPUTS_H
#define RADIXLAB_HARNESS_CHECK_INPUTS_H

#include "formula.h"

typedef enum check_pattern {
  PATTERN_COUNTDOWN = FORMULA_COUNTDOWN,
  PATTERN_SEVENS = FORMULA_SEVENS,
  PATTERN_SCRAMBLED = FORMULA_SCRAMBLED,
  PATTERN_SPECIALS,
  PATTERN_SIGNED_ZEROS,
  PATTERN_PADDING,
  PATTERN_TIES,
  PATTERN_TOP_BITS,
  PATTERN_EVERY_KEY, /* the patterns from 0 up, shuffled: 65,536 keys are all those of two bytes */
  PATTERN_ALL_NANS,
  PATTERN_MINUS_INFINITY,
  PATTERN_PEAK, /* the greatest keys all lie in one short stretch */
  PATTERNS
} check_pattern;

size_t input_count(void);
size_t input_of(check_pattern pattern);
const char *input_name(size_t input);

/* Fills host arrays for the job. Values are distinct, and use all their bits. With RADIXLAB_NANS_LAST, some
 * of a distribution's floats become NaNs. */
void make_input(const radixlab_job *job, size_t input, uint64_t seed, void *keys, void *values);

/* For a sort with RADIXLAB_NO_NANS: each NaN becomes the infinity of its sign. */
void replace_nans(const radixlab_job *job, void *keys);

/* The position at which make_input() put a value. */
uint64_t position_of_value(uint64_t value, size_t value_bytes);

/* Loops shorter than this are not worth waking other threads for. */
enum { PARALLEL_COUNT = 1 << 18 };

#endif
