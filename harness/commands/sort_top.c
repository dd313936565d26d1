#include "sort_top.h"
#include "machine/memory.h"
#include "messages.h"
#include "sort_offsets.h"
#include <stdlib.h>

/* A row for each segment, of k keys or as many as the longest has. */
static key_file shape_of_top(const radixlab_job *sort, size_t k, const key_file *file) {
  key_file top = {.type = sort->key_type, .is_matrix = sort->offsets || file->is_matrix};
  if (sort->offsets) {
    top.rows = sort->segment_count;
    for (size_t i = 0; i < top.rows; i++)
      if (segment_length(sort, i) > top.columns) top.columns = segment_length(sort, i);
  } else {
    top.rows = file->is_matrix ? file->rows : 1;
    top.columns = file->is_matrix ? file->columns : file->count;
  }
  if (top.columns > k) top.columns = k;
  return top;
}

/* Any bit pattern could be a key, so a binary file has no way to mark a place as empty. */
static int check_no_padding(const radixlab_job *sort, size_t columns) {
  for (size_t i = 0; sort->offsets && i < sort->segment_count; i++)
    if (segment_length(sort, i) < columns)
      return fail(
          EXIT_USAGE,
          "--top: segment %zu has only %zu of %zu keys, and a binary file cannot leave the rest empty: "
          "write text, or give --argsort, which writes -1 there",
          i, segment_length(sort, i), columns);
  return EXIT_DONE;
}

static radixlab_job selection_of(const radixlab_job *sort, size_t k) {
  radixlab_job job = radixlab_select_init(sort->key_type, sort->count, sort->keys, 0, k);
  job.options |= sort->options & RADIXLAB_NANS_LAST;
  job.order = sort->order;
  job.begin_bit = sort->begin_bit;
  job.end_bit = sort->end_bit;
  job.block = sort->block;
  job.threads = sort->threads;
  job.row_length = sort->row_length;
  job.offsets = sort->offsets;
  job.segment_count = sort->segment_count;
  job.offset_type = sort->offset_type;
  /* With offsets, the indexes also say which places are empty. */
  job.value_type = sort->offsets ? RADIXLAB_VALUES_U64 : sort->value_type;
  return job;
}

/* The input, the result and the CPU's scratch. A double, since many segments times k can overflow. */
static double bytes_needed(const radixlab_impl *impl, const radixlab_job *job, size_t rows) {
  const double key = (double)radixlab_key_bytes(job->key_type),
               index = (double)radixlab_value_bytes(job->value_type);
  size_t scratch = 0;
  if (!impl || impl->device == RADIXLAB_CPU)
    radixlab_scratch_bytes(impl ? impl : radixlab_default(RADIXLAB_CPU), job, &scratch);
  return (double)job->count * key + (double)rows * (double)job->k * (key + index) + (double)scratch;
}

int write_top(const radixlab_impl *impl, const radixlab_job *sort, size_t k, const key_file *file,
              key_output *output) {
  const bool argsort = sort->value_type != RADIXLAB_NO_VALUES;
  key_file top = shape_of_top(sort, k, file);
  int status = argsort || output->format >= FORMAT_TEXT ? EXIT_DONE : check_no_padding(sort, top.columns);
  if (status) return status;
  radixlab_job job = selection_of(sort, top.columns);
  const double needed = bytes_needed(impl, &job, top.rows);
  if (needed > (double)memory_limit())
    return fail(EXIT_MACHINE, "this selection needs %.0f bytes of memory, and %zu are available", needed,
                memory_limit());
  top.count = top.rows * top.columns;
  if (!argsort) job.keys = or_die(malloc((top.count + 1) * type_bytes(top.type)));
  if (job.value_type) job.values = or_die(malloc((top.count + 1) * sizeof(int64_t)));
  const radixlab_status selected = top.count ? radixlab_sort_host(impl, &job) : RADIXLAB_OK;
  if (argsort) top.type = RADIXLAB_I64;
  top.keys = argsort ? job.values : job.keys;
  top.positions = argsort ? NULL : job.values;
  status = selected == RADIXLAB_OK ? finish_key_output(output, top) : fail_library(selected);
  free(job.keys);
  free(job.values);
  return status;
}
