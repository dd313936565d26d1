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

static const char *const buffer_names[BUFFERS] = {"keys", "keys_alt", "values", "values_alt", "scratch"};

static void *start_of(const guarded *buffer) {
  return buffer->allocation ? buffer->allocation + buffer->before : NULL;
}

static radixlab_status allocate(const arena *space, guarded *buffer, size_t bytes, size_t guard,
                                size_t shift) {
  if (!bytes) return RADIXLAB_OK;
  const radixlab_device where = space->impl->device;
  void *memory = NULL, *stream = space->job.stream;
  radixlab_status status = device_allocate(where, guard + shift + bytes + guard, &memory);
  if (status) return status;
  *buffer = (guarded){memory, guard + shift, bytes, guard};
  status = device_fill(where, memory, GUARD_FILL, buffer->before, stream);
  return status ? status : device_fill(where, (char *)start_of(buffer) + bytes, GUARD_FILL, guard, stream);
}

/* Linux grants memory that it does not have, and kills the process that uses it. */
static radixlab_status check_host_memory(const arena *space, check_scenario scenario) {
  const radixlab_job *job = &space->job;
  const size_t element = radixlab_key_bytes(job->key_type) + radixlab_value_bytes(job->value_type);
  const size_t copies = (space->impl->device == RADIXLAB_CPU ? 2 : 0) + (scenario == SCENARIO_LARGE ? 0 : 3);
  if (copies * element * job->count <= key_memory_limit()) return RADIXLAB_OK;
  return radixlab_fail(RADIXLAB_NO_MEMORY, "%zu keys do not fit in host memory", job->count);
}

radixlab_status arena_open(arena *space, const radixlab_impl *impl, const radixlab_job *given,
                           check_scenario scenario) {
  *space = (arena){.impl = impl, .job = *given};
  radixlab_job *job = &space->job;
  radixlab_status status = radixlab_scratch_bytes(impl, job, &job->scratch_bytes);
  if (!status) status = check_host_memory(space, scenario);
  if (!status && (scenario == SCENARIO_STREAMS || scenario == SCENARIO_GRAPH))
    status = device_stream_create(impl->device, &job->stream);

  const size_t guard = scenario == SCENARIO_EXACT || ASAN_GUARDS ? 0 : GUARD_BYTES;
  const bool shifted = scenario >= SCENARIO_SHIFT_1 && scenario <= SCENARIO_SHIFT_3;
  for (size_t i = KEYS; i <= VALUES_ALT && !status; i++) {
    const size_t element =
        i < VALUES ? radixlab_key_bytes(job->key_type) : radixlab_value_bytes(job->value_type);
    const size_t shift = shifted ? (scenario - SCENARIO_SHIFT_1 + i) % 3 + 1 : 0; /* they differ, too */
    status = allocate(space, &space->buffers[i], job->count * element, guard, shift * element);
  }
  /* Aligning scratch that starts one byte in uses up all the slack, so the guard zone follows at once. */
  if (!status) status = allocate(space, &space->buffers[SCRATCH], job->scratch_bytes, guard, 1);

  job->keys = start_of(&space->buffers[KEYS]);
  job->keys_alt = start_of(&space->buffers[KEYS_ALT]);
  job->values = start_of(&space->buffers[VALUES]);
  job->values_alt = start_of(&space->buffers[VALUES_ALT]);
  job->scratch = start_of(&space->buffers[SCRATCH]);
  return status;
}

void arena_close(arena *space) {
  if (!space->impl) return;
  for (size_t i = 0; i < BUFFERS; i++) device_free(space->impl->device, space->buffers[i].allocation);
  device_stream_destroy(space->impl->device, space->job.stream);
  device_free(RADIXLAB_CPU, space->input);
  device_free(RADIXLAB_CPU, space->input_values);
}

radixlab_status arena_load(arena *space, size_t input, uint64_t seed) {
  const radixlab_job *job = &space->job;
  const radixlab_device where = space->impl->device;
  const size_t key_bytes = space->buffers[KEYS].bytes, value_bytes = space->buffers[VALUES].bytes;
  radixlab_status status = RADIXLAB_OK;
  if (!space->input) status = device_allocate(RADIXLAB_CPU, key_bytes, &space->input);
  if (!status && !space->input_values)
    status = device_allocate(RADIXLAB_CPU, value_bytes, &space->input_values);
  if (status) return status;
  make_input(job, input, seed, space->input, space->input_values);

  const int rubbish = (const int[]){0xff, 0xa5, 0x41}[(job->count + seed) % 3];
  for (size_t i = 0; i < BUFFERS && !status; i++)
    if (i != KEYS && i != VALUES)
      status =
          device_fill(where, start_of(&space->buffers[i]), rubbish, space->buffers[i].bytes, job->stream);
  if (!status) status = device_copy(where, job->keys, space->input, key_bytes, job->stream);
  if (!status) status = device_copy(where, job->values, space->input_values, value_bytes, job->stream);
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

radixlab_status arena_inspect(const arena *space) {
  const radixlab_job *job = &space->job;
  radixlab_status status = device_wait(space->impl->device, job->stream);
  for (size_t i = 0; i < 2 * BUFFERS && !status; i++) status = inspect_guard(space, i / 2, i % 2);
  if (status) return status;

  const bool keys_moved = job->sorted_keys != job->keys;
  const bool values_moved = job->values && job->sorted_values != job->values;
  if ((keys_moved && job->sorted_keys != job->keys_alt) ||
      (values_moved && job->sorted_values != job->values_alt))
    return radixlab_fail(CHECK_WRONG, "sorted_keys or sorted_values is neither of its two buffers");
  const bool whole = !job->begin_bit && (job->end_bit == RADIXLAB_ALL_BITS ||
                                         (size_t)job->end_bit == 8 * radixlab_key_bytes(job->key_type));
  if (whole && (keys_moved || values_moved) && space->impl->features & RADIXLAB_IN_PLACE)
    return radixlab_fail(CHECK_WRONG,
                         "it declares RADIXLAB_IN_PLACE, but the result is in the second buffer");
  return RADIXLAB_OK;
}

radixlab_status arena_judge(arena *space) {
  const radixlab_job *job = &space->job;
  void *keys = NULL, *values = space->input_values; /* the reference can do without the input's values */
  radixlab_status status = arena_inspect(space);
  if (!status) status = device_allocate(RADIXLAB_CPU, space->buffers[KEYS].bytes, &keys);
  if (!status) status = download(space, keys, job->sorted_keys, space->buffers[KEYS].bytes);
  if (!status) status = download(space, values, job->sorted_values, space->buffers[VALUES].bytes);
  if (!status) status = judge(&(sort_result){job, space->input, keys, values});
  device_free(RADIXLAB_CPU, keys);
  return status;
}
