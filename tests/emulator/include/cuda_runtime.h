/* Stands in for CUDA's header, so that kernels compile as plain C++ and run on the CPU. */
#ifndef RADIXLAB_EMULATOR_CUDA_RUNTIME_H
#define RADIXLAB_EMULATOR_CUDA_RUNTIME_H

#include "cuda_runtime_api.h"

#ifdef __cplusplus
#include "emulator/intrinsics.h"
#include "emulator/language.h"
#include "emulator/launch.h"
#include "emulator/threads.h"
#endif

#endif
