#include "arena.h"
#include "inputs.h"
#include "machine/device.h"
#include "machine/memory.h"
#include "reference.h"
#include <string.h>

/* ASan's own guard zones find reads too, and name the line. */
#ifdef __SANITIZE_ADDRESS__
static const bool ASAN_GUARDS = true;
#else
static const bool ASAN_GUARDS = false;
#endif

enum { GUARD_BYTES = 64 << 10, GUARD_FILL = 0xc3 };

static const char *const buffer_names[BUFFERS] = {"keys",    "keys_alt",  "values",         "values_alt",
                                                  "keys_in", "values_in", "a spare buffer", "scratch",
                                                  "offsets", "count_at"};

static radixlab_status allocate(const arena *space, guarded *buffer, size_t bytes, size_t guard,
                                size_t shift) {
  if (!bytes) return RADIXLAB_OK;
  const radixlab_device where = space->impl->device;
  void *memory = NULL, *stream = space->job.stream;
  radixlab_status status = device_allocate(where, guard + shift + bytes + guard, &memory);
  if (status) return status;
  *buffer = (guarded){memory, guard + shift, bytes, guard};
  status = device_fill(where, memory, GUARD_FILL, buffer->before, stream);
  return status ? status
                : device_fill(where, buffer->allocation + buffer->before + bytes, GUARD_FILL, guard, stream);
}

/* The elements of job->keys and job->values, or SIZE_MAX. */
static size_t result_count(const radixlab_job *job) {
  size_t count = job->count;
  const bool too_many =
      job->options & RADIXLAB_SELECT && __builtin_mul_overflow(count_segments(job), job->k, &count);
  return too_many ? SIZE_MAX : count;
}

/* Linux grants memory that it does not have, and kills the process that uses it. */
static radixlab_status check_host_memory(const arena *space, check_scenario scenario) {
  const radixlab_job *job = &space->job;
  const size_t element = radixlab_key_bytes(job->key_type) + radixlab_value_bytes(job->value_type);
  const bool selects = job->options & RADIXLAB_SELECT;
  const size_t copies =
      (space->impl->device == RADIXLAB_CPU ? 2 - selects : 0) + (scenario == SCENARIO_LARGE ? 0 : 3);
  const size_t count = result_count(job) > job->count ? result_count(job) : job->count;
  if (!copies || count <= key_memory_limit() / (copies * element)) return RADIXLAB_OK;
  return radixlab_fail(RADIXLAB_NO_MEMORY, "%zu keys do not fit in host memory", count);
}

/* Of one of the buffers that have an element a key; 0 if the job does without it. */
static size_t element_bytes(const arena *space, size_t which) {
  const radixlab_job *job = &space->job;
  const size_t key = radixlab_key_bytes(job->key_type), value = radixlab_value_bytes(job->value_type);
  const bool const_input = space->options & RADIXLAB_CONST_INPUT, argsort = space->options & RADIXLAB_ARGSORT;
  const bool short_indices = argsort && job->count <= UINT64_C(1) << 32;
  const size_t bytes[] = {[KEYS] = space->options & RADIXLAB_ONLY_INDICES ? 0 : key,
                          [KEYS_ALT] = const_input ? 0 : key,
                          [VALUES] = value,
                          [VALUES_ALT] = const_input     ? 0
                                         : short_indices ? sizeof(uint32_t)
                                                         : value,
                          [KEYS_IN] = const_input ? key : 0,
                          [VALUES_IN] = const_input && !argsort ? value : 0,
                          [SPARE] = space->plan.scenario == SCENARIO_STREAMS ? key : 0};
  return bytes[which];
}

radixlab_status arena_open(arena *space, const radixlab_impl *impl, const radixlab_job *given,
                           const arena_plan *plan) {
  *space = (arena){.impl = impl, .plan = *plan, .job = *given, .options = given->options};
  const check_scenario scenario = plan->scenario;
  radixlab_job *job = &space->job;
  if (job->options & RADIXLAB_SELECT)
    job->options &= ~(unsigned)(RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES);
  const bool has_offsets = arena_has_offsets(space);
  /* Counting the segments of far too many keys would take long. */
  radixlab_status status = check_host_memory(space, scenario);
  if (!status && has_offsets)
    job->segment_count = layout_offsets(plan->segments, plan->seed, job->count, NULL, 0);
  if (!status) status = check_host_memory(space, scenario);
  if (!status) status = radixlab_scratch_bytes(impl, job, &job->scratch_bytes);
  if (!status && (scenario == SCENARIO_STREAMS || scenario == SCENARIO_GRAPH))
    status = device_stream_create(impl->device, &job->stream);

  const size_t guard = scenario == SCENARIO_EXACT || ASAN_GUARDS ? 0 : GUARD_BYTES;
  const bool shifted = scenario >= SCENARIO_SHIFT_1 && scenario <= SCENARIO_SHIFT_3;
  for (size_t i = KEYS; i <= SPARE && !status; i++) {
    const size_t element = element_bytes(space, i);
    const size_t shift = shifted ? (scenario - SCENARIO_SHIFT_1 + i) % 3 + 1 : 0; /* they differ, too */
    const size_t count = i == KEYS || i == VALUES ? result_count(job) : job->count;
    status = allocate(space, &space->buffers[i], count * element, guard, shift * element);
  }
  /* Aligning scratch that starts one byte in uses up all the slack, so the guard zone follows at once. */
  if (!status) status = allocate(space, &space->buffers[SCRATCH], job->scratch_bytes, guard, 1);
  const size_t number = radixlab_value_bytes(job->offset_type), shift = shifted ? number : 0;
  if (!status && has_offsets)
    status = allocate(space, &space->buffers[OFFSETS],
                      layout_numbers(plan->segments, job->segment_count) * number, guard, shift);
  if (!status && job->count_at) status = allocate(space, &space->buffers[COUNT_AT], number, guard, shift);

  job->keys = arena_buffer(space, KEYS);
  job->keys_alt = arena_buffer(space, KEYS_ALT);
  job->values = arena_buffer(space, VALUES);
  job->values_alt = arena_buffer(space, VALUES_ALT);
  job->keys_in = arena_buffer(space, KEYS_IN);
  job->values_in = arena_buffer(space, VALUES_IN);
  job->scratch = arena_buffer(space, SCRATCH);
  if (has_offsets) layout_apply(plan->segments, arena_buffer(space, OFFSETS), job->segment_count, job);
  job->count_at = arena_buffer(space, COUNT_AT);
  return status;
}

void arena_close(arena *space) {
  if (!space->impl) return;
  for (size_t i = 0; i < BUFFERS; i++) device_free(space->impl->device, space->buffers[i].allocation);
  device_stream_destroy(space->impl->device, space->job.stream);
  device_free(RADIXLAB_CPU, space->input);
  device_free(RADIXLAB_CPU, space->input_values);
  device_free(RADIXLAB_CPU, space->offsets);
}

/* Segments past the job's number are dropped, and if there are too few the rest are empty. */
static radixlab_status make_ends(arena *space, size_t round) {
  const radixlab_job *job = &space->job;
  const layout segments = space->plan.segments;
  const uint64_t seed = space->plan.seed + round;
  const size_t bytes = radixlab_value_bytes(job->offset_type), wanted = job->segment_count;
  const size_t made = layout_offsets(segments, seed, job->count, NULL, 0),
               kept = made < wanted ? made : wanted;
  void *numbers = NULL;
  radixlab_status status = device_allocate(RADIXLAB_CPU, layout_numbers(segments, made) * bytes, &numbers);
  if (!status && !space->offsets)
    status = device_allocate(RADIXLAB_CPU, space->buffers[OFFSETS].bytes, &space->offsets);
  if (!status) {
    layout_offsets(segments, seed, job->count, numbers, bytes);
    memset(space->offsets, 0, space->buffers[OFFSETS].bytes);
    memcpy(space->offsets, numbers, kept * bytes);
    memcpy((char *)space->offsets + wanted * bytes, (char *)numbers + made * bytes, kept * bytes);
  }
  device_free(RADIXLAB_CPU, numbers);
  return status;
}

/* Offsets past the job's number of segments are dropped, and if there are too few the last is repeated. */
static radixlab_status make_offsets(arena *space, size_t round) {
  const radixlab_job *job = &space->job;
  const size_t bytes = radixlab_value_bytes(job->offset_type), wanted = job->segment_count;
  const layout other =
      round % 2 ? layout_of(LAYOUT_MIXED, 0) : layout_of(LAYOUT_EVEN, 2 * job->count / (wanted + 1) + 1);
  const layout segments = round ? other : space->plan.segments;
  const uint64_t seed = space->plan.seed + round;
  const size_t made = layout_offsets(segments, seed, job->count, NULL, 0);
  device_free(RADIXLAB_CPU, space->offsets);
  const radixlab_status status =
      device_allocate(RADIXLAB_CPU, ((made > wanted ? made : wanted) + 1) * bytes, &space->offsets);
  if (status) return status;
  layout_offsets(segments, seed, job->count, space->offsets, bytes);
  for (size_t i = made; i < wanted; i++)
    set_word(space->offsets, bytes, i + 1, word_at(space->offsets, bytes, i));
  return RADIXLAB_OK;
}

/* Mostly any count below the capacity, and otherwise the ends, or more than the buffers hold. */
static uint64_t draw_count_at(const arena *space, size_t round) {
  const size_t capacity = space->job.count;
  const layout segments = space->plan.segments;
  if (!round && kind_of_layout(segments) == LAYOUT_CAPACITY) return capacity / number_of_layout(segments);
  const uint64_t draw = mix64(mix64(space->plan.seed + round) + capacity),
                 ends[] = {0, 1, capacity, capacity + 5};
  return draw % 12 < 4 ? ends[draw % 12] : mix64(draw) % (capacity + 1);
}

static radixlab_status load_segments(arena *space, size_t round) {
  const radixlab_device where = space->impl->device;
  const guarded *offsets = &space->buffers[OFFSETS], *count_at = &space->buffers[COUNT_AT];
  if (count_at->bytes) set_word(&space->count_at, count_at->bytes, 0, draw_count_at(space, round));
  radixlab_status status =
      offsets->bytes ? (space->job.ends ? make_ends : make_offsets)(space, round) : RADIXLAB_OK;
  if (!status)
    status =
        device_copy(where, arena_buffer(space, OFFSETS), space->offsets, offsets->bytes, space->job.stream);
  return status ? status
                : device_copy(where, arena_buffer(space, COUNT_AT), &space->count_at, count_at->bytes,
                              space->job.stream);
}

radixlab_status arena_load(arena *space, size_t input, size_t round) {
  const uint64_t seed = space->plan.seed + round;
  const radixlab_job *job = &space->job;
  const radixlab_device where = space->impl->device;
  const size_t keys_to = arena_source(space), values_to = keys_to == KEYS ? VALUES : VALUES_IN;
  const size_t key_bytes = space->buffers[keys_to].bytes,
               value_bytes = job->count * radixlab_value_bytes(job->value_type);
  radixlab_status status = RADIXLAB_OK;
  if (!space->input) status = device_allocate(RADIXLAB_CPU, key_bytes, &space->input);
  if (!status && !space->input_values)
    status = device_allocate(RADIXLAB_CPU, value_bytes, &space->input_values);
  if (status) return status;
  make_input(job, input, seed, space->input, space->input_values);
  if (space->impl->features & RADIXLAB_NO_NANS) replace_nans(job, space->input);

  space->rubbish = (const unsigned char[]){0xff, 0xa5, 0x41}[(job->count + seed) % 3];
  for (size_t i = 0; i <= SCRATCH && !status; i++) {
    void *buffer = arena_buffer(space, i);
    const size_t bytes = space->buffers[i].bytes;
    if (i == keys_to || (i == values_to && !(space->options & RADIXLAB_ARGSORT)))
      status =
          device_copy(where, buffer, i == keys_to ? space->input : space->input_values, bytes, job->stream);
    else
      status = device_fill(where, buffer, space->rubbish, bytes, job->stream);
  }
  if (!status) status = load_segments(space, round);
  return status ? status : device_wait(where, job->stream);
}

static radixlab_status download(const arena *space, void *to, const void *from, size_t bytes) {
  const radixlab_status status = device_copy(space->impl->device, to, from, bytes, space->job.stream);
  return status ? status : device_wait(space->impl->device, space->job.stream);
}

static radixlab_status inspect_guard(const arena *space, size_t which, bool after) {
  static unsigned char zone[GUARD_BYTES + 32];
  const guarded *buffer = &space->buffers[which];
  const size_t bytes = after ? buffer->after : buffer->before;
  if (!bytes) return RADIXLAB_OK;
  const radixlab_status status =
      download(space, zone, buffer->allocation + (after ? buffer->before + buffer->bytes : 0), bytes);
  if (status || (zone[0] == GUARD_FILL && memcmp(zone, zone + 1, bytes - 1) == 0)) return status;
  size_t distance = 0;
  while (zone[after ? distance : bytes - 1 - distance] == GUARD_FILL) distance++;
  return radixlab_fail(CHECK_WRONG, "it wrote outside its buffers, at byte %zu %s of %s", distance + 1,
                       after ? "past the end" : "before the start", buffer_names[which]);
}

static radixlab_status inspect_read_only(const arena *space, size_t which, const void *loaded) {
  const guarded *buffer = &space->buffers[which];
  if (!loaded) return RADIXLAB_OK; /* a large case has no copy on the host */
  void *found = NULL;
  radixlab_status status = device_allocate(RADIXLAB_CPU, buffer->bytes, &found);
  if (!status && found) status = download(space, found, arena_buffer(space, which), buffer->bytes);
  if (!status && found && memcmp(found, loaded, buffer->bytes) != 0)
    status = radixlab_fail(CHECK_WRONG, "it wrote to %s, which it may only read", buffer_names[which]);
  device_free(RADIXLAB_CPU, found);
  return status;
}

static bool ends_in_second_buffers(const radixlab_job *job) {
  return (job->keys && job->sorted_keys != job->keys) || (job->values && job->sorted_values != job->values);
}

radixlab_status arena_inspect(const arena *space) {
  const radixlab_job *job = &space->job;
  radixlab_status status =
      job->stream ? device_wait(space->impl->device, job->stream) : device_wait_all(space->impl->device);
  for (size_t i = 0; i < 2 * BUFFERS && !status; i++) status = inspect_guard(space, i / 2, i % 2);
  if (!status) status = inspect_read_only(space, KEYS_IN, space->input);
  if (!status) status = inspect_read_only(space, VALUES_IN, space->input_values);
  if (!status) status = inspect_read_only(space, OFFSETS, space->offsets);
  if (!status) status = inspect_read_only(space, COUNT_AT, &space->count_at);
  if (status) return status;

  const bool keys_moved = job->keys && job->sorted_keys != job->keys;
  const bool values_moved = job->values && job->sorted_values != job->values;
  if ((keys_moved || values_moved) && space->options & (RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT))
    return radixlab_fail(CHECK_WRONG,
                         "with a const input or an argsort the result must be in keys and values");
  if ((keys_moved && job->sorted_keys != job->keys_alt) ||
      (values_moved && job->sorted_values != job->values_alt))
    return radixlab_fail(CHECK_WRONG, "sorted_keys or sorted_values is neither of its two buffers");
  const bool whole = !job->begin_bit && (job->end_bit == RADIXLAB_ALL_BITS ||
                                         (size_t)job->end_bit == 8 * radixlab_key_bytes(job->key_type));
  const bool one_byte = radixlab_key_bytes(job->key_type) == 1;
  if (whole && !one_byte && (keys_moved || values_moved) && space->impl->features & RADIXLAB_IN_PLACE)
    return radixlab_fail(CHECK_WRONG,
                         "it declares RADIXLAB_IN_PLACE, but the result is in the second buffer");
  /* A peer is timed at its best, with no copy back. */
  const bool one_array = !job->row_length && !arena_has_offsets(space) && !job->count_at;
  if (!one_array && ends_in_second_buffers(job) && space->impl->role != RADIXLAB_ROLE_PEER)
    return radixlab_fail(CHECK_WRONG, "with segments or count_at the result must be in the first buffers");
  return RADIXLAB_OK;
}

/* The job as the reference takes it. */
static radixlab_job job_on_host(const arena *space) {
  radixlab_job job = space->job;
  job.options = space->options;
  if (arena_has_offsets(space)) layout_apply(space->plan.segments, space->offsets, job.segment_count, &job);
  if (job.count_at) job.count_at = &space->count_at;
  return job;
}

static uint64_t rubbish_word(const arena *space) { return space->rubbish * UINT64_C(0x0101010101010101); }

/* Whether a buffer still holds rubbish: outside the job's segments or, with a null job, everywhere. */
static radixlab_status inspect_rubbish(const arena *space, size_t which, const radixlab_job *job) {
  const size_t bytes = space->buffers[which].bytes, width = element_bytes(space, which);
  if (!bytes || !width) return RADIXLAB_OK;
  void *found = NULL;
  radixlab_status status = device_allocate(RADIXLAB_CPU, bytes, &found);
  if (!status) status = download(space, found, arena_buffer(space, which), bytes);
  for (size_t i = 0; job && !status && i < count_segments(job); i++) {
    const span keys = segment_at(job, i);
    memset((char *)found + keys.begin * width, space->rubbish, (keys.end - keys.begin) * width);
  }
  for (size_t i = 0; !status && i < bytes / width; i++)
    if (word_at(found, width, i) != (rubbish_word(space) & word_mask(width)))
      status =
          radixlab_fail(CHECK_WRONG, "it wrote to element %zu of %s, which is in no segment to be sorted", i,
                        buffer_names[which]);
  device_free(RADIXLAB_CPU, found);
  return status;
}

/* A GPU sort that takes begins and ends keeps this promise for contiguous offsets too, as CUB does. */
static radixlab_status inspect_second_buffers(const arena *space) {
  const radixlab_impl *impl = space->impl;
  const bool like_cub = impl->device == RADIXLAB_GPU && impl->features & RADIXLAB_SEGMENT_ENDS;
  if (!space->job.ends && !(space->job.offsets && like_cub)) return RADIXLAB_OK;
  radixlab_job uncut = job_on_host(space);
  uncut.count_at = NULL;
  const radixlab_status status = inspect_rubbish(space, KEYS_ALT, &uncut);
  return status ? status : inspect_rubbish(space, VALUES_ALT, &uncut);
}

static radixlab_status judge_as(arena *space, const radixlab_job *job) {
  const bool selects = job->options & RADIXLAB_SELECT;
  void *keys = NULL, *values = selects ? NULL : space->input_values; /* the reference can do without those */
  radixlab_status status = device_allocate(RADIXLAB_CPU, space->buffers[KEYS].bytes, &keys);
  if (!status && selects) status = device_allocate(RADIXLAB_CPU, space->buffers[VALUES].bytes, &values);
  if (!status) status = download(space, keys, job->sorted_keys, space->buffers[KEYS].bytes);
  if (!status) status = download(space, values, job->sorted_values, space->buffers[VALUES].bytes);
  const sort_result result = {.job = job,
                              .input = space->input,
                              .keys = keys,
                              .values = values,
                              .unstable = space->impl->features & RADIXLAB_UNSTABLE,
                              .unsorted = space->impl->features & RADIXLAB_UNSORTED,
                              .second_buffers = ends_in_second_buffers(job),
                              .rubbish = rubbish_word(space)};
  if (!status) status = (selects ? judge_selection : judge)(&result);
  device_free(RADIXLAB_CPU, keys);
  if (selects) device_free(RADIXLAB_CPU, values);
  return status;
}

radixlab_status arena_judge(arena *space) {
  const radixlab_job job = job_on_host(space);
  radixlab_status status = arena_inspect(space);
  if (!status) status = judge_as(space, &job);
  return status ? status : inspect_second_buffers(space);
}

radixlab_status arena_judge_untouched(arena *space) {
  if (space->options & RADIXLAB_SELECT) {
    const radixlab_status status = inspect_rubbish(space, KEYS, NULL);
    return status ? status : inspect_rubbish(space, VALUES, NULL);
  }
  /* That is the right result of sorting no segments. */
  radixlab_job job = job_on_host(space);
  job.segment_count = 0;
  job.count_at = NULL;
  job.sorted_keys = job.keys;
  job.sorted_values = job.values;
  return judge_as(space, &job);
}
