/* Deals a job's segments to a team. The whole team works on each long one. For the rest, members take
 * stretches of segments in turn. Work is measured in keys plus segments, since millions may be empty. */
#include "stretches.h"

extent radixlab_cpu_extent(const radixlab_job *job) {
  if (!job_has_ends(job)) {
    const size_t total = job_span(job).count;
    return (extent){total, job->row_length ? least_of(job->row_length, total) : total};
  }
  extent keys = {0};
  for (size_t i = 0; i < job->segment_count; i++) {
    const size_t count = job_segment(job, i).count;
    keys.total += count;
    keys.longest = most_of(keys.longest, count);
  }
  return keys;
}

typedef struct dealer {
  const segment_work *work;
  size_t segments, stretches;
  atomic_size_t turn; /* the next stretch, or with begins and ends the next segment */
} dealer;

/* The work that comes before segment i, if the segments are contiguous. */
static size_t work_before(const dealer *all, size_t i) {
  return job_boundary(all->work->job, i) - job_boundary(all->work->job, 0) + i;
}

/* The first segment with at least so much work before it. */
static size_t segment_after(const dealer *all, size_t work) {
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

static void take_contiguous(void *context, int member) {
  dealer *all = context;
  const size_t total = work_before(all, all->segments);
  for (size_t turn; (turn = atomic_fetch_add_explicit(&all->turn, 1, memory_order_relaxed)) < all->stretches;)
    all->work->on_stretch(all->work->context, member,
                          segment_after(all, share_start(total, turn, all->stretches)),
                          segment_after(all, share_start(total, turn + 1, all->stretches)));
}

/* Begins and ends cannot be searched, so a member adds up segments until it has enough, and then claims them.
 */
static void take_scattered(void *context, int member) {
  dealer *all = context;
  for (size_t first; (first = all->turn) < all->segments;) {
    size_t end = first;
    for (size_t taken = 0; end < all->segments && taken < THREAD_KEYS; end++)
      taken += job_segment(all->work->job, end).count + 1;
    if (atomic_compare_exchange_strong(&all->turn, &first, end))
      all->work->on_stretch(all->work->context, member, first, end);
  }
}

static void offer_to_team(const segment_work *work, size_t i) {
  if (job_segment(work->job, i).count > work->long_keys) work->on_long(work->context, i);
}

static void find_long_segments(const dealer *all) {
  if (job_has_ends(all->work->job)) {
    for (size_t i = 0; i < all->segments; i++) offer_to_team(all->work, i);
    return;
  }
  /* Steps of long_keys cannot pass over a long segment, so these are found without reading all offsets. */
  for (size_t done = 0; done < work_before(all, all->segments);) {
    const size_t i = segment_after(all, done + 1) - 1;
    offer_to_team(all->work, i);
    done = most_of(done + all->work->long_keys, work_before(all, i + 1));
  }
}

void radixlab_cpu_deal_segments(const segment_work *work, pool *threads, int members) {
  dealer all = {
      .work = work, .segments = job_segment_count(work->job), .stretches = (size_t)members * LARGE_PART};
  if (work->keys.longest > work->long_keys) find_long_segments(&all);
  if (members == 1 || all.segments == 1)
    work->on_stretch(work->context, 0, 0, all.segments);
  else
    radixlab_pool_run(threads, members, job_has_ends(work->job) ? take_scattered : take_contiguous, &all);
}
