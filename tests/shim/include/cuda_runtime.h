/* Stands in for CUDA's header, so that kernels compile as plain C++ and run on the CPU. */
#ifndef RADIXLAB_SHIM_CUDA_RUNTIME_H
#define RADIXLAB_SHIM_CUDA_RUNTIME_H

#include "cuda_runtime_api.h"

#ifdef __cplusplus
#include "shim/intrinsics.h"
#include "shim/language.h"
#include "shim/launch.h"
#include "shim/threads.h"
#endif

#endif
