/* Another thread writes the keys during a call. Any order may result, but the call ends, stays within its
 * buffers, and gives each position once. */
#include "generate.h"
#include "segments.h"
#include "trial.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

enum { MOST_KEYS = TEAM_KEYS + 1024, FRAMES = 4, MOST_BUFFERS = 8 };

/* What the other thread writes, in turn. */
static uint64_t frames[FRAMES][MOST_KEYS];
static void *target;
static size_t target_bytes;
static atomic_uint frame;

static void write_next_frame(void) { memcpy(target, frames[frame++ % FRAMES], target_bytes); }

static struct {
  void *at;
  size_t bytes;
} mappings[MOST_BUFFERS];
static size_t mapped;

/* A buffer that ends where a megabyte of forbidden pages starts, and has as many before it. */
static void *guarded(size_t bytes) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE), guard = 1 << 20, pages = bytes + -bytes % page;
  char *all = mmap(NULL, pages + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(all != MAP_FAILED);
  assert_int_equal(mprotect(all + guard, pages, PROT_READ | PROT_WRITE), 0);
  mappings[mapped].at = all;
  mappings[mapped++].bytes = pages + 2 * guard;
  return all + guard + pages - bytes;
}

static void release_buffers(void) {
  for (; mapped; mapped--) munmap(mappings[mapped - 1].at, mappings[mapped - 1].bytes);
}

/* Gives the job buffers as a sort gets them, and makes its keys the target. Values start as positions. */
static radixlab_job loaded(const radixlab_impl *sort, radixlab_job job) {
  const size_t key = radixlab_key_bytes(job.key_type), value = radixlab_value_bytes(job.value_type);
  for (int i = 0; i < FRAMES; i++) {
    const distribution *which = distribution_at(next_random() % distribution_count());
    generate_keys(i ? which : distribution_find("uniform"), job.key_type, next_random(), frames[i],
                  job.count);
  }
  target_bytes = job.count * key;
  job.keys_in = job.keys = target = guarded(target_bytes);
  write_next_frame();
  if (job.options & RADIXLAB_CONST_INPUT)
    job.keys = job.options & RADIXLAB_ONLY_INDICES ? NULL : guarded(job_result_count(&job) * key);
  job.keys_alt = guarded(job.count * key);
  job.values = guarded(job_result_count(&job) * value);
  job.values_alt = guarded(job.count * job_alt_value_bytes(&job));
  if (value && !(job.options & RADIXLAB_ARGSORT)) {
    void *values = job.options & RADIXLAB_CONST_INPUT ? guarded(job.count * value) : job.values;
    for (size_t i = 0; i < job.count; i++)
      element_set(values, i, value, job.row_length ? i % job.row_length : i);
    job.values_in = values;
  }
  if (sort->scratch_bytes) sort->scratch_bytes(&job, &job.scratch_bytes);
  job.scratch = guarded(job.scratch_bytes + -job.scratch_bytes % SCRATCH_ALIGNMENT);
  job.sorted_keys = job.keys;
  job.sorted_values = job.values;
  return job;
}

static void expect_distinct_positions(const radixlab_job *job) {
  static bool seen[MOST_KEYS];
  const size_t value = radixlab_value_bytes(job->value_type), length = job_segment(job, 0).count;
  const size_t each = job_selects(job) ? job->k : length;
  for (size_t row = 0; value && row < job_segment_count(job); row++) {
    memset(seen, 0, length);
    for (size_t i = 0; i < each; i++) {
      const size_t position = element_get(job->sorted_values, row * each + i, value);
      if (position >= length || seen[position])
        fail_msg("position %zu is out of range or repeated", position);
      seen[position] = true;
    }
  }
}

/* A sort or a selection, of one array or of rows. */
static radixlab_job any_job(int turn) {
  static const size_t counts[] = {MOST_KEYS, LEAF_KEYS + 1024, LEAF_KEYS / 4}, rows[] = {16, 1024};
  radixlab_job job = random_job(counts[turn % 3]);
  if (next_random() % 5 == 0) job.row_length = rows[next_random() % 2];
  const size_t half = most_of(job_segment(&job, 0).count / 2, 1);
  return next_random() % 4 ? job : as_selection(job, next_random() % half, 1 + next_random() % half);
}

/* Kernels that change the keys at the worst moments: after one look at them, and before the next. */
static const kernels *real;
static int changes_left;

static void meddle(void) {
  if (changes_left && next_random() % 2) changes_left--, write_next_frame();
}

static survey meddling_survey(const void *keys, size_t count, const ranking *how) {
  meddle();
  const survey found = real->survey(keys, count, how);
  meddle();
  return found;
}

static void meddling_scatter(const void *keys, value_source values, size_t count, const ranking *how,
                             digit_rule rule, const outlets to[2]) {
  meddle();
  real->scatter(keys, values, count, how, rule, to);
}

static size_t meddling_halve(const void *from, void *to, size_t count, const ranking *how) {
  const size_t lower = real->halve(from, to, count, how);
  meddle();
  return lower;
}

static size_t meddling_tally(const char *from, words all, key_table table, size_t *counts) {
  meddle();
  return real->tally(from, all, table, counts);
}

static void meddling_sift(const void *keys, size_t begin, size_t end, const ranking *how, sieve *through) {
  meddle();
  real->sift(keys, begin, end, how, through);
}

static void keys_that_change_between_passes(void **state) {
  (void)state;
  int turn = 0;
  for (const kernels *const *set = usable_kernels(); (real = *set); set++) {
    kernels meddling = *real;
    meddling.survey = meddling_survey;
    meddling.scatter = meddling_scatter;
    meddling.halve = meddling_halve;
    meddling.tally = meddling_tally;
    meddling.sift = meddling_sift;
    for (const int end = turn + 45; turn < end; turn++) {
      radixlab_job job = any_job(turn);
      job.threads = 1;
      job = loaded(&radixlab_impl_parallel, job);
      changes_left = 100;
      radixlab_cpu_sort(&job, &meddling);
      expect_distinct_positions(&job);
      release_buffers();
    }
  }
}

static atomic_bool writing;

static void *keep_writing(void *unused) {
  while (writing) write_next_frame();
  return unused;
}

static pthread_t start_writer(void) {
  pthread_t writer;
  writing = true;
  const unsigned before = frame;
  assert_int_equal(pthread_create(&writer, NULL, keep_writing, NULL), 0);
  while (frame == before) sched_yield();
  return writer;
}

static void stop_writer(pthread_t writer) {
  writing = false;
  pthread_join(writer, NULL);
}

static void race(const radixlab_impl *sort, radixlab_job job) {
  job = loaded(sort, job);
  const pthread_t writer = start_writer();
  const radixlab_status status = sort->sort(&job);
  stop_writer(writer);
  assert_int_equal(status, RADIXLAB_OK);
  expect_distinct_positions(&job);
  release_buffers();
}

static void a_thread_that_keeps_writing(void **state) {
  (void)state;
  for (int turn = 0; turn < 90; turn++) race(&radixlab_impl_parallel, any_job(turn));
  for (int turn = 0; turn < 20; turn++) race(&radixlab_impl_serial, any_job(0));
  for (int turn = 0; turn < 10; turn++)
    race(&radixlab_impl_serial_decimal,
         trial_job(turn % 2 ? RADIXLAB_U32 : RADIXLAB_U64, RADIXLAB_NO_VALUES, MOST_KEYS, 1));
}

/* The first index turns bad now and then, long after a check of all of them has passed it. */
static void *keep_spoiling_an_index(void *index) {
  for (uint32_t turn = 0; writing; turn++) *(volatile uint32_t *)index = turn % 2 ? 1000 : 0;
  return NULL;
}

static void indices_that_change_during_a_gather(void **state) {
  (void)state;
  uint32_t *data = guarded(sizeof *data), *index = guarded(MOST_KEYS * sizeof *index);
  uint32_t *out = guarded(MOST_KEYS * sizeof *out);
  *data = 7;
  const radixlab_records records = radixlab_records_init(RADIXLAB_CPU, data, 1, sizeof *data);
  pthread_t writer;
  writing = true;
  assert_int_equal(pthread_create(&writer, NULL, keep_spoiling_an_index, index), 0);
  int wrong = 0;
  for (int gathered = 0; gathered < 300;)
    if (radixlab_gather(&records, index, MOST_KEYS, out) == RADIXLAB_OK) gathered++, wrong += out[0] != 7;
  stop_writer(writer);
  assert_int_equal(wrong, 0);
  release_buffers();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(keys_that_change_between_passes),
      cmocka_unit_test(a_thread_that_keeps_writing),
      cmocka_unit_test(indices_that_change_during_a_gather),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
