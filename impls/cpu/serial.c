/* A plain radix sort, least significant digit first. It differs from serial-decimal in its base, 256: a digit
 * is a shift and a mask where it was two divisions, and a 32-bit key takes four passes where it took ten.
 * Digits come from the key's rank (key_order.h), which takes care of signs, floats and descending order. */
#include "elements.h"
#include "internal.h"
#include "key_order.h"
#include "selection.h"
#include "serial_select.h"
#include <stdbool.h>

enum { DIGIT_BITS = 8, BASE = 1 << DIGIT_BITS };

typedef struct digit_place {
  key_order order;
  uint64_t infinity; /* a float's pattern for it if NaNs go last, else 0 */
  int shift;
  unsigned mask;
} digit_place;

/* Where a pass reads or writes a segment. An argsort's input has no values: they are the positions. If it
 * wants only indices, its result has no keys: they are looked up in the input. */
typedef struct arrays {
  char *keys, *values;
  size_t value_bytes;
} arrays;

SPECIALISED unsigned digit_of(uint64_t key, digit_place place, size_t key_bytes) {
  if (place.infinity) key = key_with_one_nan(place.order, key, place.infinity);
  return (unsigned)(key_rank(place.order, key, key_bytes) >> place.shift) & place.mask;
}

SPECIALISED uint64_t value_at(arrays in, size_t i) {
  return in.values ? element_get(in.values, i, in.value_bytes) : i;
}

/* One pass: moves the keys and values to other arrays, ordered by one digit. If another thread changes the
 * keys after they are counted, it still writes nothing past the arrays, and returns false. */
SPECIALISED __attribute__((nonnull)) bool counting_sort(const char *input, arrays from, arrays to,
                                                        size_t count, digit_place place, size_t key_bytes) {
  /* Count: how many keys have each digit. */
  size_t counts[BASE] = {0};
  for (size_t i = 0; i < count; i++)
    counts[digit_of(element_get(from.keys ? from.keys : input, i, key_bytes), place, key_bytes)]++;

  /* Scan: a digit's keys start where those of the smaller digits end. */
  size_t next[BASE], ends[BASE];
  for (size_t digit = 0, total = 0; digit < BASE; digit++) {
    next[digit] = total;
    ends[digit] = total += counts[digit];
  }

  /* Scatter: keys with the same digit keep their order, so the work of earlier passes survives. */
  if (from.keys && to.keys) {
    for (size_t i = 0; i < count; i++) {
      const uint64_t key = element_get(from.keys, i, key_bytes);
      const size_t slot = next[digit_of(key, place, key_bytes)]++;
      if (slot >= count) return false;
      element_set(to.keys, slot, key_bytes, key);
      if (to.values) element_set(to.values, slot, to.value_bytes, value_at(from, i));
    }
    return memcmp(next, ends, sizeof next) == 0;
  }

  /* The same where one side has no keys. One loop for both would be up to a quarter slower. */
  for (size_t i = 0; i < count; i++) {
    const uint64_t position = value_at(from, i);
    const uint64_t key =
        from.keys ? element_get(from.keys, i, key_bytes) : element_get(input, position, key_bytes);
    const size_t slot = next[digit_of(key, place, key_bytes)]++;
    if (slot >= count) return false;
    if (to.keys) element_set(to.keys, slot, key_bytes, key);
    element_set(to.values, slot, to.value_bytes, position);
  }
  return memcmp(next, ends, sizeof next) == 0;
}

static bool run_pass(const char *input, arrays from, arrays to, size_t count, digit_place place,
                     size_t key_bytes) {
  if (key_bytes == 8) return counting_sort(input, from, to, count, place, 8);
  if (key_bytes == 4) return counting_sort(input, from, to, count, place, 4);
  if (key_bytes == 2) return counting_sort(input, from, to, count, place, 2);
  return counting_sort(input, from, to, count, place, 1);
}

/* A digit past the end of the bit range is 0 in every key, so its pass only copies. */
static digit_place place_of(const radixlab_job *job, int pass) {
  const int shift = job->begin_bit + pass * DIGIT_BITS, left = job->end_bit - shift;
  return (digit_place){.order = key_order_of(job->key_type, job->order),
                       .infinity =
                           job->options & RADIXLAB_NANS_LAST ? key_infinity(key_traits_of(job->key_type)) : 0,
                       .shift = left > 0 ? shift : 0,
                       .mask = left >= DIGIT_BITS ? BASE - 1
                               : left > 0         ? (1U << left) - 1
                                                  : 0};
}

/* Null for an array that the job does not have. */
static char *element_at(const void *array, size_t index, size_t width) {
  return array && width ? (char *)array + index * width : NULL;
}

/* The passes alternate between the two sides, so that the last one writes sides[home]. */
static void sort_segment(const radixlab_job *job, segment part, int passes, int home) {
  const size_t key_bytes = radixlab_key_bytes(job->key_type),
               value_bytes = radixlab_value_bytes(job->value_type);
  const size_t alt_value_bytes = job_alt_value_bytes(job);
  /* Segments with no gaps between them share the start of the second buffers, which stays in the cache. */
  const size_t alt = job_has_ends(job) ? part.begin : job_boundary(job, 0);
  const arrays sides[] = {{element_at(job->keys, part.begin, key_bytes),
                           element_at(job->values, part.begin, value_bytes), value_bytes},
                          {element_at(job->keys_alt, alt, key_bytes),
                           element_at(job->values_alt, alt, alt_value_bytes), alt_value_bytes}};
  char *const input = (char *)job->keys_in + part.begin * key_bytes;
  arrays from = {input, element_at(job->values_in, part.begin, value_bytes), value_bytes};
  for (int pass = 0; pass < passes; pass++) {
    const arrays to = sides[(home + passes - 1 - pass) % 2];
    /* Keys that are changing have no right order. A pass with no digit copies them, and loses no value. */
    if (!run_pass(input, from, to, part.count, place_of(job, pass), key_bytes))
      run_pass(input, from, to, part.count, (digit_place){0}, key_bytes);
    from = to;
  }
}

static void sort_segments(radixlab_job *job) {
  const int bits = job->end_bit - job->begin_bit;
  int passes = bits ? (bits + DIGIT_BITS - 1) / DIGIT_BITS : 1;
  /* From an input in the first buffers, an odd number of passes ends in the second ones. */
  const int odd = passes % 2 && !(job->options & RADIXLAB_CONST_INPUT);
  const int home = odd && job_may_end_in_second_buffers(job);
  if (odd && !home) passes++;
  for (size_t i = 0; i < job_segment_count(job); i++)
    if (job_segment(job, i).count >= (job_makes_output(job) ? 1 : 2))
      sort_segment(job, job_segment(job, i), passes, home);
  if (home) job_swap_result(job);
}

/* A selection's scratch has two arrays of keys and two of positions, each with room for this many. */
static size_t most_picked(const radixlab_job *job) { return job->k < job->count ? job->k : job->count; }

static radixlab_status scratch_bytes(const radixlab_job *job, size_t *bytes) {
  *bytes = 2 * most_picked(job) * (radixlab_key_bytes(job->key_type) + radixlab_value_bytes(job->value_type));
  return RADIXLAB_OK;
}

/* Picks the segment's wanted keys, and sorts just those. */
static void select_from(const radixlab_job *job, size_t index) {
  const size_t key_bytes = radixlab_key_bytes(job->key_type),
               value_bytes = radixlab_value_bytes(job->value_type);
  const size_t room = most_picked(job);
  const segment part = job_segment(job, index);
  const selection out = selection_of(job, index, part.count);
  selection_pad(job, out);
  if (!out.count) return;
  radixlab_job picked = radixlab_job_init(job->key_type, out.count);
  picked.value_type = job->value_type;
  picked.order = job->order;
  picked.begin_bit = job->begin_bit;
  picked.end_bit = job->end_bit;
  picked.options = job->options & RADIXLAB_NANS_LAST;
  picked.values_in = picked.sorted_values = picked.values = job->scratch;
  picked.values_alt = (char *)picked.values + room * value_bytes;
  picked.keys_in = picked.sorted_keys = picked.keys = (char *)picked.values_alt + room * value_bytes;
  picked.keys_alt = (char *)picked.keys + room * key_bytes;
  radixlab_serial_pick(job, part, out.count, picked.keys, picked.values);
  if (out.count > 1) sort_segments(&picked);
  if (out.keys) memcpy(out.keys, picked.sorted_keys, out.count * key_bytes);
  if (out.positions) memcpy(out.positions, picked.sorted_values, out.count * value_bytes);
}

static radixlab_status sort(radixlab_job *job) {
  const size_t key_bytes = radixlab_key_bytes(job->key_type);
  if (key_bytes != 1 && key_bytes != 2 && key_bytes != 4 && key_bytes != 8) return refuse_key_type(job);
  if (job_selects(job))
    for (size_t i = 0; i < job_segment_count(job); i++) select_from(job, i);
  else
    sort_segments(job);
  return RADIXLAB_OK;
}

const radixlab_impl radixlab_impl_serial = {
    .size = sizeof(radixlab_impl),
    .name = "serial",
    .summary = "plain base-256 radix sort, least significant digit first",
    .device = RADIXLAB_CPU,
    .key_types = EVERY_KEY_TYPE,
    .features = RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_SEGMENTS |
                RADIXLAB_SEGMENT_ENDS | RADIXLAB_COUNT_AT | RADIXLAB_SELECTS | RADIXLAB_LEAN |
                RADIXLAB_TAKES_STABLE | TAKES_EVERY_OPTION,
    .scratch_bytes = scratch_bytes,
    .sort = sort,
    .role = RADIXLAB_ROLE_TEACHING,
};
