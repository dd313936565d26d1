/* radixlab tune: sweeps one sort's block sizes across array sizes, in a first round and a final. */
#include "commands.h"
#include "measure/measure.h"
#include "measure/tuning.h"
#include "messages.h"
#include "request.h"
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct tune_options {
  request request;
  const char *impl;
} tune_options;

static const sampling first_round = {
    .least = 5, .most = 100, .precision = 0.02, .time_cap = 0.1, .sort_cap = 1};
static const sampling final_round = {
    .least = 15, .most = 100, .precision = 0.005, .time_cap = 0.3, .sort_cap = 2};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  tune_options *o = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &o->request;
    return 0;
  case ARGP_KEY_ARG:
    if (o->impl) die(EXIT_USAGE, "tune takes one implementation, and '%s' is a second", argument);
    o->impl = argument;
    return 0;
  case ARGP_KEY_NO_ARGS:
    die(EXIT_USAGE, "name the implementation to tune; 'radixlab list' shows which offer block sizes");
  default:
    return request_add_option(&o->request, key, argument) ? 0 : ARGP_ERR_UNKNOWN;
  }
}

static void make_plan(plan *p, const tune_options *o) {
  const radixlab_impl *impl = option_impl("tune", o->impl);
  if (impl->sort && !impl->blocks && !(impl->features & RADIXLAB_ANY_BLOCK))
    die(EXIT_USAGE, "%s offers no choice of block size", impl->name);
  sweep s = {.op = &sort_operation,
             .axes = {[AXIS_N] = "2^12..2^26:4", [AXIS_BLOCK] = "all", [AXIS_SCOPE] = "device"},
             .sampling = request_sampling(&o->request, first_round)};
  for (axis a = 0; a < AXES; a++)
    if (o->request.axes[a]) s.axes[a] = o->request.axes[a];
  if (s.axes[AXIS_DIST]) option_distribution("--dist", s.axes[AXIS_DIST]); /* winners are saved for one */
  option_impls("tune", impl->name, &s.impls);
  plan_add(p, &s);
  plan_order(p);
  plan_open(p);
}

static void measure_round(plan *p) {
  const int interruption = measure_plan(p, NULL);
  if (interruption) exit_by_signal(interruption);
}

/* `report` replaces the process that calls it. A failure there costs only the picture. */
static void draw_heat_map(const char *folder) {
  fflush(NULL);
  const pid_t child = fork();
  if (child == 0) {
    char title[] = "radixlab report", *path = format_text("%s%s", *folder == '-' ? "./" : "", folder);
    _exit(command_report(2, (char *[]){title, path, NULL}));
  }
  int status = -1;
  if (child > 0) waitpid(child, &status, 0);
  if (status) note("the winners are saved, but the heat map could not be drawn");
}

static int tune(plan *p, const request *asked, const char *command) {
  if (plan_is_all_unavailable(p)) return judge_plan(p, true, true);
  require_true_times();
  results folder = {0};
  if (asked->folder)
    folder = results_open(asked->folder, asked->overwrite ? OVERWRITE : REFUSE,
                          &(provenance){.plan = p, .command = command}, p);

  bool *finalist = or_die(calloc(p->count, sizeof *finalist));
  measure_round(p);
  reopen_finalists(p, request_sampling(asked, final_round), finalist);
  measure_round(p);

  FILE *winners = asked->folder ? results_file(&folder, "winners.csv", "we") : NULL;
  announce_winners(p, finalist, winners);
  free(finalist);
  if (winners) {
    results_save(&folder, p);
    results_sync(&folder, winners);
    fclose(winners);
    results_close(&folder);
    draw_heat_map(asked->folder);
  }
  fflush(stdout);
  return judge_plan(p, true, true);
}

int command_tune(int argc, char **argv) {
  static const struct argp_child children[] = {{&request_argp, 0, NULL, 0}, {&plugin_argp, 0, NULL, 0}, {0}};
  const struct argp_option options[] = {
      {0, 0, 0, 0, "What to tune for (L is a comma-separated list):", 1},
      axis_option(AXIS_TYPE, "Key types (default u32, or a workload's own)"),
      axis_option(AXIS_VALUES, NULL),
      axis_option(AXIS_DIST, "One distribution (default uniform)"),
      axis_option(AXIS_N, "Sizes (default 2^12..2^26:4)"),
      axis_option(AXIS_BITS, NULL),
      axis_option(AXIS_SEGMENTS, NULL),
      axis_option(AXIS_BLOCK, "Block sizes (default: all that the sort offers)"),
      seed_option,
      shared_kib_option,
      {0}};
  const struct argp parser = {
      .options = options,
      .parser = parse_option,
      .args_doc = "IMPL",
      .doc = "Finds a sort's best block size on this card: measures every one at each size, measures the "
             "finalists "
             "again, and prints the winner, the ties and the occupancy.\v"
             "With -o DIR it also draws a heat map and saves winners.csv for 'radixlab run --tuned DIR'.",
      .children = children};
  char *command = publishable_command(argc, argv);
  tune_options o = {.request = default_request()};
  argp_parse(&parser, argc, argv, 0, NULL, &o);

  const machine here = probe_machine(o.request.folder != NULL);
  plan p = {.machine = &here, .seed = o.request.seed, .shared_kib = o.request.shared_kib};
  make_plan(&p, &o);
  const int status = tune(&p, &o.request, command);
  plan_free(&p);
  request_free(&o.request);
  free(command);
  return status;
}
