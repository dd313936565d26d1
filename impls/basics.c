/* The version, the error message and the types' sizes and names. */
#include "key_types.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[512];

const char *radixlab_version(void) { return RADIXLAB_VERSION; }

const char *radixlab_last_error(void) { return message; }

radixlab_status radixlab_fail(radixlab_status status, const char *format, ...) {
  char text[sizeof message]; /* an argument may be the previous message */
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  memcpy(message, text, strlen(text) + 1);
  return status;
}

size_t radixlab_key_bytes(radixlab_key_type type) { return key_traits_of(type).bytes; }

size_t radixlab_value_bytes(radixlab_value_type type) {
  return type == RADIXLAB_VALUES_U64 ? 8 : type == RADIXLAB_VALUES_U32 ? 4 : 0;
}

const char *radixlab_key_name(radixlab_key_type type) { return key_traits_of(type).name; }

const char *radixlab_value_name(radixlab_value_type type) {
  static const char *const names[RADIXLAB_VALUE_TYPES] = {"none", "u32", "u64"};
  return (unsigned)type < RADIXLAB_VALUE_TYPES ? names[type] : NULL;
}
