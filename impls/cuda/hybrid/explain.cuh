// A plan as text, for radixlab_explain().
#pragma once

#include "cuda/hybrid/routes.cuh"
#include <string>

namespace radixlab::hybrid {

std::string explanation(const Plan &plan, const Problem &problem);

} // namespace radixlab::hybrid
