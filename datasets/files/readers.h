/* One reader for each format. Each fills in the file's type, count and keys, or refuses the source. */
#ifndef RADIXLAB_DATASETS_READERS_H
#define RADIXLAB_DATASETS_READERS_H

#include "source.h"

bool read_npy(source *in, key_file *file);
bool read_raw(source *in, const char *name, key_file *file);
bool read_sosd(source *in, const char *name, key_file *file);
bool read_text(source *in, const char *name, key_file *file);

#endif
