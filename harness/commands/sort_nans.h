/* `sort --nans last`. The library orders NaNs by their bits, so each is replaced by the greatest NaN for the
 * sort. They then tie, and a stable sort leaves them in their first order, in which they are put back. */
#ifndef RADIXLAB_COMMANDS_SORT_NANS_H
#define RADIXLAB_COMMANDS_SORT_NANS_H

#include "key_file.h"

size_t count_nans(const key_file *file);

/* Whether the library would order these NaNs unlike NumPy: one is negative, or two differ. */
bool nans_are_ordered_by_bits(const key_file *file);

/* Exchanges the file's NaNs, in order, with saved[0..count_nans()). */
void swap_nans(const key_file *file, void *saved);

/* An array of so many of the greatest NaN, for the caller to free; null if there is no memory. */
void *greatest_nans(radixlab_key_type type, size_t count);

#endif
