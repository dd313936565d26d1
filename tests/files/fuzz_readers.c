/* The libFuzzer target for every reader. Besides not crashing, a reader must explain each refusal in one
 * line, and whatever it accepts must survive being written in each format and read again. */
#include "fuzz_readers.h"
#include "key_file.h"
#include <stdlib.h>

static void require(bool holds, const char *promise) {
  if (holds) return;
  fprintf(stderr, "broken promise: %s\n", promise);
  abort();
}

static void check_message(const char *text) {
  require(*text && !strchr(text, '\n'), "a message is one line");
}

static bool read_bytes(const void *bytes, size_t size, const char *name, const read_options *options,
                       key_file *file) {
  FILE *stream = fmemopen((void *)bytes, size, "r");
  file_problem problem = {0};
  const bool done = read_keys(stream, name, options, file, &problem);
  fclose(stream);
  if (!done) check_message(problem.text);
  return done;
}

static void check_round_trip(const key_file *file, file_format format) {
  char *bytes = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&bytes, &size);
  const key_file plain = {
      .type = file->type, .count = file->count, .keys = file->keys, .format = format, .separator = ','};
  require(write_keys(stream, &plain), "keys can be written");
  fclose(stream);
  const read_options options = {.has_format = true, .format = format, .has_type = true, .type = file->type};
  key_file again;
  require(read_bytes(bytes, size, "a.csv", &options, &again), "what we write, we read");
  require(again.count == file->count &&
              memcmp(again.keys, file->keys, file->count * type_bytes(file->type)) == 0,
          "every bit survives");
  free(again.keys);
  free(bytes);
}

static unsigned digit(uint8_t byte, unsigned choices) { return (uint8_t)(byte - '0') % choices; }

static read_options options_from(const uint8_t *data) {
  static const char *const columns[] = {NULL, "1", "2", "key"};
  static const read_options text_rules[] = {
      {0},
      {.decimal = '.'},
      {.decimal = ','},
      {.header = HEADER_PRESENT},
      {.header = HEADER_ABSENT},
      {.skip_lines = 2},
      {.skip_empty = true},
      {.separator = ' '},
      {.empty_as_nan = true},
      {.whole_matrix = true},
  };
  read_options options = text_rules[digit(data[3], 10)];
  options.has_type = digit(data[1], RADIXLAB_KEY_TYPES + 1);
  if (options.has_type) options.type = (radixlab_key_type)(digit(data[1], RADIXLAB_KEY_TYPES + 1) - 1);
  options.column = columns[digit(data[2], 4)];
  options.byte_limit = 4096;
  options.want_checksum = true;
  options.in_place = options.counts_rows = data[0] & 0x40;
  options.note = check_message;
  return options;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const names[] = {"", "a.csv", "a.npy", "a.bin", "a_uint32", "a_uint64"};
  if (size < OPTION_BYTES) return 0;
  const read_options options = options_from(data);
  key_file file;
  if (!read_bytes(data + OPTION_BYTES, size - OPTION_BYTES, names[digit(data[0], 6)], &options, &file))
    return 0;
  for (int format = 0; format < FORMAT_UNKNOWN; format++) check_round_trip(&file, (file_format)format);
  free(file.heading);
  free(file.keys);
  return 0;
}
