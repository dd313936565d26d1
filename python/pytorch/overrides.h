// Kernels that stand in for PyTorch's own, for radixlab.torch.enable().
#pragma once

#include <cstdint>

namespace radixlab::pytorch {

// Returns whether they were on. Those for the CPU let the tests run without a GPU.
bool switch_overrides(bool gpu, bool on);

// How many calls they have run themselves and not left to PyTorch.
int64_t calls_taken();

} // namespace radixlab::pytorch
