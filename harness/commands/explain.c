/* radixlab explain: prints what a sort would run for each case that the options name. */
#include "commands.h"
#include "messages.h"
#include "ops/sort.h"
#include "request.h"
#include <string.h>

enum { OPTION_CARD = 0x100, TEXT_BYTES = 1 << 16 };

/* Cutting more keys than this into segments, only to count them, would take minutes. */
static const size_t MOST_KEYS_TO_CUT = (size_t)1 << 34;

typedef struct explain_options {
  request request;
  const char *card;
} explain_options;

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  explain_options *o = state->input;
  if (key == ARGP_KEY_ARG)
    die(EXIT_USAGE, "unexpected argument '%s': a sort's name follows --impl", argument);
  if (key != OPTION_CARD) return request_add_option(&o->request, key, argument) ? 0 : ARGP_ERR_UNKNOWN;
  o->card = argument;
  return 0;
}

static int explain_case(const plan *p, const bench_case *which, const char *card) {
  static char text[TEXT_BYTES];
  bench_case c = *which;
  if (layout_has_offsets(c.segments) && c.n > MOST_KEYS_TO_CUT)
    return fail(EXIT_USAGE, "--n: explain takes at most %s keys in segments of that layout",
                count_text(MOST_KEYS_TO_CUT).text);
  outcome sized = {.segment_count = layout_offsets(c.segments, p->seed, c.n, NULL, 0)};
  c.outcome = &sized;
  const radixlab_job job = sort_job(&c, NULL);
  const radixlab_status status = radixlab_explain(c.impl, &job, card, text, sizeof text);
  c.outcome = NULL;
  if (status == RADIXLAB_UNAVAILABLE)
    return fail(EXIT_MACHINE, "%s: %s%s", c.name, radixlab_last_error(),
                !card && c.impl->sort ? "; --card names a card that need not be here" : "");
  if (status) return fail_library(status);
  printf("%s%s, %s %s %s:\n%s%s", which == p->cases ? "" : "\n", cell_text(&c, CELL_IMPL).text,
         cell_text(&c, CELL_TYPES).text, cell_text(&c, CELL_KEYS).text, cell_text(&c, CELL_N).text, text,
         *text && text[strlen(text) - 1] == '\n' ? "" : "\n");
  return EXIT_DONE;
}

int command_explain(int argc, char **argv) {
  static const struct argp_child children[] = {{&plugin_argp, 0, NULL, 0}, {0}};
  struct argp_option options[AXES + 6] = {[AXES] = op_option,
                                          seed_option,
                                          shared_kib_option,
                                          {"card", OPTION_CARD, "NAME", 0,
                                           "Plan for this kind of card, which need not be here; an unknown "
                                           "name lists the kinds (default: this GPU)",
                                           1},
                                          {0, 0, 0, 0, "What to explain (L is a comma-separated list):", 1}};
  for (axis a = 0; a < AXES; a++) options[a] = axis_option(a, NULL);
  options[AXIS_IMPL] = axis_option(AXIS_IMPL, "Implementations (default hybrid)");
  options[AXIS_SCOPE] = axis_option(AXIS_SCOPE, "Changes no plan");
  const struct argp parser = {.options = options,
                              .parser = parse_option,
                              .doc = "Prints what a sort would run for a job, and runs nothing. The options "
                                     "are those of 'radixlab run'.\v"
                                     "Example: radixlab explain --type f32 --values u32 --n 2^24",
                              .children = children};
  explain_options o = {.request = default_request()};
  argp_parse(&parser, argc, argv, 0, NULL, &o);
  request_check_axes(&o.request, false);
  const operation *op = o.request.op ? o.request.op : &sort_operation;
  if (!op->job_options) die(EXIT_USAGE, "--op %s is not a sort, and has no plan", op->name);

  sweep s = request_sweep(&o.request, op, radixlab_default(RADIXLAB_GPU)->name);
  s.axes[AXIS_SCOPE] = "device";
  const machine here = probe_machine(false);
  plan p = {.machine = &here, .seed = o.request.seed, .shared_kib = o.request.shared_kib};
  plan_add(&p, &s);
  plan_order(&p);
  int status = EXIT_DONE;
  for (size_t i = 0; i < p.count && !status; i++) status = explain_case(&p, &p.cases[i], o.card);
  plan_free(&p);
  request_free(&o.request);
  return status;
}
