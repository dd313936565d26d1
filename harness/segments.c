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
    "none",     "rows-N", "capacity-N", "even-N",    "power-law",   "lognormal", "mixed",
    "one-long", "gaps",   "margins",    "all-empty", "no-segments", "falling",   "past-end"};

/* The length of a name before its N; 0 if it has none. */
static size_t stem_length(layout_kind kind) {
  const char *number = strchr(names[kind], 'N');
  return number ? (size_t)(number - names[kind]) : 0;
}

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

size_t layout_keys(layout l, size_t n) {
  return kind_of_layout(l) == LAYOUT_ROWS ? n - n % number_of_layout(l) : n;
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

size_t layout_offsets(layout l, uint64_t seed, size_t n, void *offsets, size_t bytes) {
  const layout_kind kind = kind_of_layout(l);
  if (!layout_has_offsets(l)) return 0;
  if (kind == LAYOUT_NO_SEGMENTS) return repeat_offset(n / 2, 0, offsets, bytes);
  if (kind == LAYOUT_ALL_EMPTY) return repeat_offset(n / 2, n / 8 + 1, offsets, bytes);

  const size_t margin = kind == LAYOUT_MARGINS ? (n + 4) / 5 : 0, end = n - margin / 2;
  const uint64_t stream = mix64(mix64(seed) ^ l);
  size_t segments = 0, start = margin;
  if (offsets) set_word(offsets, bytes, 0, start);
  do {
    const size_t length = draw_length(l, mix64(stream + segments), segments, start, n);
    start += length < end - start ? length : end - start;
    segments++;
    if (offsets) set_word(offsets, bytes, segments, start);
  } while (start < end);
  if (offsets && kind >= LAYOUT_FALLING) spoil(kind, n, segments, offsets, bytes);
  return segments;
}

void layout_apply(layout l, const void *offsets, size_t segment_count, radixlab_job *job) {
  /* Before there are buffers, a job that only asks what a sort supports or needs still has to point
   * somewhere. */
  static const uint64_t placeholder[2];
  if (!offsets) offsets = placeholder;
  if (kind_of_layout(l) == LAYOUT_ROWS) {
    job->row_length = number_of_layout(l);
  } else if (kind_of_layout(l) == LAYOUT_CAPACITY) {
    job->count_at = (const char *)offsets + radixlab_value_bytes(job->offset_type);
  } else if (layout_has_offsets(l)) {
    job->offsets = offsets;
    job->segment_count = segment_count;
  }
}
