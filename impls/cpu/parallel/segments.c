/* Sorts a job's segments, each into the first buffers. A segment that would hold up the others is sorted by
 * the whole team. For the rest, members take stretches of the array in turn, and sort short segments many at
 * a time. */
#include "segments.h"
#include "../threads.h"
#include "parallel.h"

typedef struct layout {
  const sorter *sort;
  const radixlab_job *job;
  team crew;
  size_t segments, long_keys; /* a segment of more keys than that is long */
  size_t stretches;
  atomic_size_t turn;
} layout;

static piece piece_of(segment one) { return (piece){.begin = one.begin, .count = one.count}; }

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
  piece part = {.begin = job_boundary(all->job, first), .followed = true};
  for (; next < end && listed < SHORT_KEYS; next++) {
    const size_t count = job_boundary(all->job, next + 1) - part.begin;
    if (count > SHORT_KEYS) break;
    ends[listed] = (uint32_t)count;
    listed += count > part.count;
    part.count = count;
  }
  if (listed < part.count) radixlab_cpu_sort_leaf(all->sort, self, part, (runs){ends, listed});
  return next;
}

/* All segments of a stretch use the second buffers from where it starts, which then stay in the cache. */
static void sort_alone(const layout *all, worker *self, piece part, size_t stretch_begin) {
  sorter moved = *all->sort;
  const piece sides[] = {part, {.begin = stretch_begin, .side = 1}};
  for (int side = 0; side < 2; side++) {
    moved.keys[side] = keys_of(all->sort, sides[side]);
    moved.values[side] = values_of(all->sort, sides[side]);
  }
  part.begin = 0;
  radixlab_cpu_sort_segment(&moved, (team){self, 1}, part);
}

static void sort_stretch(const layout *all, worker *self, size_t first, size_t end) {
  for (size_t i = first; i < end;) {
    piece part = piece_of(job_segment(all->job, i));
    if (part.count <= SHORT_KEYS) {
      i = sort_short_segments(all, self, i, end);
      continue;
    }
    part.followed = ++i < end;
    if (part.count <= all->long_keys) sort_alone(all, self, part, job_boundary(all->job, first));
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
    const piece part = piece_of(job_segment(all->job, i));
    if (part.count > all->long_keys) radixlab_cpu_sort_segment(all->sort, all->crew, part);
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
