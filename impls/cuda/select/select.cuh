// Selection: a slice of each segment's stable sort. docs/selection.md has the whole story.
#pragma once

#include "cuda/hybrid/plan.cuh"

namespace radixlab::selection {

// These take a resolved job with RADIXLAB_SELECT. The first chooses the route, and adds it.
void add(hybrid::Plan &plan, const radixlab_job &job);
// The most that add() takes for the job, or for one with fewer keys, fewer bits or a smaller k.
size_t scratch_bytes(const radixlab_job &job, const hybrid::Policy &policy);

} // namespace radixlab::selection
