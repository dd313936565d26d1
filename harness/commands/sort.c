/* radixlab sort: a file of keys in; the sorted keys, or the permutation that sorts them, out. */
#include "commands.h"
#include "input.h"
#include "machine/memory.h"
#include "messages.h"
#include "options.h"
#include "output.h"
#include "sort_offsets.h"
#include "sort_top.h"
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum nan_order { NANS_BY_BITS, NANS_LAST, NANS_UNSTATED } nan_order;

typedef struct sort_request {
  const char *path, *offsets_path, *impl_name;
  const radixlab_impl *impl; /* null for the fastest */
  bool argsort, has_top;
  size_t top;
  nan_order nans;
  radixlab_job job;
  read_options input;
  key_output output;
} sort_request;

enum { TYPE = 0x100, IMPL, DESCENDING, ARGSORT, TOP, NANS, EACH_ROW, OFFSETS, BITS, BLOCK, THREADS };

static const struct argp_option sort_options[] = {
    {"type", TYPE, "T", 0, KEY_TYPE_NAMES "; by default what the file holds", 0},
    {"impl", IMPL, "I", 0, "The sort to use; by default the fastest available for the size", 0},
    {"descending", DESCENDING, NULL, 0, "Largest first", 0},
    {"argsort", ARGSORT, NULL, 0, "Write the stable permutation, as i64 indexes from 0, instead of the keys",
     0},
    {"top", TOP, "K", 0,
     "Write only the first K of the result, or of each row or segment; with --descending, the K largest", 0},
    {"nans", NANS, "WHERE", 0,
     "last (the default without --bits): all tied, above infinity, as in NumPy; bits: by sign and bits, as "
     "in CUB",
     0},
    {"each-row", EACH_ROW, NULL, 0, "Sort each row of a two-dimensional .npy file", 0},
    {"offsets", OFFSETS, "FILE", 0, "Sort each segment, from one offset in FILE to the next", 0},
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
    request->input.has_type = true;
    request->input.type = option_key_type("--type", text);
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
  case TOP:
    request->has_top = true;
    request->top = option_count("--top", text, 0, SIZE_MAX);
    return 0;
  case NANS:
    request->nans = (nan_order)option_choice("--nans", text, nans_names);
    return 0;
  case EACH_ROW:
    request->input.whole_matrix = true;
    return 0;
  case OFFSETS:
    if (request->offsets_path) argp_error(state, "--offsets is given twice");
    request->offsets_path = text;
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
  case ARGP_KEY_END:
    if (request->input.whole_matrix && (request->offsets_path || request->input.column))
      argp_error(state, "--each-row cannot be combined with --offsets or --column");
    if (request->offsets_path && strcmp(request->offsets_path, "-") == 0 && strcmp(request->path, "-") == 0)
      argp_error(state, "standard input cannot hold both the keys and the offsets");
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static bool is_output(const sort_request *request, const char *path) {
  struct stat from, to;
  const int failed = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &from) : stat(path, &from);
  return !failed && S_ISREG(from.st_mode) && request->output.path && stat(request->output.path, &to) == 0 &&
         from.st_dev == to.st_dev && from.st_ino == to.st_ino;
}

static int refuse_to_lose(const sort_request *request, const char *what) {
  return fail(EXIT_USAGE, "writing over %s would lose its %s: give -o another name", request->output.path,
              what);
}

/* Settles what the options alone decide, before anything is read. */
static int prepare_request(sort_request *request) {
  const radixlab_impl *impl = request->impl_name ? option_impl("--impl", request->impl_name) : NULL;
  if (impl && radixlab_available(impl) != RADIXLAB_OK)
    return fail(EXIT_MACHINE, "--impl %s is unavailable: %s", impl->name, radixlab_last_error());
  request->impl = impl;
  read_options *input = &request->input;
  input->counts_rows = request->argsort;
  input->in_place = is_output(request, request->path);
  if (input->in_place && (request->argsort || request->has_top)) return refuse_to_lose(request, "keys");
  if (request->offsets_path && is_output(request, request->offsets_path))
    return refuse_to_lose(request, "offsets");
  if (request->job.end_bit != RADIXLAB_ALL_BITS)
    input->narrow_types = ~0U;
  else if (input->in_place)
    input->narrow_types = impl ? impl->key_types : ~0U;
  return EXIT_DONE;
}

/* The first NaN from this index on, or the count if there is none. */
static size_t next_nan(const key_file *file, size_t index) {
  const key_traits type = type_traits(file->type);
  if (type.reads_as != KEY_FLOAT) return file->count;
  while (index < file->count && !key_is_nan(type, word_at(file->keys, type.bytes, index))) index++;
  return index;
}

/* Whether CUB's order of these NaNs is not NumPy's: one is negative, or two differ. */
static bool nans_are_ordered_by_bits(const key_file *file) {
  const size_t first = next_nan(file, 0);
  for (size_t i = first; i < file->count; i = next_nan(file, i + 1)) {
    const uint64_t nan = type_load(file->type, file->keys, i);
    if (nan & type_sign_bit(file->type) || nan != type_load(file->type, file->keys, first)) return true;
  }
  return false;
}

static int check_request(sort_request *request, const key_file *file) {
  const radixlab_key_type written = request->argsort ? RADIXLAB_I64 : file->type;
  if (request->input.in_place) {
    if (!request->output.format_given) request->output.format = file->format;
    if (file->other_columns) return refuse_to_lose(request, "other columns");
    if (file->heading && *file->heading && request->output.format != FORMAT_TEXT)
      return refuse_to_lose(request, "heading");
  }
  if (request->job.end_bit > 8 * (int)type_bytes(file->type))
    return fail(EXIT_USAGE, "--bits %d:%d passes the end of these %s keys; --type chooses a wider one",
                request->job.begin_bit, request->job.end_bit, type_name(file->type));
  const int end_bit = request->job.end_bit;
  const bool whole_keys =
      end_bit == RADIXLAB_ALL_BITS || end_bit - request->job.begin_bit == 8 * (int)type_bytes(file->type);
  if (request->nans == NANS_UNSTATED) request->nans = whole_keys ? NANS_LAST : NANS_BY_BITS;
  if (request->nans == NANS_LAST && type_is_float(file->type) && !whole_keys)
    return fail(EXIT_USAGE, "--nans last orders whole keys, so it cannot be combined with --bits");
  if (request->nans == NANS_LAST && request->impl && !(request->impl->features & RADIXLAB_TAKES_NANS_LAST) &&
      nans_are_ordered_by_bits(file))
    return fail(EXIT_USAGE, "%s does not put NaNs last: give --nans bits, or another --impl",
                request->impl->name);
  if (!file->count) note("note: the input holds no keys");
  if (request->output.format == FORMAT_RAW && !request->input.has_type && !request->argsort)
    note("note: the raw output holds %s keys", type_name(written));
  return check_output_type(&request->output, written);
}

static void describe_job(sort_request *request, const key_file *file, const key_file *offsets) {
  radixlab_job *job = &request->job;
  job->key_type = file->type;
  job->count = file->count;
  job->keys = file->keys;
  if (request->input.whole_matrix) job->row_length = file->columns;
  if (offsets->count) {
    job->offsets = offsets->keys;
    job->segment_count = offsets->count - 1;
    job->offset_type = offsets->type == RADIXLAB_U32 ? RADIXLAB_VALUES_U32 : RADIXLAB_VALUES_U64;
  }
  if (request->argsort) job->value_type = RADIXLAB_VALUES_U64;
  /* Ask no more than is needed, so that any --impl will do where it can. */
  if (request->argsort && (!request->impl || request->impl->features & RADIXLAB_TAKES_ARGSORT))
    job->options |= RADIXLAB_ARGSORT;
  if (request->nans == NANS_LAST && nans_are_ordered_by_bits(file)) job->options |= RADIXLAB_NANS_LAST;
}

/* Numbers each key from the start of its segment, as values for a sort that has no argsort of its own. */
static void number_keys(const radixlab_job *job) {
  uint64_t *numbers = job->values;
  for (size_t i = 0; i < job->count; i++) numbers[i] = job->row_length ? i % job->row_length : i;
  for (size_t segment = 0; segment < job->segment_count; segment++)
    for (size_t i = 0, length = segment_length(job, segment); i < length; i++) *numbers++ = i;
}

/* The keys and their second buffer, the indexes and theirs, and the offsets. */
static size_t bytes_needed(const radixlab_job *job) {
  const size_t key = radixlab_key_bytes(job->key_type), index = radixlab_value_bytes(job->value_type);
  const size_t second_index = job->options & RADIXLAB_ARGSORT && job->count <= UINT32_MAX ? 4 : index;
  return job->count * (2 * key + index + second_index) +
         job->segment_count * radixlab_value_bytes(job->offset_type);
}

/* Keys that replace their input keep its heading, shape and dtype. Any other output is plain. */
static key_file result_of(const sort_request *request, const key_file *file) {
  key_file result = *file;
  if (request->argsort) {
    result.type = RADIXLAB_I64;
    result.keys = request->job.values;
  }
  if (!request->input.in_place || request->input.has_type) result.dtype = (item_type){0};
  return result;
}

/* Sorts the file's keys where they are. For an argsort it leaves job.values, for the caller to free. */
static int write_sorted(sort_request *request, const key_file *file) {
  radixlab_job *job = &request->job;
  const size_t needed = bytes_needed(job);
  if (needed > memory_limit())
    return fail(EXIT_MACHINE, "this sort needs %zu bytes of memory, and %zu are available", needed,
                memory_limit());
  if (request->argsort) {
    job->values = or_die(malloc((job->count + 1) * sizeof(uint64_t)));
    if (!(job->options & RADIXLAB_ARGSORT)) number_keys(job);
  }
  const radixlab_status status = radixlab_sort_host(request->impl, job);
  return status == RADIXLAB_OK ? finish_key_output(&request->output, result_of(request, file))
                               : fail_library(status);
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
  sort_request request = {.nans = NANS_UNSTATED, .job = radixlab_job_init(RADIXLAB_U32, 0)};
  argp_parse(&parser, argc, argv, 0, NULL, &request);

  key_file file = {0}, offsets = {0};
  int status = prepare_request(&request);
  if (!status) status = open_key_output(&request.output);
  if (!status) status = load_keys(request.path, &request.input, &file);
  if (!request.input.in_place) file.is_matrix = request.input.whole_matrix; /* a --column is a plain array */
  if (!status && request.offsets_path) status = load_offsets(request.offsets_path, file.count, &offsets);
  if (!status) status = check_request(&request, &file);
  describe_job(&request, &file, &offsets);
  if (!status)
    status = request.has_top ? write_top(request.impl, &request.job, request.top, &file, &request.output)
                             : write_sorted(&request, &file);
  free(request.job.values);
  free(offsets.keys);
  free(file.heading);
  free(file.keys);
  return status;
}
