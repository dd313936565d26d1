#include "file_name.h"

static bool has_extension(const char *name, const char *const *extensions) {
  const char *dot = strrchr(basename(name), '.');
  for (; dot && *extensions; extensions++)
    if (strcasecmp(dot + 1, *extensions) == 0) return true;
  return false;
}

bool kind_of_name(const char *name, file_format format, radixlab_key_type *kind) {
  for (radixlab_key_type each = 0; format == FORMAT_RAW && (int)each < RADIXLAB_KEY_TYPES; each++) {
    if (!has_extension(name, (const char *const[]){kind_name(each), NULL})) continue;
    *kind = each;
    return true;
  }
  const bool narrow = strstr(basename(name), "_uint32"), wide = strstr(basename(name), "_uint64");
  if (format != FORMAT_SOSD || narrow == wide) return false;
  *kind = wide ? RADIXLAB_U64 : RADIXLAB_U32;
  return true;
}

file_format format_of_name(const char *name) {
  static const char *const npy[] = {"npy", NULL}, *const text[] = {"txt", "csv", "tsv", NULL};
  static const char *const raw[] = {"bin", "raw", NULL};
  radixlab_key_type kind;
  if (has_extension(name, npy)) return FORMAT_NPY;
  if (has_extension(name, text)) return FORMAT_TEXT;
  if (has_extension(name, raw) || kind_of_name(name, FORMAT_RAW, &kind)) return FORMAT_RAW;
  return kind_of_name(name, FORMAT_SOSD, &kind) ? FORMAT_SOSD : FORMAT_UNKNOWN;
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
