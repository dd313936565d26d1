/* The kernels of torch.ops.radixlab, whose schemas are in radixlab/_torch_operators.py. */
#ifndef RADIXLAB_PYTHON_PYTORCH_OPERATORS_H
#define RADIXLAB_PYTHON_PYTORCH_OPERATORS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Call it once, after PyTorch has been imported. Returns null, or why it failed. */
const char *register_torch_kernels(void);

#ifdef __cplusplus
}
#endif

#endif
