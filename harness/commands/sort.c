/* radixlab sort: a file of keys in; the sorted keys, or the permutation that sorts them, out. */
#include "commands.h"
#include "input.h"
#include "machine/memory.h"
#include "messages.h"
#include "options.h"
#include "output.h"
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct sort_request {
  const char *path, *impl_name;
  bool argsort;
  radixlab_job job; /* all but what the file decides */
  read_options input;
  key_output output;
} sort_request;

enum { TYPE = 0x100, IMPL, DESCENDING, ARGSORT, BITS, BLOCK, THREADS };

static const struct argp_option sort_options[] = {
    {"type", TYPE, "T", 0, "u32, i32, f32, u64, i64 or f64; by default what the file holds", 0},
    {"impl", IMPL, "I", 0, "The sort to use; by default the fastest available for the size", 0},
    {"descending", DESCENDING, NULL, 0, "Largest first", 0},
    {"argsort", ARGSORT, NULL, 0, "Write the stable permutation, as i64 indexes from 0, instead of the keys",
     0},
    {"bits", BITS, "B:E", 0, "Sort stably by bits B to E-1 of the key alone", 0},
    {"block", BLOCK, "N", 0, "GPU threads a block", 0},
    {"threads", THREADS, "N", 0, "CPU threads at most", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
  sort_request *request = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &request->output;
    state->child_inputs[1] = &request->input;
    return 0;
  case TYPE:
    request->input.has_kind = true;
    request->input.kind = (key_kind)option_key_type("--type", text);
    return 0;
  case IMPL:
    request->impl_name = text;
    return 0;
  case DESCENDING:
    request->job.order = RADIXLAB_DESCENDING;
    return 0;
  case ARGSORT:
    request->argsort = true;
    return 0;
  case BITS:
    option_bits("--bits", text, &request->job.begin_bit, &request->job.end_bit);
    return 0;
  case BLOCK:
    request->job.block = (int)option_count("--block", text, 32, 1024);
    return 0;
  case THREADS:
    request->job.threads = (int)option_count("--threads", text, 1, 4096);
    return 0;
  case ARGP_KEY_ARG:
    if (request->path) argp_error(state, "one file at a time; -o names the output");
    request->path = text;
    return 0;
  case ARGP_KEY_NO_ARGS:
    if (isatty(STDIN_FILENO)) argp_error(state, "name a file, or pipe keys in");
    request->path = "-";
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static bool replaces_input(const sort_request *request) {
  struct stat from, to;
  const int failed =
      strcmp(request->path, "-") == 0 ? fstat(STDIN_FILENO, &from) : stat(request->path, &from);
  return !failed && S_ISREG(from.st_mode) && request->output.path && stat(request->output.path, &to) == 0 &&
         from.st_dev == to.st_dev && from.st_ino == to.st_ino;
}

static int check_request(sort_request *request, const key_file *file) {
  const key_kind written = request->argsort ? KEY_I64 : file->kind;
  if (replaces_input(request)) {
    if (file->other_columns)
      return fail(EXIT_USAGE, "%s has other columns, which writing over it would lose: give -o another name",
                  request->output.path);
    if (!request->output.format_given) request->output.format = file->format;
  }
  if (request->job.end_bit > 8 * (int)kind_bytes(file->kind))
    return fail(EXIT_USAGE, "--bits %d:%d passes the end of these %s keys; --type chooses a wider one",
                request->job.begin_bit, request->job.end_bit, kind_name(file->kind));
  if (!file->count) note("note: the input holds no keys");
  if (request->output.format == FORMAT_RAW && !request->input.has_kind && !request->argsort)
    note("note: the raw output holds %s keys", kind_name(written));
  return check_output_kind(&request->output, written);
}

static int sort_keys(const radixlab_impl *impl, const radixlab_job *job) {
  const radixlab_status status = radixlab_sort_host(impl, job);
  return status == RADIXLAB_OK ? EXIT_DONE : fail_library(status);
}

/* Sorts with 32-bit indexes where they suffice, since that is faster, and widens them afterwards. */
static int sort_indexes(const radixlab_impl *impl, radixlab_job *job, uint64_t *indexes) {
  const key_kind kind = job->count <= UINT32_MAX ? KEY_U32 : KEY_U64;
  job->value_type = kind == KEY_U32 ? RADIXLAB_VALUES_U32 : RADIXLAB_VALUES_U64;
  job->values = indexes;
  for (size_t i = 0; i < job->count; i++) kind_store(kind, indexes, i, i);
  const int status = sort_keys(impl, job);
  for (size_t i = job->count; kind == KEY_U32 && i--;) {
    uint32_t index;
    memcpy(&index, (const char *)indexes + i * sizeof index, sizeof index); /* the two widths alias */
    indexes[i] = index;
  }
  return status;
}

static int sort_and_write(sort_request *request, const radixlab_impl *impl, const key_file *file) {
  radixlab_job *job = &request->job;
  job->key_type = (radixlab_key_type)file->kind;
  job->count = file->count;
  job->keys = file->keys;
  if (!request->argsort) {
    const int status = sort_keys(impl, job);
    return status ? status : finish_key_output(&request->output, file->kind, file->keys, file->count);
  }
  const size_t needed = 2 * file->count * (kind_bytes(file->kind) + sizeof(uint64_t));
  uint64_t *indexes = needed <= memory_limit() ? malloc((file->count + 1) * sizeof *indexes) : NULL;
  if (!indexes) return fail(EXIT_MACHINE, "out of memory for %zu indexes", file->count);
  int status = sort_indexes(impl, job, indexes);
  if (!status) status = finish_key_output(&request->output, KEY_I64, indexes, file->count);
  free(indexes);
  return status;
}

int command_sort(int argc, char **argv) {
  const struct argp_child children[] = {
      {&output_argp, 0, NULL, 0}, {&input_argp, 0, "The input file:", 1}, {&plugin_argp, 0, NULL, 0}, {0}};
  const struct argp parser = {
      .options = sort_options,
      .parser = parse_option,
      .args_doc = "[FILE]",
      .doc = "Sorts the keys in a .npy, raw, SOSD, text, CSV or TSV file, or in standard input.",
      .children = children};
  sort_request request = {.job = radixlab_job_init(RADIXLAB_U32, 0)};
  argp_parse(&parser, argc, argv, 0, NULL, &request);

  const radixlab_impl *impl = request.impl_name ? option_impl("--impl", request.impl_name) : NULL;
  if (impl && radixlab_available(impl) != RADIXLAB_OK)
    return fail(EXIT_MACHINE, "--impl %s is unavailable: %s", impl->name, radixlab_last_error());
  key_file file = {0};
  int status = open_key_output(&request.output);
  if (!status) status = load_keys(request.path, &request.input, &file);
  if (!status) status = check_request(&request, &file);
  if (!status) status = sort_and_write(&request, impl, &file);
  free(file.keys);
  return status;
}
