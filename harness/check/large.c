/* Cases that overflow 32-bit and 30-bit counters. Their keys never leave the device that sorts them. */
#include "arena.h"
#include "gpu.h"
#include "inputs.h"
#include "machine/device.h"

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

radixlab_status run_large_case(const radixlab_impl *impl, const radixlab_job *job, size_t input) {
  if (job->value_type == RADIXLAB_VALUES_U32 && job->count > UINT32_MAX)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "u32 values cannot number %zu keys", job->count);
  arena space;
  radixlab_status status = arena_open(&space, impl, job, &(arena_plan){.scenario = SCENARIO_LARGE});
  if (!status) status = sort_formula(&space, (formula_kind)(input - input_of(PATTERN_COUNTDOWN)));
  arena_close(&space);
  return status;
}
