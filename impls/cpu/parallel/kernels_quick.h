/* A quicksort on vectors, for runs of words that are too few for a counting sort to pay. Its time hardly
 * depends on how the words are spread. Each split moves them to the other of two buffers. */
#ifndef RADIXLAB_PARALLEL_KERNELS_QUICK_H
#define RADIXLAB_PARALLEL_KERNELS_QUICK_H

#include "kernels_split.h"

/* Words that wait for their turn. Each lies between `low` and `high`. */
typedef struct bounded_run {
  uint32_t begin, count;
  uint64_t low, high;
  bool in_spare;
  int chances; /* splits left before samples are no longer trusted */
} bounded_run;

/* Words that just overfill a network are best cut unevenly, for that network and one of half its size. */
static inline bool overfills(size_t count, size_t size) { return count > size && count < size * 11 / 8; }

VECTOR uint64_t pivot_for_networks(const char *from, size_t count, size_t width) {
  const bool uneven =
      overfills(count, largest_network(width)) || overfills(count, largest_network(width) / 2);
  return sampled_code(from, count, uneven ? lanes(width) * 3 / 16 : lanes(width) / 2, plain_ranking(width),
                      width, true);
}

VECTOR bool suits_network(size_t count, size_t width) {
  return count <= largest_network(width) &&
         !(lanes(width) >= 8 && overfills(count, largest_network(width) / 2));
}

VECTOR void prefetch_upcoming(next_leaf upcoming, size_t byte) {
  prefetch_to_read(upcoming.keys, byte);
  if (upcoming.home != upcoming.keys) prefetch_to_read(upcoming.home, byte);
}

VECTOR void fetch_upcoming(const word_space *space, size_t begin, size_t count, size_t width) {
  if (!space->upcoming.keys) return;
  for (size_t byte = begin * width; byte < (begin + count) * width; byte += CACHE_LINE)
    prefetch_upcoming(space->upcoming, byte);
}

VECTOR void fetch_upcoming_run(const next_runs *next, size_t i) {
  const size_t place = next->parts.places[i], begin = i ? next->parts.ends[i - 1] : 0;
  const size_t count = most_of(next->parts.ends[i] - begin, next->least_keys);
  for (size_t array = 0; array < 4 && next->arrays[array].width; array++) {
    const size_t width = next->arrays[array].width;
    for (size_t byte = 0; byte < count * width; byte += CACHE_LINE)
      prefetch_to_read(next->arrays[array].at, place * width + byte);
  }
}

VECTOR void quick_as(char *home, run whole, bool in_spare, const word_space *space, size_t width) {
  bounded_run waiting[32]; /* the smaller part goes first, so each is at most half of the one before */
  size_t depth = 0;
  bounded_run part = {whole.begin, whole.count, 0, word_mask(width), in_spare, 2 * bit_length(whole.count)};
  for (;;) {
    char *const here = home + part.begin * width, *const spare = space->spare + part.begin * width;
    const char *const from = part.in_spare ? spare : here;
    if (suits_network(part.count, width)) {
      fetch_upcoming(space, part.begin, part.count, width);
      fitting_network(from, here, part.count, NULL, width);
    } else if (part.low == part.high) {
      if (part.in_spare) memcpy(here, spare, part.count * width);
    } else {
      /* Every split narrows the bounds, even of equal words, and halving them ends within 64 more. */
      const uint64_t pivot = part.chances > 0
                                 ? least_of(pivot_for_networks(from, part.count, width), part.high - 1)
                                 : part.low + (part.high - part.low) / 2;
      const uint32_t lower =
          (uint32_t)split_across(from, part.in_spare ? here : spare, part.count, pivot, width);
      const bounded_run front = {part.begin, lower, part.low, pivot, !part.in_spare, part.chances - 1};
      const bounded_run back = {part.begin + lower, part.count - lower, pivot + 1,
                                part.high,          !part.in_spare,     part.chances - 1};
      waiting[depth++] = front.count < back.count ? back : front;
      part = front.count < back.count ? front : back;
      continue;
    }
    if (!depth) return;
    part = waiting[--depth];
  }
}

static TARGET __attribute__((noinline)) void quick(words all, run part, bool in_spare,
                                                   const word_space *space) {
  if (all.width == 4)
    quick_as(all.at, part, in_spare, space, 4);
  else if (is_2_bytes(all.width))
    quick_as(all.at, part, in_spare, space, 2);
  else
    quick_as(all.at, part, in_spare, space, 8);
}

VECTOR void sort_runs_as(const char *from, words all, runs parts, const ranking *how, const word_space *space,
                         size_t width, bool scattered) {
  const ranking *coding = how->plain ? NULL : how;
  const size_t to_fetch = scattered && space->upcoming_runs ? space->upcoming_runs->parts.count : 0;
  size_t fetched = 0;
  /* A load waits for a masked store that overlaps it even in unused lanes, so neighbours do not follow each
   * other. */
  for (size_t first = 0; first < 2; first++)
    for (size_t i = first; i < parts.count; i += 2) {
      const uint32_t begin = i ? parts.ends[i - 1] : 0, count = parts.ends[i] - begin;
      const bool placed = scattered && parts.places;
      const size_t place = placed ? parts.places[i] : begin;
      char *to = all.at + place * width;
      if (fetched < to_fetch) fetch_upcoming_run(space->upcoming_runs, fetched++);
      if (suits_network(count, width)) {
        if (!scattered) fetch_upcoming(space, begin, count, width);
        fitting_network(from + place * width, to, count, coding, width);
      } else {
        if (coding || from != all.at) recode(from + place * width, to, count, how, ENCODE);
        quick(placed ? (words){to, count, width} : all, (run){placed ? 0 : begin, count}, false, space);
        if (coding) recode(to, to, count, how, DECODE);
      }
    }
  while (fetched < to_fetch) fetch_upcoming_run(space->upcoming_runs, fetched++);
}

VECTOR void sort_runs_of_any_width(const char *from, words all, runs parts, const ranking *how,
                                   const word_space *space, bool scattered) {
  if (all.width == 4)
    sort_runs_as(from, all, parts, how, space, 4, scattered);
  else if (is_2_bytes(all.width))
    sort_runs_as(from, all, parts, how, space, 2, scattered);
  else
    sort_runs_as(from, all, parts, how, space, 8, scattered);
}

static TARGET void sort_runs(const char *from, words all, runs parts, const ranking *how,
                             const word_space *space) {
  if (parts.places || space->upcoming_runs)
    sort_runs_of_any_width(from, all, parts, how, space, true);
  else
    sort_runs_of_any_width(from, all, parts, how, space, false);
}

#endif
