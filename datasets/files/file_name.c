#include "file_name.h"

static bool has_extension(const char *name, const char *const *extensions) {
  const char *dot = strrchr(basename(name), '.');
  for (; dot && *extensions; extensions++)
    if (strcasecmp(dot + 1, *extensions) == 0) return true;
  return false;
}

bool type_of_name(const char *name, file_format format, radixlab_key_type *type) {
  for (radixlab_key_type each = 0; format == FORMAT_RAW && (int)each < RADIXLAB_KEY_TYPES; each++) {
    if (!has_extension(name, (const char *const[]){type_name(each), NULL})) continue;
    *type = each;
    return true;
  }
  const bool narrow = strstr(basename(name), "_uint32"), wide = strstr(basename(name), "_uint64");
  if (format != FORMAT_SOSD || narrow == wide) return false;
  *type = wide ? RADIXLAB_U64 : RADIXLAB_U32;
  return true;
}

file_format format_of_name(const char *name) {
  static const char *const npy[] = {"npy", NULL}, *const text[] = {"txt", "csv", "tsv", NULL};
  static const char *const raw[] = {"bin", "raw", NULL};
  radixlab_key_type type;
  if (has_extension(name, npy)) return FORMAT_NPY;
  if (has_extension(name, text)) return FORMAT_TEXT;
  if (has_extension(name, raw) || type_of_name(name, FORMAT_RAW, &type)) return FORMAT_RAW;
  return type_of_name(name, FORMAT_SOSD, &type) ? FORMAT_SOSD : FORMAT_UNKNOWN;
}

bool is_foreign_name(const char *name) {
  static const char *const foreign[] = {"npz", "gz",      "zst", "xz", "bz2", "zip",  "xlsx", "xls",
                                        "ods", "parquet", "h5",  "pt", "mat", "json", NULL};
  return has_extension(name, foreign);
}

char separator_of_name(const char *name) {
  if (has_extension(name, (const char *const[]){"csv", NULL})) return ',';
  return has_extension(name, (const char *const[]){"tsv", NULL}) ? '\t' : ' ';
}
