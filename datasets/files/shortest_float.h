/* A float as the shortest text that reads back the same. They return its length, and add no zero byte. */
#ifndef RADIXLAB_DATASETS_SHORTEST_FLOAT_H
#define RADIXLAB_DATASETS_SHORTEST_FLOAT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

size_t shortest_f32(float value, char *text, size_t capacity);
size_t shortest_f64(double value, char *text, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
