/* The sweeps of `run --preset`. */
#ifndef RADIXLAB_PLAN_PRESETS_H
#define RADIXLAB_PLAN_PRESETS_H

#include "plan.h"

typedef enum preset_target {
  FOR_GPU,
  FOR_CPU,
  FOR_GPU_ARGSORT,
  FOR_CPU_ARGSORT,
  FOR_GPU_SELECT,
  FOR_CPU_SELECT,
  FOR_INPUTS,
  FOR_MIRROR,
  END_OF_PRESET
} preset_target;

typedef struct preset_sweep {
  preset_target target;
  const char *axes[AXES]; /* a null AXIS_IMPL is every sort of the target; plugins join in any case */
  const char *small_host_sizes;
  double time_cap, sort_cap;
} preset_sweep;

extern const char *const preset_names[];
extern const preset_sweep *const presets[];

const operation *preset_operation(const preset_sweep *preset);

/* Fills in the axes that the user's sweep leaves open, and keeps those of its sorts that the preset's has. */
void preset_apply(const preset_sweep *preset, const machine *m, sweep *s);

sampling preset_sampling(const preset_sweep *preset, sampling usual);

#endif
