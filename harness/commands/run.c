/* radixlab run: plans a sweep from the options or a preset, has it measured, and prints the outcome. */
#include "commands.h"
#include "input.h"
#include "measure/measure.h"
#include "measure/once.h"
#include "messages.h"
#include "plan/presets.h"
#include "request.h"
#include "results/winners.h"
#include "table.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 64, MOST_SHARDS = 100000 };
enum {
  OPTION_PRESET = 0x100,
  OPTION_INPUT,
  OPTION_SHUFFLE,
  OPTION_TUNED,
  OPTION_DRY_RUN,
  OPTION_ONCE,
  OPTION_RESUME,
  OPTION_SHARD
};

typedef struct run_options {
  request request;
  const preset_sweep *preset;
  const char *paths[MOST_FILES], *tuned[MOST_FILES];
  input_keys inputs[MOST_FILES];
  size_t input_count, tuned_count;
  read_options reading;
  bool shuffle, dry_run, once, resume;
  size_t shard, shards;
} run_options;

/* The axes add theirs. */
static const struct argp_option own_options[] = {
    {0, 0, 0, 0, "What to measure (L is a comma-separated list, or 'all'):", 1},
    {"preset", OPTION_PRESET, "quick|full", 0,
     "A ready-made set of sweeps, which the other options narrow or change", 0},
    {"tuned", OPTION_TUNED, "DIR", 0,
     "Take the default block sizes from the winners that 'radixlab tune' saved; may be repeated", 0},
    {0, 0, 0, 0, "Your own keys:", 2},
    {"input", OPTION_INPUT, "FILE", 0,
     "Sort this file's keys, or with --n its first ones; may be repeated; - is standard input", 0},
    {"shuffle", OPTION_SHUFFLE, 0, 0, "Shuffle them first", 0},
    {"dry-run", OPTION_DRY_RUN, 0, 0, "List the cases and the memory that they need, and measure nothing", 5},
    {"once", OPTION_ONCE, 0, 0, "For a profiler: run one case once, verify it, and save nothing", 5},
    {"resume", OPTION_RESUME, 0, 0, "Complete the run that the same options began in DIR", 5},
    {"shard", OPTION_SHARD, "I/N", 0, "Measure only part I of N, counted from 1", 5},
    {0}};

static void parse_shard(run_options *o, char *text) {
  char *slash = strchr(text, '/');
  if (!slash) die(EXIT_USAGE, "--shard: '%s' is not I/N, such as 1/4", text);
  *slash = '\0';
  o->shards = option_count("--shard", slash + 1, 1, MOST_SHARDS);
  o->shard = option_count("--shard", text, 1, o->shards);
  *slash = '/';
}

static void add_path(const char *option, const char **paths, size_t *count, const char *path) {
  if (*count == MOST_FILES) die(EXIT_USAGE, "%s may be given at most %d times", option, MOST_FILES);
  paths[(*count)++] = path;
}

static void check_options(const run_options *o) {
  if (o->once && o->request.folder) die(EXIT_USAGE, "--once saves nothing, so it takes no -o");
  if (!o->request.folder && !o->dry_run && !o->once)
    die(EXIT_USAGE, "name a folder for the results with -o DIR");
  if (o->resume && o->request.overwrite)
    die(EXIT_USAGE, "--resume keeps what --overwrite replaces: give one of them");
  if (o->shuffle && !o->input_count) die(EXIT_USAGE, "--shuffle needs --input");
  if (describes_a_file(&o->reading) && !o->input_count)
    die(EXIT_USAGE, "--format, --column and the other options that describe a file need --input");
  request_check_axes(&o->request, o->input_count);
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  run_options *o = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &o->request;
    state->child_inputs[1] = &o->reading;
    return 0;
  case OPTION_PRESET:
    o->preset = presets[option_choice("--preset", argument, preset_names)];
    return 0;
  case OPTION_ONCE:
    o->once = true;
    return 0;
  case OPTION_INPUT:
    add_path("--input", o->paths, &o->input_count, argument);
    return 0;
  case OPTION_TUNED:
    add_path("--tuned", o->tuned, &o->tuned_count, argument);
    return 0;
  case OPTION_SHUFFLE:
    o->shuffle = true;
    return 0;
  case OPTION_DRY_RUN:
    o->dry_run = true;
    return 0;
  case OPTION_RESUME:
    o->resume = true;
    return 0;
  case OPTION_SHARD:
    parse_shard(o, argument);
    return 0;
  case ARGP_KEY_ARG:
    die(EXIT_USAGE, "unexpected argument '%s': lists take commas, and a file of keys follows --input",
        argument);
  default:
    return request_add_option(&o->request, key, argument) ? 0 : ARGP_ERR_UNKNOWN;
  }
}

/* One --type says how to read the files. Several can only be meant for generated keys. */
static void choose_input_type(run_options *o) {
  const char *text = o->request.axes[AXIS_TYPE];
  if (!text || !o->input_count) return;
  option_list types = {0};
  option_key_types("--type", text, &types);
  if (types.count > 1 && !o->preset && !o->request.axes[AXIS_DIST])
    die(EXIT_USAGE, "--type: a file is read as one type");
  o->reading.has_type = types.count == 1;
  o->reading.type = (radixlab_key_type)types.items[0];
}

static void load_inputs(run_options *o) {
  choose_input_type(o);
  if (o->request.axes[AXIS_BITS]) o->reading.narrow_types = ~0U; /* bits count on the file's own type */
  for (size_t i = 0; i < o->input_count; i++) {
    benchmark_input loaded;
    const int status = load_benchmark_input(o->paths[i], &o->reading, o->shuffle, o->request.seed, &loaded);
    if (status) exit(status);
    bool taken = distribution_find(loaded.name);
    for (size_t j = 0; j < i; j++) taken |= strcmp(o->inputs[j].name, loaded.name) == 0;
    if (taken)
      die(EXIT_USAGE,
          "--input: results go by a file's name, and '%s' is already that of another file or of a "
          "distribution",
          loaded.name);
    o->inputs[i] = (input_keys){.name = loaded.name,
                                .keys = loaded.file.keys,
                                .count = loaded.file.count,
                                .key_type = loaded.file.type,
                                .shuffled = o->shuffle};
    memcpy(o->inputs[i].checksum, loaded.checksum, sizeof loaded.checksum);
  }
}

static void add_input_sweep(plan *p, const run_options *o, sweep s) {
  s.inputs = o->inputs;
  s.input_count = o->input_count;
  if (s.input_count) plan_add(p, &s);
}

static bool has_axes_from(const run_options *o, axis first) {
  for (axis a = first; a < AXES; a++)
    if (o->request.axes[a]) return true;
  return false;
}

/* Without --op, an axis is taken to be about sorting. Only --impl means the same to an argsort
 * or a selection. */
static bool wants_operation(const run_options *o, const operation *op) {
  if (o->request.op) return op == o->request.op;
  return op == &sort_operation || !has_axes_from(o, op == &mirror_operation ? AXIS_IMPL : AXIS_IMPL + 1);
}

static void add_preset(plan *p, const run_options *o) {
  for (const preset_sweep *each = o->preset; each->target != END_OF_PRESET; each++) {
    if (!wants_operation(o, preset_operation(each))) continue;
    sweep s = request_sweep(&o->request, preset_operation(each), "all");
    preset_apply(each, p->machine, &s);
    s.sampling = request_sampling(&o->request, preset_sampling(each, default_sampling));
    if (each->target == FOR_INPUTS)
      add_input_sweep(p, o, s);
    else
      plan_add(p, &s);
  }
}

static bool names_sorts(const run_options *o) {
  const char *impls = o->request.axes[AXIS_IMPL];
  return impls && strcasecmp(impls, "all") != 0;
}

static void make_plan(plan *p, const run_options *o) {
  for (size_t i = 0; i < o->tuned_count; i++) winners_load(p, o->tuned[i]);
  if (o->preset) {
    add_preset(p, o);
  } else {
    const sweep s = request_sweep(&o->request, o->request.op ? o->request.op : &sort_operation, "all");
    add_input_sweep(p, o, s);
    if (!o->input_count || s.axes[AXIS_DIST]) plan_add(p, &s);
  }
  if (!names_sorts(o)) plan_trim_mismatched(p);
  plan_order(p);
  if (o->shards) plan_shard(p, o->shard, o->shards);
  if (o->shards && !p->count) note("note: this shard is empty, as the sweep has fewer inputs than shards");
  if (!names_sorts(o)) plan_trim_unavailable(p);
  plan_open(p);
}

static int execute(plan *p, const run_options *o, const char *command) {
  const bool named = names_sorts(o);
  if (named && plan_is_all_unavailable(p)) return judge_plan(p, true, true);
  char shard[48];
  snprintf(shard, sizeof shard, "%zu/%zu", o->shard, o->shards);
  const provenance run = {p, command, o->shards ? shard : NULL, o->inputs, o->input_count};
  const if_present otherwise = o->request.overwrite ? OVERWRITE : REFUSE;
  results folder = results_open(o->request.folder, o->resume ? RESUME : otherwise, &run, p);
  const int interruption = measure_plan(p, &folder);
  results_close(&folder);
  if (interruption) {
    note("interrupted: the finished cases are saved, and the same command with --resume does the rest");
    exit_by_signal(interruption);
  }
  print_results(p, o->preset && !has_axes_from(o, AXIS_IMPL));
  fflush(stdout);
  return judge_plan(p, named, !o->preset);
}

int command_run(int argc, char **argv) {
  static const struct argp_child children[] = {
      {&request_argp, 0, NULL, 0}, {&input_argp, 0, NULL, 3}, {&plugin_argp, 0, NULL, 0}, {0}};
  struct argp_option options[AXES + 3 + sizeof own_options / sizeof *own_options] = {
      [AXES] = op_option, seed_option, shared_kib_option};
  for (axis a = 0; a < AXES; a++) options[a] = axis_option(a, NULL);
  memcpy(options + AXES + 3, own_options, sizeof own_options);
  const struct argp parser = {
      .options = options,
      .parser = parse_option,
      .args_doc = "-o DIR",
      .doc = "Times sorts over every combination of the lists, verifies each result, and writes CSV.\v"
             "Example: radixlab run --impl hybrid,cub,cub64 --type u32,u64 --n 2^16..2^28:4 -o results/mine",
      .children = children};
  char *command = publishable_command(argc, argv);
  run_options o = {.request = default_request()};
  argp_parse(&parser, argc, argv, 0, NULL, &o);
  check_options(&o);
  load_inputs(&o);

  const machine here = probe_machine(!o.dry_run && !o.once);
  plan p = {.machine = &here, .seed = o.request.seed, .shared_kib = o.request.shared_kib};
  make_plan(&p, &o);
  int status = EXIT_DONE;
  if (o.dry_run) {
    print_dry_run(&p);
  } else if (o.once) {
    status = run_once(&p);
  } else {
    require_true_times();
    status = execute(&p, &o, command);
  }

  plan_free(&p);
  for (size_t i = 0; i < o.input_count; i++) free(o.inputs[i].keys);
  request_free(&o.request);
  free(command);
  return status;
}
