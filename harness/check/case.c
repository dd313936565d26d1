#include "case.h"
#include "inputs.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>

const char *const scenario_names[] = {"plain",    "exact",   "shift-1", "shift-2", "shift-3",
                                      "refusals", "streams", "graph",   "large",   NULL};

const char *const call_names[] = {"in-place", "const",  "argsort",        "const-argsort",
                                  "indices",  "select", "select-indices", NULL};

static const unsigned call_options[CALLS] = {0,
                                             RADIXLAB_CONST_INPUT,
                                             RADIXLAB_ARGSORT,
                                             RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT,
                                             RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES,
                                             RADIXLAB_SELECT | RADIXLAB_CONST_INPUT,
                                             RADIXLAB_SELECT | RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT |
                                                 RADIXLAB_ONLY_INDICES};

const char *const no_or_yes[] = {"no", "yes", NULL};

bool takes_call(const radixlab_impl *impl, check_call call) {
  if (is_selection(call)) return impl->features & RADIXLAB_SELECTS;
  if (impl->features & RADIXLAB_ONLY_SELECTS) return false;
  return (!(call_options[call] & RADIXLAB_CONST_INPUT) || impl->features & RADIXLAB_TAKES_CONST_INPUT) &&
         (!(call_options[call] & RADIXLAB_ARGSORT) || impl->features & RADIXLAB_TAKES_ARGSORT);
}

bool axis_applies(check_axis axis, const radixlab_impl *impl) {
  if (axis == AXIS_BLOCK) return impl->blocks || impl->features & RADIXLAB_ANY_BLOCK;
  return axis != AXIS_THREADS || impl->features & RADIXLAB_THREADS;
}

bool is_invalid_layout(layout l, const radixlab_impl *impl) {
  const bool takes_drops = impl->device == RADIXLAB_GPU && impl->features & RADIXLAB_SEGMENT_ENDS;
  return kind_of_layout(l) >= (takes_drops ? LAYOUT_FALLING : LAYOUT_DROPS);
}

bool case_has_offset_type(const check_case *which) {
  return layout_has_offsets(which->on[AXIS_SEGMENTS]) || which->on[AXIS_COUNT_AT];
}

radixlab_job job_of_case(const check_request *request, const check_case *which) {
  const uint64_t *on = which->on;
  const layout segments = on[AXIS_SEGMENTS];
  radixlab_job job = radixlab_job_init((radixlab_key_type)on[AXIS_TYPE],
                                       layout_capacity(segments, layout_keys(segments, on[AXIS_COUNT])));
  job.value_type = (radixlab_value_type)on[AXIS_VALUES];
  job.order = (radixlab_order)on[AXIS_ORDER];
  job.begin_bit = range_begin(on[AXIS_BITS]);
  job.end_bit = range_end(on[AXIS_BITS]);
  job.block = (int)on[AXIS_BLOCK];
  job.threads = (int)on[AXIS_THREADS];
  job.options = call_options[on[AXIS_CALL]] | (on[AXIS_NANS] ? RADIXLAB_NANS_LAST : 0);
  if (on[AXIS_STABLE]) job.options |= RADIXLAB_STABLE;
  if (is_selection(on[AXIS_CALL]) && job.value_type) job.options |= RADIXLAB_ARGSORT;
  job.k = on[AXIS_K];
  job.first = on[AXIS_FIRST];
  job.shared_limit = request->shared_kib << 10;
  if (case_has_offset_type(which)) job.offset_type = (radixlab_value_type)on[AXIS_OFFSET_TYPE];
  layout_apply(segments, NULL, 0, &job);
  if (on[AXIS_COUNT_AT]) layout_apply(layout_of(LAYOUT_CAPACITY, 1), NULL, 0, &job);
  return job;
}

/* As one word for a POSIX shell. */
static void print_word(const char *word) {
  if (!word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./")]) {
    fputs(word, stdout);
    return;
  }
  putchar('\'');
  for (; *word; word++) *word == '\'' ? fputs("'\\''", stdout) : putchar(*word);
  putchar('\'');
}

void case_print_command(const check_request *request, const radixlab_impl *impl, const check_case *which) {
  const radixlab_job job = job_of_case(request, which);
  print_word(program_invocation_name);
  fputs(" check", stdout);
  for (size_t i = 0; plugin_path(i); i++) {
    fputs(" --plugin ", stdout);
    print_word(plugin_path(i));
  }
  fputs(" --impl ", stdout);
  print_word(impl->name);
  printf(" --scenario %s --type %s --values %s --order %s --bits %d:%d --dist %s --n %zu",
         scenario_names[which->on[AXIS_SCENARIO]], radixlab_key_name(job.key_type),
         radixlab_value_name(job.value_type), order_names[job.order], job.begin_bit, job.end_bit,
         input_name(which->on[AXIS_INPUT]), (size_t)which->on[AXIS_COUNT]);
  if (impl->features & (RADIXLAB_SEGMENTS | RADIXLAB_COUNT_AT))
    printf(" --segments %s --count-at %s", layout_text(which->on[AXIS_SEGMENTS]).text,
           no_or_yes[which->on[AXIS_COUNT_AT]]);
  if (job.offset_type) printf(" --offset-type %s", radixlab_value_name(job.offset_type));
  if (impl->features & (RADIXLAB_TAKES_CONST_INPUT | RADIXLAB_TAKES_ARGSORT | RADIXLAB_SELECTS))
    printf(" --call %s", call_names[which->on[AXIS_CALL]]);
  if (impl->features & RADIXLAB_TAKES_NANS_LAST) printf(" --nans %s", nans_names[which->on[AXIS_NANS]]);
  if (impl->features & RADIXLAB_TAKES_STABLE) printf(" --stable %s", no_or_yes[which->on[AXIS_STABLE]]);
  if (is_selection(which->on[AXIS_CALL])) printf(" --k %zu --first %zu", job.k, job.first);
  if (axis_applies(AXIS_BLOCK, impl)) printf(" --block %d", job.block);
  if (axis_applies(AXIS_THREADS, impl)) printf(" --threads %d", job.threads);
  if (request->shared_kib) printf(" --shared-kib %d", request->shared_kib);
  printf(" --seed %" PRIu64 "\n", request->seed);
}
