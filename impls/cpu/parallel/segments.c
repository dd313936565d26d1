/* Sorts a job's segments, each into the first buffers. A segment that would hold up the others is sorted by
 * the whole team. For the rest, members take stretches of the array in turn, and sort short segments many at
 * a time. */
#include "segments.h"
#include "parallel.h"

typedef struct layout {
  const sorter *sort;
  const radixlab_job *job;
  team crew;
  size_t segments, long_keys; /* a segment of more keys than that is long */
  size_t stretches;
  atomic_size_t turn;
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

/* The work that comes before segment i: the keys, and a step for each segment, since millions may be empty.
 */
static size_t work_before(const layout *all, size_t i) {
  return job_boundary(all->job, i) - job_boundary(all->job, 0) + i;
}

/* The first segment with at least so much work before it. */
static size_t segment_after(const layout *all, size_t work) {
  size_t low = 0, high = all->segments;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (work_before(all, middle) < work)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Sorts segments from `first` on as one leaf, as many as fit, and returns the next. */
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
    radixlab_cpu_sort_leaf(&moved, self, part, (runs){ends, listed});
  }
  return next;
}

/* All segments of a stretch use the second buffers from where it starts, which then stay in the cache. */
static void sort_stretch(const layout *all, worker *self, size_t first, size_t end) {
  for (size_t i = first; i < end;) {
    const segment one = job_segment(all->job, i);
    if (one.count <= SHORT_KEYS) {
      i = sort_short_segments(all, self, i, end);
      continue;
    }
    const piece part = {.count = one.count, .side = all->sort->start, .followed = ++i < end};
    if (one.count > all->long_keys) continue;
    const sorter moved = moved_to(all->sort, one.begin, job_boundary(all->job, first));
    radixlab_cpu_sort_segment(&moved, (team){self, 1}, part);
  }
}

static void take_stretches(void *context, int member) {
  layout *all = context;
  const size_t work = work_before(all, all->segments);
  for (size_t turn; (turn = atomic_fetch_add_explicit(&all->turn, 1, memory_order_relaxed)) < all->stretches;)
    sort_stretch(all, &all->crew.workers[member], segment_after(all, share_start(work, turn, all->stretches)),
                 segment_after(all, share_start(work, turn + 1, all->stretches)));
}

/* Steps of long_keys cannot pass over a long segment, so these are found without reading all offsets. */
static void sort_long_segments(const layout *all) {
  for (size_t work = 0; work < work_before(all, all->segments);) {
    const size_t i = segment_after(all, work + 1) - 1;
    const segment one = job_segment(all->job, i);
    const sorter moved = moved_to(all->sort, one.begin, one.begin);
    if (one.count > all->long_keys)
      radixlab_cpu_sort_segment(&moved, all->crew, (piece){.count = one.count, .side = moved.start});
    work = most_of(work + all->long_keys, work_before(all, i + 1));
  }
}

void radixlab_cpu_sort_segments(const sorter *sort, team crew, const radixlab_job *job) {
  layout all = {.sort = sort,
                .job = job,
                .crew = crew,
                .segments = job_segment_count(job),
                .long_keys = crew.size == 1 ? sort->count : most_of(team_keys(sort, crew), TEAM_KEYS),
                .stretches = crew.size == 1 ? 1 : (size_t)crew.size * LARGE_PART};
  if (crew.size > 1) sort_long_segments(&all);
  radixlab_pool_run(sort->threads, crew.size, take_stretches, &all);
}
