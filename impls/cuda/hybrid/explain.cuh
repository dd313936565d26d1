// A plan as text, for radixlab_explain().
#pragma once

#include "cuda/hybrid/routes.cuh"
#include <string>

namespace radixlab::hybrid {

// `sort` is null for a selection, which has other limits.
std::string explanation(const Plan &plan, const Problem *sort);

} // namespace radixlab::hybrid
