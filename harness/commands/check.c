/* radixlab check: its options. */
#include "check/inputs.h"
#include "check/walk.h"
#include "commands.h"
#include "messages.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* An axis's option is OPTION_AXIS plus the axis. */
enum {
  OPTION_IMPL = 0x100,
  OPTION_DEVICE,
  OPTION_SHARED,
  OPTION_SEED,
  OPTION_QUICK,
  OPTION_TIMEOUT,
  OPTION_AXIS
};
enum { MOST_IMPL_OPTIONS = 64 };

static const struct argp_option options[] = {
    {"impl", OPTION_IMPL, "L", 0, "Implementations (default: all that can run here)", 1},
    {"device", OPTION_DEVICE, "L", 0, "Only the implementations that run on: cpu, gpu", 1},
    {"quick", OPTION_QUICK, NULL, 0, "Under 200 cases with no guard zones, to run under compute-sanitizer",
     1},
    {NULL, 0, NULL, 0, "Narrowing the cases:", 2},
    {"scenario", OPTION_AXIS + AXIS_SCENARIO, "L", 0,
     "How the sort is called: plain, exact, shift-1, shift-2, shift-3, refusals, streams, graph; or large "
     "alone, "
     "for the cases of 2^28 keys and more",
     2},
    {"type", OPTION_AXIS + AXIS_TYPE, "L", 0, "Key types: " KEY_TYPE_NAMES, 2},
    {"values", OPTION_AXIS + AXIS_VALUES, "L", 0, "Value types: none, u32, u64", 2},
    {"order", OPTION_AXIS + AXIS_ORDER, "L", 0, "Orders: asc, desc", 2},
    {"call", OPTION_AXIS + AXIS_CALL, "L", 0,
     "What the sort reads and writes: in-place, const, argsort, const-argsort, indices, select, "
     "select-indices",
     2},
    {"nans", OPTION_AXIS + AXIS_NANS, "L", 0, "Where NaNs go: bits, last", 2},
    {"stable", OPTION_AXIS + AXIS_STABLE, "L", 0, "Whether the job has RADIXLAB_STABLE: no, yes", 2},
    {"k", OPTION_AXIS + AXIS_K, "L", 0, "Only selections, of so many keys from each segment", 2},
    {"first", OPTION_AXIS + AXIS_FIRST, "L", 0, "Only selections, from these ranks on", 2},
    {"bits", OPTION_AXIS + AXIS_BITS, "L", 0, "Bit ranges B:E", 2},
    {"dist", OPTION_AXIS + AXIS_INPUT, "L", 0,
     "Distributions, or the patterns countdown, sevens, scrambled, specials, signed-zeros, padding, ties, "
     "top-bits, every-key, all-nans, minus-infinity, peak",
     2},
    {"n", OPTION_AXIS + AXIS_COUNT, "L", 0, "Key counts, such as 1000003 or 2^10..2^20", 2},
    {"segments", OPTION_AXIS + AXIS_SEGMENTS, "L", 0,
     "The layouts of 'radixlab run', or gaps, margins, all-empty, no-segments, scattered, scattered-N, "
     "drops, falling, past-end, overlapping, long-ends; 'all' "
     "draws one for every case",
     2},
    {"count-at", OPTION_AXIS + AXIS_COUNT_AT, "L", 0, "Whether job.count_at cuts the keys short: no, yes", 2},
    {"offset-type", OPTION_AXIS + AXIS_OFFSET_TYPE, "L", 0, "Of offsets and count_at: u32, u64", 2},
    {"block", OPTION_AXIS + AXIS_BLOCK, "L", 0, "GPU threads a block; 0 is the sort's default", 2},
    {"threads", OPTION_AXIS + AXIS_THREADS, "L", 0, "CPU threads (default: 1,2,3,16); 0 is all", 2},
    {NULL, 0, NULL, 0, "Running them:", 3},
    {"shared-kib", OPTION_SHARED, "K", 0,
     "Let a GPU block use only K KiB of shared memory, as on a smaller card", 3},
    {"seed", OPTION_SEED, "S", 0, "Seed of the keys and of the choice of cases (default: 1)", 3},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0,
     "A case has hung after this long, plus a second a million keys (default: 60)", 3},
    {"verbose", 'v', NULL, 0, "Print each case's command before it runs", 3},
    {0}};

typedef struct arguments {
  check_walk walk;
  option_list devices;
  const char *impl_options[MOST_IMPL_OPTIONS];
  size_t impl_option_count;
} arguments;

static void parse_inputs(const char *text, option_list *list) {
  char *copy = or_die(strdup(text)), *rest = copy;
  for (const char *name = strsep(&rest, ","); name; name = strsep(&rest, ",")) {
    size_t input = distribution_count();
    while (input < input_count() && strcasecmp(name, input_name(input)) != 0) input++;
    if (input < input_count())
      list_add(list, input);
    else
      option_distributions("--dist", name, list);
  }
  free(copy);
}

static void parse_bit_ranges(const char *text, option_list *list) {
  for (list_item item; next_item("--bits", &text, &item);) {
    int begin = 0, end = 0;
    option_bits("--bits", item.text, &begin, &end);
    list_add(list, bit_range(begin, end));
  }
}

static void parse_offset_types(const char *text, option_list *list) {
  option_list widths = {0};
  option_choices("--offset-type", text, (const char *const[]){"u32", "u64", NULL}, &widths);
  for (size_t i = 0; i < widths.count; i++) list_add(list, RADIXLAB_VALUES_U32 + widths.items[i]);
}

static void parse_axis(check_axis axis, const char *text, check_request *request) {
  option_list *list = &request->axes[axis];
  if (axis == AXIS_SCENARIO) option_choices("--scenario", text, scenario_names, list);
  if (axis == AXIS_TYPE) option_key_types("--type", text, list);
  if (axis == AXIS_VALUES) option_value_types("--values", text, list);
  if (axis == AXIS_ORDER) option_orders("--order", text, list);
  if (axis == AXIS_INPUT) parse_inputs(text, list);
  if (axis == AXIS_COUNT) option_counts("--n", text, 0, UINT64_C(1) << 40, list);
  if (axis == AXIS_BLOCK) option_counts("--block", text, 0, 1024, list);
  if (axis == AXIS_THREADS) option_counts("--threads", text, 0, 1024, list);
  if (axis == AXIS_BITS) parse_bit_ranges(text, list);
  if (axis == AXIS_COUNT_AT) option_choices("--count-at", text, no_or_yes, list);
  if (axis == AXIS_CALL) option_choices("--call", text, call_names, list);
  if (axis == AXIS_NANS) option_choices("--nans", text, nans_names, list);
  if (axis == AXIS_STABLE) option_choices("--stable", text, no_or_yes, list);
  if (axis == AXIS_K) option_counts("--k", text, 0, UINT64_C(1) << 40, list);
  if (axis == AXIS_FIRST) option_counts("--first", text, 0, UINT64_C(1) << 40, list);
  if (axis == AXIS_OFFSET_TYPE) parse_offset_types(text, list);
  if (axis != AXIS_SEGMENTS) return;
  if (strcasecmp(text, "all") == 0)
    request->any_segments = true;
  else
    option_layouts("--segments", text, LAYOUT_KINDS, list);
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
  arguments *given = state->input;
  check_request *request = &given->walk.request;
  switch (key) {
  case OPTION_IMPL:
    if (given->impl_option_count == MOST_IMPL_OPTIONS) die(EXIT_USAGE, "--impl: given too often");
    given->impl_options[given->impl_option_count++] = text;
    return 0;
  case OPTION_DEVICE:
    option_choices("--device", text, (const char *const[]){"cpu", "gpu", NULL}, &given->devices);
    return 0;
  case OPTION_SHARED:
    request->shared_kib = (int)option_count("--shared-kib", text, 1, 1024);
    return 0;
  case OPTION_SEED:
    request->seed = option_count("--seed", text, 0, UINT64_MAX);
    return 0;
  case OPTION_QUICK:
    request->quick = true;
    return 0;
  case OPTION_TIMEOUT:
    given->walk.timeout_seconds = option_real("--timeout", text, "s", 0.1, 1e6);
    return 0;
  case 'v':
    given->walk.verbose = true;
    return 0;
  default:
    if (key < OPTION_AXIS || key >= OPTION_AXIS + AXES) return ARGP_ERR_UNKNOWN;
    parse_axis((check_axis)(key - OPTION_AXIS), text, request);
    return 0;
  }
}

static void choose_impls(arguments *given) {
  option_list named = {0};
  for (size_t i = 0; i < given->impl_option_count; i++)
    option_impls("--impl", given->impl_options[i], &named);
  given->walk.impls_named = named.count;
  for (size_t i = 0; i < (named.count ? named.count : radixlab_impl_count()); i++) {
    const size_t index = named.count ? named.items[i] : i;
    if (!given->devices.count || list_has(&given->devices, radixlab_impl_at(index)->device))
      list_add(&given->walk.impls, index);
  }
}

int command_check(int argc, char **argv) {
  static const struct argp_child children[] = {{&plugin_argp, 0, NULL, 1}, {0}};
  static const struct argp parser = {
      .options = options,
      .parser = parse_option,
      .children = children,
      .doc = "Checks sorts against an independent reference. A failure prints the command that repeats it."
             "\vL is a comma-separated list. What the options leave open is drawn at random."};
  static arguments given = {.walk = {.request = {.seed = 1}, .timeout_seconds = 60}};
  argp_parse(&parser, argc, argv, 0, NULL, &given);
  const option_list *scenarios = &given.walk.request.axes[AXIS_SCENARIO];
  if (list_has(scenarios, SCENARIO_LARGE) && scenarios->count > 1)
    return fail(EXIT_USAGE, "--scenario: large cannot be combined with others");
  choose_impls(&given);
  return walk_impls(&given.walk);
}
