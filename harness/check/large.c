/* Cases that overflow 32-bit and 30-bit counters. Their keys never leave the device that sorts them. */
#include "arena.h"
#include "gpu.h"
#include "inputs.h"
#include "machine/device.h"
#include "ops/verify_selection.h"
#include "reference.h"

static radixlab_status fill(radixlab_device where, const formula *f) {
  if (where == RADIXLAB_GPU) return gpu_formula_fill(f);
#pragma omp parallel for
  for (size_t i = 0; i < f->count; i++) formula_fill_one(f, i);
  return RADIXLAB_OK;
}

static radixlab_status verify(radixlab_device where, const formula *f, formula_faults *faults) {
  if (where == RADIXLAB_GPU) return gpu_formula_verify(f, faults);
  unsigned long long misplaced = 0, checksum = 0;
#pragma omp parallel for reduction(+ : misplaced, checksum)
  for (size_t i = 0; i < f->count; i++) {
    const formula_faults found = formula_verify_one(f, i);
    misplaced += found.misplaced;
    checksum += found.checksum;
  }
  *faults = (formula_faults){misplaced, checksum};
  return RADIXLAB_OK;
}

static radixlab_status sort_formula(arena *space, formula_kind kind) {
  radixlab_job *job = &space->job;
  formula f = {.kind = kind,
               .count = job->count,
               .key_bytes = radixlab_key_bytes(job->key_type),
               .value_bytes = radixlab_value_bytes(job->value_type),
               .keys = job->keys,
               .values = job->values,
               .row_length = job->row_length,
               .unstable = space->impl->features & RADIXLAB_UNSTABLE};
  radixlab_status status = fill(space->impl->device, &f);
  if (!status && job->options & RADIXLAB_ARGSORT)
    status = device_fill(space->impl->device, job->values, 0xff, space->buffers[VALUES].bytes, NULL);
  if (!status) status = device_fill(space->impl->device, job->scratch, 0xff, job->scratch_bytes, NULL);
  if (!status) status = radixlab_sort(space->impl, job);
  if (!status) status = arena_inspect(space);
  f.keys = job->sorted_keys;
  f.values = job->sorted_values;
  formula_faults faults = {0, 0};
  if (!status) status = verify(space->impl->device, &f, &faults);
  if (faults.misplaced)
    return radixlab_fail(CHECK_WRONG, "%llu keys or values are misplaced", faults.misplaced);
  if (faults.checksum)
    return radixlab_fail(CHECK_WRONG, "the keys are in order, but they are not the input's keys");
  return status;
}

/* The keys are unsigned and whole. */
static radixlab_status judge_large_selection(const arena *space) {
  const radixlab_job *job = &space->job;
  const radixlab_device where = space->impl->device;
  specimen s = {.keys = job->keys,
                .values = job->values,
                .count = job->count,
                .key_bytes = radixlab_key_bytes(job->key_type),
                .value_bytes = radixlab_value_bytes(job->value_type),
                .key_type = job->key_type,
                .descending = job->order == RADIXLAB_DESCENDING,
                .unstable = space->impl->features & RADIXLAB_UNSTABLE,
                .row_length = job->row_length,
                .segment_count = count_segments(job),
                .indexed = job->keys_in,
                .slice = {job->first, job->k, space->impl->features & RADIXLAB_UNSORTED, NULL}};
  uint64_t misplaced = NOWHERE;
  radixlab_status status =
      device_allocate(where, selection_tally_bytes(s.count, s.segment_count), &s.slice.tallies);
  if (!status && job->k) status = examine_selection(where, &s, NULL, &misplaced);
  device_free(where, s.slice.tallies);
  if (status || misplaced == NOWHERE) return status;
  return radixlab_fail(CHECK_WRONG, "the selection from segment %zu is not that slice of its sort",
                       (size_t)misplaced / job->k);
}

static radixlab_status select_from_formula(arena *space, formula_kind kind) {
  radixlab_job *job = &space->job;
  const radixlab_device where = space->impl->device;
  const formula f = {.kind = kind,
                     .count = job->count,
                     .key_bytes = radixlab_key_bytes(job->key_type),
                     .keys = arena_buffer(space, KEYS_IN)};
  radixlab_status status = f.keys ? fill(where, &f) : RADIXLAB_OK;
  for (size_t i = 0; i <= SCRATCH && !status; i++)
    if (i != KEYS_IN)
      status = device_fill(where, arena_buffer(space, i), 0xa5, space->buffers[i].bytes, NULL);
  if (!status) status = radixlab_sort(space->impl, job);
  if (!status) status = arena_inspect(space);
  /* Made again, so that a selection cannot pass by changing its input. */
  if (!status && f.keys) status = fill(where, &f);
  return status ? status : judge_large_selection(space);
}

radixlab_status run_large_case(const radixlab_impl *impl, const radixlab_job *job, size_t input) {
  const bool selects = job->options & RADIXLAB_SELECT;
  if (!selects && job->value_type == RADIXLAB_VALUES_U32 && job->count > UINT32_MAX)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "u32 values cannot number %zu keys", job->count);
  arena space;
  radixlab_status status = arena_open(&space, impl, job, &(arena_plan){.scenario = SCENARIO_LARGE});
  if (!status)
    status = (selects ? select_from_formula
                      : sort_formula)(&space, (formula_kind)(input - input_of(PATTERN_COUNTDOWN)));
  arena_close(&space);
  return status;
}
