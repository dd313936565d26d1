/* Sorts a job's segments, each into the first buffers, and short ones many at a time. */
#include "segmented.h"
#include "leaf.h"
#include "pack.h"
#include "routes.h"

typedef struct layout {
  const sorter *sort;
  const radixlab_job *job;
  team crew;
  size_t long_keys;
} layout;

/* A sorter whose sides start at `begin`, but for the second one. */
static sorter moved_to(const sorter *sort, size_t begin, size_t second_begin) {
  sorter moved = *sort;
  for (int side = 0; side < SIDES; side++) {
    const piece start = {.begin = side == SECOND ? second_begin : begin, .side = side};
    moved.sides[side].keys = keys_of(sort, start);
    moved.sides[side].values = values_of(sort, start);
  }
  if (sort->only_values) moved.sides[FIRST].keys = moved.sides[SECOND].keys;
  return moved;
}

/* Sorts contiguous segments from `first` on as one leaf, as many as fit, and returns the next. */
static size_t sort_short_segments(const layout *all, worker *self, size_t first, size_t end) {
  uint32_t ends[SHORT_KEYS];
  size_t listed = 0, next = first;
  const size_t begin = job_boundary(all->job, first);
  piece part = {.side = all->sort->start, .followed = true};
  for (; next < end && listed < SHORT_KEYS; next++) {
    const size_t count = job_boundary(all->job, next + 1) - begin;
    if (count > SHORT_KEYS) break;
    ends[listed] = (uint32_t)count;
    listed += count > part.count;
    part.count = count;
  }
  /* Segments of one key are sorted as they are, but an input still has to become a result. */
  if (part.count > (part.side == INPUT ? 0 : listed)) {
    const sorter moved = moved_to(all->sort, begin, begin);
    radixlab_cpu_sort_leaf(&moved, self, part, (runs){.ends = ends, .count = listed});
  }
  return next;
}

/* The same for begins and ends. It goes on to the next segment that is not short, and lists one pack ahead.
 */
static size_t sort_scattered_segments(const layout *all, worker *self, size_t first, size_t end) {
  pack packs[2];
  size_t next = radixlab_cpu_list_pack(&packs[0], all->job, first, end, SHORT_KEYS);
  for (int now = 0; next > first; now = !now) {
    first = next;
    next = radixlab_cpu_list_pack(&packs[!now], all->job, first, end, SHORT_KEYS);
    radixlab_cpu_sort_pack(all->sort, self, &packs[now], &packs[!now]);
  }
  return next;
}

/* Contiguous segments use the second buffers from where their stretch starts, which then stay in the cache.
 */
static void sort_stretch(void *context, int member, size_t first, size_t end) {
  const layout *all = context;
  worker *self = &all->crew.workers[member];
  const bool scattered = job_has_ends(all->job);
  for (size_t i = first; i < end;) {
    const segment one = job_segment(all->job, i);
    if (one.count <= SHORT_KEYS) {
      i = scattered ? sort_scattered_segments(all, self, i, end) : sort_short_segments(all, self, i, end);
      continue;
    }
    const piece part = {.count = one.count, .side = all->sort->start, .followed = ++i < end && !scattered};
    if (one.count > all->long_keys) continue;
    const sorter moved =
        moved_to(all->sort, one.begin, scattered ? one.begin : job_boundary(all->job, first));
    radixlab_cpu_sort_segment(&moved, (team){self, 1}, part);
  }
}

static void sort_long_segment(void *context, size_t index) {
  const layout *all = context;
  const segment one = job_segment(all->job, index);
  const sorter moved = moved_to(all->sort, one.begin, one.begin);
  radixlab_cpu_sort_segment(&moved, all->crew, (piece){.count = one.count, .side = moved.start});
}

void radixlab_cpu_sort_segments(const sorter *sort, team crew, const radixlab_job *job, extent keys) {
  layout all = {sort, job, crew, long_segment_keys(keys.total, crew.size)};
  const segment_work work = {job, keys, all.long_keys, &all, sort_long_segment, sort_stretch};
  radixlab_cpu_deal_segments(&work, sort->threads, crew.size);
}
