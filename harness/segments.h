/* The layouts of --segments: named ways to cut n keys into segments. */
#ifndef RADIXLAB_HARNESS_SEGMENTS_H
#define RADIXLAB_HARNESS_SEGMENTS_H

#include "options.h"
#include "text.h"

typedef enum layout_kind {
  LAYOUT_NONE, /* one array */
  LAYOUT_ROWS,
  LAYOUT_CAPACITY, /* one array, whose count is in job.count_at and whose buffers are larger */
  LAYOUT_EVEN,
  LAYOUT_POWER_LAW,
  LAYOUT_LOGNORMAL,
  LAYOUT_MIXED,
  LAYOUT_ONE_LONG,
  LAYOUT_RAGGED, /* padded rows, as begins and ends */
  LAYOUT_PACKED, /* the lengths of those rows, as contiguous offsets */
  /* The rest are for `check` alone. */
  LAYOUT_GAPS,
  LAYOUT_MARGINS,
  LAYOUT_ALL_EMPTY,
  LAYOUT_NO_SEGMENTS,
  LAYOUT_SCATTERED,      /* begins and ends in any order, with gaps, and with empty and falling segments */
  LAYOUT_SCATTERED_EVEN, /* the same, of up to N keys each */
  LAYOUT_DROPS,          /* offsets that fall, yet give no key to two segments: valid on the GPU alone */
  /* From here on they are not valid. */
  LAYOUT_FALLING,
  LAYOUT_PAST_END,
  LAYOUT_OVERLAPPING,
  LAYOUT_LONG_ENDS,
  LAYOUT_KINDS
} layout_kind;

enum { TIMED_LAYOUT_KINDS = LAYOUT_GAPS, LAYOUT_NUMBER_BITS = 48 };

/* A kind and the N of its name, as one number, so that an option_list can hold it. 0 is one array. */
typedef uint64_t layout;

static inline layout layout_of(layout_kind kind, uint64_t number) {
  return (uint64_t)kind << LAYOUT_NUMBER_BITS | number;
}
static inline layout_kind kind_of_layout(layout l) { return (layout_kind)(l >> LAYOUT_NUMBER_BITS); }
static inline uint64_t number_of_layout(layout l) { return l & ((UINT64_C(1) << LAYOUT_NUMBER_BITS) - 1); }

bool layout_kind_has_number(layout_kind kind);

/* Adds a comma-separated list of layouts, of the first `kinds` kinds. */
void option_layouts(const char *option, const char *text, size_t kinds, option_list *list);
word layout_text(layout l); /* rows-32 */

/* How many of n keys the layout takes: rows round it down. */
size_t layout_keys(layout l, size_t n);

/* How many of those n a timed layout sorts: about half of them if its rows are ragged or packed. */
size_t layout_sorted_keys(layout l, size_t n);

/* The keys that the buffers have room for: more than n under LAYOUT_CAPACITY. */
size_t layout_capacity(layout l, size_t n);

/* Whether the job needs an array of offsets in the sort's memory. LAYOUT_CAPACITY has two, 0 and n. */
static inline bool layout_has_offsets(layout l) { return kind_of_layout(l) > LAYOUT_ROWS; }

/* Whether that array holds the segments' begins and then their ends. */
bool layout_has_ends(layout l);

/* The numbers in that array; at least one. */
static inline size_t layout_numbers(layout l, size_t segments) {
  return layout_has_ends(l) && segments ? 2 * segments : segments + 1;
}

/* Returns the number of segments. Unless `offsets` is null, it gets layout_numbers() of so many bytes each.
 */
size_t layout_offsets(layout l, uint64_t seed, size_t n, void *offsets, size_t bytes);

/* Sets the job's segment members. Its offset_type is set already. */
void layout_apply(layout l, const void *offsets, size_t segment_count, radixlab_job *job);

#endif
