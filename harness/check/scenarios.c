/* The ways in which a case calls its sort. */
#include "arena.h"
#include "gpu.h"
#include "inputs.h"
#include "machine/device.h"

enum { REPLAYS = 3 };
enum { PAUSE_MICROSECONDS = 10000 }; /* much longer than the host takes to queue a sort */

static radixlab_status sort_and_judge(arena *space) {
  const radixlab_status status = radixlab_sort(space->impl, &space->job);
  return status ? status : arena_judge(space);
}

static radixlab_status expect_refusal(const arena *space, radixlab_job job, const char *what) {
  const radixlab_status status = radixlab_sort(space->impl, &job);
  if (status == RADIXLAB_INVALID || status == RADIXLAB_UNSUPPORTED) return RADIXLAB_OK;
  return radixlab_fail(CHECK_WRONG, "it did not refuse %s", what);
}

/* One that the sort writes, and that is not its input. */
static void **second_buffer(const arena *space, radixlab_job *job) {
  if (space->options & RADIXLAB_ONLY_INDICES) return &job->values;
  return space->options & RADIXLAB_CONST_INPUT ? &job->keys : &job->keys_alt;
}

/* The sort that follows is judged against the input loaded before, so these may touch nothing. */
static radixlab_status make_bad_calls(const arena *space) {
  const radixlab_job *good = &space->job;
  if (good->count < 2 || good->begin_bit == good->end_bit || good->row_length == 1 ||
      (arena_has_offsets(space) && !good->segment_count) || (good->options & RADIXLAB_SELECT && !good->k))
    return RADIXLAB_OK;
  radixlab_job same = *good, overlapping = *good, no_scratch = *good, short_scratch = *good, too_many = *good;
  char *input = arena_buffer(space, arena_source(space));
  *second_buffer(space, &same) = input;
  *second_buffer(space, &overlapping) = input + radixlab_key_bytes(good->key_type);
  no_scratch.scratch = NULL;
  short_scratch.scratch_bytes--;
  too_many.count = space->impl->max_count ? space->impl->max_count + 1 : SIZE_MAX;

  radixlab_status status = expect_refusal(space, same, "one buffer given twice");
  if (!status) status = expect_refusal(space, overlapping, "overlapping buffers");
  if (!status && good->scratch) status = expect_refusal(space, no_scratch, "null scratch");
  if (!status && good->scratch) status = expect_refusal(space, short_scratch, "scratch one byte short");
  if (!status) status = expect_refusal(space, too_many, "a count past its limit");
  void *impossible = NULL;
  if (!status && space->impl->device == RADIXLAB_GPU && !gpu_allocate(SIZE_MAX / 64, &impossible))
    gpu_free(impossible);
  return status;
}

/* A GPU sort cannot tell without waiting, and need only stay within its buffers. */
static radixlab_status sort_invalid_offsets(arena *space) {
  if (space->impl->device == RADIXLAB_GPU) {
    const radixlab_status status = radixlab_sort(space->impl, &space->job);
    return status ? status : arena_inspect(space);
  }
  const radixlab_status status =
      expect_refusal(space, space->job, "segments that fall, overlap or pass the count");
  return status ? status : arena_judge_untouched(space);
}

/* Moves the keys aside, then queues a pause and their way back: a sort that runs early finds rubbish. */
static radixlab_status start_late_fill(const arena *space) {
  const radixlab_job *job = &space->job;
  const size_t bytes = space->buffers[SPARE].bytes;
  void *input = arena_buffer(space, arena_source(space)), *spare = arena_buffer(space, SPARE);
  radixlab_status status = device_copy(RADIXLAB_GPU, spare, input, bytes, job->stream);
  if (!status) status = device_fill(RADIXLAB_GPU, input, 0x5a, bytes, job->stream);
  if (!status) status = gpu_wait(job->stream);
  if (!status) status = gpu_pause(job->stream, PAUSE_MICROSECONDS);
  return status ? status : device_copy(RADIXLAB_GPU, input, spare, bytes, job->stream);
}

static radixlab_status race_two_streams(arena *first, arena *second, size_t input) {
  radixlab_status status = arena_load(first, input, 0);
  if (!status) status = arena_load(second, (input + 1) % input_count(), 1);
  if (!status) status = start_late_fill(first);
  if (!status) status = start_late_fill(second);
  if (!status) status = radixlab_sort(first->impl, &first->job);
  if (!status) status = sort_and_judge(second);
  if (!status) status = arena_judge(first);
  if (status != CHECK_WRONG) return status;
  return radixlab_fail(
      status,
      "it is right on an idle device but not on a busy stream, so it may not queue all its work on "
      "job->stream, or two calls may share memory: %s",
      phrase_of("%s", radixlab_last_error()).text);
}

static radixlab_status sort_on_two_streams(arena *first, const radixlab_job *job, size_t input) {
  arena second;
  radixlab_status status = arena_open(&second, first->impl, job, &first->plan);
  /* CUDA loads a kernel at its first launch and waits for all streams to do so, which would hide a fault. */
  if (!status) status = radixlab_sort(first->impl, &first->job);
  if (!status) status = gpu_wait_all();
  if (!status) status = arena_judge(first);
  if (!status) status = race_two_streams(first, &second, input);
  arena_close(&second);
  return status;
}

/* Each replay gets another kind of input, so nothing may have been decided by looking at the first. */
static radixlab_status replay_graph(arena *space, size_t input) {
  void *graph = NULL;
  radixlab_status status = gpu_capture_sort(space->impl, &space->job, &graph);
  for (size_t i = 0; i < REPLAYS && !status; i++) {
    status = arena_load(space, (input + i * input_count() / REPLAYS) % input_count(), i);
    if (!status) status = gpu_replay(graph, space->job.stream);
    if (!status) status = arena_judge(space);
  }
  gpu_graph_destroy(graph);
  return status;
}

static radixlab_status play(arena *space, const radixlab_job *job, size_t input) {
  const check_scenario scenario = space->plan.scenario;
  if (scenario == SCENARIO_GRAPH) return replay_graph(space, input);
  radixlab_status status = arena_load(space, input, 0);
  if (!status && scenario == SCENARIO_REFUSALS) status = make_bad_calls(space);
  if (status) return status;
  if (is_invalid_layout(space->plan.segments, space->impl)) return sort_invalid_offsets(space);
  return scenario == SCENARIO_STREAMS ? sort_on_two_streams(space, job, input) : sort_and_judge(space);
}

radixlab_status run_case(const check_request *request, const radixlab_impl *impl, const check_case *which) {
  const check_scenario scenario = (check_scenario)which->on[AXIS_SCENARIO];
  const radixlab_job job = job_of_case(request, which);
  if (scenario == SCENARIO_LARGE) return run_large_case(impl, &job, which->on[AXIS_INPUT]);
  arena space;
  radixlab_status status =
      arena_open(&space, impl, &job, &(arena_plan){scenario, which->on[AXIS_SEGMENTS], request->seed});
  if (!status) status = play(&space, &job, which->on[AXIS_INPUT]);
  arena_close(&space);
  return status;
}
