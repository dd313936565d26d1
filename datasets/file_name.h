/* The formats of files of keys, and what a file's name promises about its content. */
#ifndef RADIXLAB_DATASETS_FILE_NAME_H
#define RADIXLAB_DATASETS_FILE_NAME_H

#include "keys.h"

typedef enum file_format { FORMAT_NPY, FORMAT_RAW, FORMAT_SOSD, FORMAT_TEXT, FORMAT_UNKNOWN } file_format;

/* The format that a file's name promises, if any. */
file_format format_of_name(const char *name);

/* Whether a name promises a format that we cannot write, such as .npz or .gz. */
bool is_foreign_name(const char *name);

/* The type that a name gives a SOSD file (_uint32, _uint64) or a raw one (such as .u32 or .bf16), if any. */
bool type_of_name(const char *name, file_format format, radixlab_key_type *type);

/* What goes between the columns of text written under this name: .csv, .tsv, or else a space. */
char separator_of_name(const char *name);

#endif
