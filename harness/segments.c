#include "segments.h"
#include "messages.h"
#include "mix.h"
#include "words.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_POWER_LAW = 1 << 22, MOST_CAPACITY = 1024 };

/* By layout_kind. */
static const char *const names[LAYOUT_KINDS] = {
    "none",      "rows-N",      "capacity-N", "even-N",  "power-law", "lognormal",   "mixed",
    "one-long",  "ragged-N",    "packed-N",   "gaps",    "margins",   "all-empty",   "no-segments",
    "scattered", "scattered-N", "drops",      "falling", "past-end",  "overlapping", "long-ends"};

/* The length of a name before its N; 0 if it has none. */
static size_t stem_length(layout_kind kind) {
  const char *number = strchr(names[kind], 'N');
  return number ? (size_t)(number - names[kind]) : 0;
}

bool layout_kind_has_number(layout_kind kind) { return stem_length(kind); }

static layout parse_layout(const char *option, const char *text, size_t kinds) {
  const char *offered[LAYOUT_KINDS + 1] = {0};
  for (layout_kind kind = 0; kind < kinds; kind++) {
    const size_t stem = stem_length(kind);
    const uint64_t most = kind == LAYOUT_CAPACITY ? MOST_CAPACITY : UINT64_C(1) << 40;
    if (stem && strncasecmp(text, names[kind], stem) == 0)
      return layout_of(kind, option_count(option, text + stem, 1, most));
    offered[kind] = names[kind];
  }
  return layout_of((layout_kind)option_choice(option, text, offered), 0);
}

void option_layouts(const char *option, const char *text, size_t kinds, option_list *list) {
  for (list_item item; next_item(option, &text, &item);)
    list_add(list, parse_layout(option, item.text, kinds));
}

word layout_text(layout l) {
  const layout_kind kind = kind_of_layout(l);
  word w;
  if (stem_length(kind))
    snprintf(w.text, sizeof w.text, "%.*s%" PRIu64, (int)stem_length(kind), names[kind], number_of_layout(l));
  else
    snprintf(w.text, sizeof w.text, "%s", names[kind]);
  return w;
}

bool layout_has_ends(layout l) {
  const layout_kind kind = kind_of_layout(l);
  return kind == LAYOUT_RAGGED || kind == LAYOUT_SCATTERED || kind == LAYOUT_SCATTERED_EVEN ||
         kind == LAYOUT_OVERLAPPING || kind == LAYOUT_LONG_ENDS;
}

static bool has_ragged_lengths(layout l) {
  return kind_of_layout(l) == LAYOUT_RAGGED || kind_of_layout(l) == LAYOUT_PACKED;
}

size_t layout_keys(layout l, size_t n) {
  return kind_of_layout(l) == LAYOUT_ROWS || has_ragged_lengths(l) ? n - n % number_of_layout(l) : n;
}

size_t layout_sorted_keys(layout l, size_t n) {
  return has_ragged_lengths(l) ? n / number_of_layout(l) * (number_of_layout(l) + 1) / 2 : n;
}

size_t layout_capacity(layout l, size_t n) {
  return kind_of_layout(l) == LAYOUT_CAPACITY ? n * number_of_layout(l) : n;
}

/* In (0, 1]. */
static double unit_real(uint64_t draw) { return (double)((draw >> 11) + 1) * 0x1p-53; }

/* Box and Muller. */
static double standard_normal(uint64_t draw) {
  return sqrt(-2 * log(unit_real(draw))) * cos(2 * M_PI * unit_real(mix64(draw)));
}

/* Of segment `index`, which starts at `start`. */
static size_t draw_length(layout l, uint64_t draw, size_t index, size_t start, size_t n) {
  switch (kind_of_layout(l)) {
  case LAYOUT_EVEN:
  case LAYOUT_SCATTERED_EVEN:
    return draw % (number_of_layout(l) + 1);
  case LAYOUT_POWER_LAW:
    return (size_t)fmin(4 * pow(unit_real(draw), -1 / 1.1), LONGEST_POWER_LAW);
  case LAYOUT_LOGNORMAL:
    return (size_t)exp(7 + 1.2 * standard_normal(draw));
  case LAYOUT_ONE_LONG:
    return start >= n / 4 && start < n / 4 * 3 ? n / 4 * 3 - start : draw % 9;
  case LAYOUT_GAPS:
    return (const size_t[]){3, 0, 4}[index % 3];
  case LAYOUT_CAPACITY:
    return n;
  default: /* every order of magnitude from 0 to n, and the short ones more often */
    return (size_t)pow((double)n + 2, unit_real(draw) * sqrt(unit_real(mix64(draw)))) - 1;
  }
}

static size_t repeat_offset(size_t offset, size_t segments, void *offsets, size_t bytes) {
  for (size_t i = 0; offsets && i <= segments; i++) set_word(offsets, bytes, i, offset);
  return segments;
}

/* Makes every third offset fall to 0, or pass the count: by one, and by as much as it can. */
static void spoil(layout_kind kind, size_t n, size_t segments, void *offsets, size_t bytes) {
  for (size_t i = segments; i > 0; i -= i < 3 ? i : 3)
    set_word(offsets, bytes, i, kind == LAYOUT_FALLING ? 0 : i % 2 ? n + 1 : UINT64_MAX);
  if (kind == LAYOUT_FALLING) set_word(offsets, bytes, segments - 1, n);
}

/* Row i and the i-th from the end have N + 1 keys between them, so that the total is known without a seed. */
static size_t ragged_length(size_t most, uint64_t seed, size_t row, size_t rows) {
  const size_t twin = rows - 1 - row;
  if (row == twin) return (most + 1) / 2;
  const size_t length = 1 + mix64(mix64(seed) + (row < twin ? row : twin)) % most;
  return row < twin ? length : most + 1 - length;
}

static size_t ragged_offsets(layout l, uint64_t seed, size_t n, void *offsets, size_t bytes) {
  const size_t most = number_of_layout(l), rows = n / most;
  if (offsets) set_word(offsets, bytes, 0, 0);
  for (size_t row = 0, packed = 0; offsets && row < rows; row++) {
    const size_t length = ragged_length(most, seed, row, rows);
    packed += length;
    if (kind_of_layout(l) == LAYOUT_PACKED) {
      set_word(offsets, bytes, row + 1, packed);
    } else {
      set_word(offsets, bytes, row, row * most);
      set_word(offsets, bytes, rows + row, row * most + length);
    }
  }
  return rows;
}

/* Cuts the keys from `start` to `end` into one segment or more, and puts their ends from offsets[at] on.
 * Returns the place after the last. */
static size_t cut(layout l, uint64_t stream, size_t n, size_t start, size_t end, void *offsets, size_t bytes,
                  size_t at) {
  do {
    const size_t length = draw_length(l, mix64(stream + at - 1), at - 1, start, n);
    start += length < end - start ? length : end - start;
    if (offsets) set_word(offsets, bytes, at, start);
    at++;
  } while (start < end);
  return at;
}

/* n, then from 0 up to two thirds of n, then 0 twice. */
static size_t dropping_offsets(layout l, uint64_t stream, size_t n, void *offsets, size_t bytes) {
  const size_t last = cut(l, stream, n, 0, n - n / 3, offsets, bytes, 2) + 1;
  if (!offsets) return last;
  set_word(offsets, bytes, 0, n);
  set_word(offsets, bytes, 1, 0);
  set_word(offsets, bytes, last - 1, 0);
  set_word(offsets, bytes, last, 0);
  return last;
}

static void swap_words(void *words, size_t bytes, size_t a, size_t b) {
  const uint64_t held = word_at(words, bytes, a);
  set_word(words, bytes, a, word_at(words, bytes, b));
  set_word(words, bytes, b, held);
}

/* Of adjacent segments, an eighth are made to fall, an eighth become empty, and a quarter lose keys at one
 * end. Then they are shuffled. The last is at first a spare one, which is empty. */
static size_t scattered_ends(layout l, uint64_t stream, size_t n, void *numbers, size_t bytes) {
  const size_t segments = cut(l, stream, n, 0, n, NULL, 0, 1);
  if (!numbers) return segments;
  void *begins = numbers, *ends = (char *)numbers + segments * bytes;
  set_word(begins, bytes, 0, 0);
  cut(l, stream, n, 0, n, begins, bytes, 1);
  for (size_t i = 0; i < segments; i++) {
    const uint64_t draw = mix64(~stream + i), fate = draw % 8, start = word_at(begins, bytes, i);
    const uint64_t end = i + 1 < segments ? word_at(begins, bytes, i + 1) : n;
    const uint64_t lost = mix64(draw) % ((end - start) / 2 + 1);
    set_word(begins, bytes, i, fate == 0 ? end : fate == 2 ? start + lost : start);
    set_word(ends, bytes, i, fate <= 1 ? start : fate == 3 ? end - lost : end);
    const size_t other = (draw >> 8) % (i + 1);
    swap_words(begins, bytes, i, other);
    swap_words(ends, bytes, i, other);
  }
  for (size_t i = 0; i < 2 && kind_of_layout(l) >= LAYOUT_OVERLAPPING; i++) {
    const bool overlap = kind_of_layout(l) == LAYOUT_OVERLAPPING;
    set_word(begins, bytes, i, overlap ? 0 : n - 1);
    set_word(ends, bytes, i, overlap ? n : i ? n + 1 : UINT64_MAX);
  }
  return segments;
}

size_t layout_offsets(layout l, uint64_t seed, size_t n, void *offsets, size_t bytes) {
  const layout_kind kind = kind_of_layout(l);
  if (!layout_has_offsets(l)) return 0;
  if (kind == LAYOUT_NO_SEGMENTS) return repeat_offset(n / 2, 0, offsets, bytes);
  if (kind == LAYOUT_ALL_EMPTY) return repeat_offset(n / 2, n / 8 + 1, offsets, bytes);
  if (has_ragged_lengths(l)) return ragged_offsets(l, seed, n, offsets, bytes);
  const uint64_t stream = mix64(mix64(seed) ^ l);
  if (kind == LAYOUT_DROPS) return dropping_offsets(l, stream, n, offsets, bytes);
  if (layout_has_ends(l)) return scattered_ends(l, stream, n, offsets, bytes);

  const size_t margin = kind == LAYOUT_MARGINS ? (n + 4) / 5 : 0;
  if (offsets) set_word(offsets, bytes, 0, margin);
  const size_t segments = cut(l, stream, n, margin, n - margin / 2, offsets, bytes, 1) - 1;
  if (offsets && kind >= LAYOUT_FALLING) spoil(kind, n, segments, offsets, bytes);
  return segments;
}

void layout_apply(layout l, const void *offsets, size_t segment_count, radixlab_job *job) {
  /* Before there are buffers, a job that only asks what a sort supports or needs still has to point
   * somewhere. */
  static const uint64_t placeholder[2];
  const bool placed = offsets;
  if (!placed) offsets = placeholder;
  if (kind_of_layout(l) == LAYOUT_ROWS) {
    job->row_length = number_of_layout(l);
  } else if (kind_of_layout(l) == LAYOUT_CAPACITY) {
    job->count_at = (const char *)offsets + radixlab_value_bytes(job->offset_type);
  } else if (layout_has_ends(l)) {
    job->begins = offsets;
    job->ends = (const char *)offsets + (placed ? segment_count * radixlab_value_bytes(job->offset_type) : 0);
    job->segment_count = segment_count;
  } else if (layout_has_offsets(l)) {
    job->offsets = offsets;
    job->segment_count = segment_count;
  }
}
