#include "request.h"
#include "messages.h"
#include "results/provenance.h"
#include <stdlib.h>
#include <string.h>

enum {
  OPTION_AXIS = 0x5000, /* plus the axis */
  OPTION_SEED = 0x5100,
  OPTION_OP,
  OPTION_SHARED_KIB,
  OPTION_OVERWRITE,
  OPTION_MIN_SAMPLES,
  OPTION_MAX_SAMPLES,
  OPTION_PRECISION,
  OPTION_TIME_CAP,
  OPTION_SORT_CAP,
  OPTION_TIMEOUT
};

enum { A_DAY = 86400 };

const sampling default_sampling = {
    .least = 3, .most = 100, .precision = 0.01, .time_cap = 0.5, .sort_cap = 10};

const struct argp_option op_option = {
    "op",
    OPTION_OP,
    "OP",
    0,
    "sort (the default); argsort, the indices that sort the keys; select, a slice of the sort such as the "
    "top k; or mirror, which reverses records",
    1};
const struct argp_option seed_option = {
    "seed", OPTION_SEED, "S", 0, "Seed of the keys, the segments and the rivals' order (default 1)", 1};
const struct argp_option shared_kib_option = {
    "shared-kib",
    OPTION_SHARED_KIB,
    "K",
    0,
    "Let a GPU block use only K KiB of shared memory, as on a smaller card",
    1};

request default_request(void) {
  return (request){.seed = DEFAULT_SEED, .sampling = {.precision = -1, .time_cap = -1, .sort_cap = -1}};
}

static const struct argp_option options[] = {
    {0, 0, 0, 0, "Sampling (presets and 'tune' have their own defaults):", 4},
    {"precision", OPTION_PRECISION, "PERCENT", 0,
     "End a case when its 95% interval is this close to the median (default 1)", 0},
    {"time-cap", OPTION_TIME_CAP, "SECONDS", 0, "End a case when it has taken this long (default 0.5)", 0},
    {"min-samples", OPTION_MIN_SAMPLES, "N", 0, "Take at least this many samples of a case (default 3)", 0},
    {"max-samples", OPTION_MAX_SAMPLES, "N", 0, "Take at most this many (default 100)", 0},
    {"sort-cap", OPTION_SORT_CAP, "SECONDS", 0,
     "Skip a case in which one sort would take longer (default 10)", 0},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0,
     "Count a sort as hung after this long (default 20, plus 1 for each million keys)", 0},
    {0, 0, 0, 0, "Results:", 5},
    {"output", 'o', "DIR", 0, "The folder for summary.csv, samples.csv and machine.csv", 0},
    {"overwrite", OPTION_OVERWRITE, 0, 0, "Replace the results in that folder", 0},
    {0}};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  request *r = state->input;
  sampling *s = &r->sampling;
  switch (key) {
  case OPTION_PRECISION:
    s->precision = option_real("--precision", argument, "%", 0, 100) / 100;
    return 0;
  case OPTION_TIME_CAP:
    s->time_cap = option_real("--time-cap", argument, "s", 0, A_DAY);
    return 0;
  case OPTION_MIN_SAMPLES:
    s->least = (unsigned)option_count("--min-samples", argument, FEWEST_SAMPLES, MOST_SAMPLES);
    return 0;
  case OPTION_MAX_SAMPLES:
    s->most = (unsigned)option_count("--max-samples", argument, FEWEST_SAMPLES, MOST_SAMPLES);
    return 0;
  case OPTION_SORT_CAP:
    s->sort_cap = option_real("--sort-cap", argument, "s", 0, A_DAY);
    return 0;
  case OPTION_TIMEOUT:
    s->timeout = option_real("--timeout", argument, "s", 0.1, A_DAY);
    return 0;
  case 'o':
    if (!*argument) die(EXIT_USAGE, "-o: the folder's name is empty");
    r->folder = argument;
    return 0;
  case OPTION_OVERWRITE:
    r->overwrite = true;
    return 0;
  case ARGP_KEY_END:
    if (s->most && s->least > s->most) die(EXIT_USAGE, "--min-samples is above --max-samples");
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

const struct argp request_argp = {.options = options, .parser = parse_option};

struct argp_option axis_option(axis a, const char *help) {
  const char *name = axes[a].option + strlen("--");
  return (struct argp_option){name, OPTION_AXIS + (int)a, "L", 0, help ? help : axes[a].help, 1};
}

bool request_add_option(request *r, int key, const char *text) {
  if (key == OPTION_SEED) r->seed = option_count("--seed", text, 0, UINT64_MAX);
  if (key == OPTION_OP) r->op = option_operation("--op", text);
  if (key == OPTION_SHARED_KIB) r->shared_kib = (int)option_count("--shared-kib", text, 1, 1024);
  if (key < OPTION_AXIS || key >= OPTION_AXIS + AXES) return key >= OPTION_SEED && key <= OPTION_SHARED_KIB;
  char **list = &r->axes[key - OPTION_AXIS];
  char *longer = *list ? format_text("%s,%s", *list, text) : format_text("%s", text);
  free(*list);
  *list = longer;
  return true;
}

void request_free(request *r) {
  for (axis a = 0; a < AXES; a++) free(r->axes[a]);
}

void request_check_axes(const request *r, bool has_input) {
  for (axis a = AXIS_K; a <= AXIS_FIRST; a++)
    if (r->axes[a] && r->op != &select_operation) die(EXIT_USAGE, "%s needs --op select", axes[a].option);
  for (axis a = 0; r->op && a < AXES; a++) {
    const bool file = a == AXIS_DIST && has_input;
    if (r->op->refused_axes >> a & 1 && (file || r->axes[a]))
      die(EXIT_USAGE, "--op %s %s: it takes no %s", r->op->name, r->op->refusal,
          file ? "--input" : axes[a].option);
  }
}

sweep request_sweep(const request *r, const operation *op, const char *impls) {
  sweep s = {.op = op, .sampling = request_sampling(r, default_sampling)};
  for (axis a = 0; a < AXES; a++) s.axes[a] = r->axes[a];
  op->parse_impls("--impl", s.axes[AXIS_IMPL] ? s.axes[AXIS_IMPL] : impls, &s.impls);
  return s;
}

sampling request_sampling(const request *r, sampling usual) {
  const sampling *given = &r->sampling;
  if (given->least) usual.least = given->least;
  if (given->most) usual.most = given->most;
  if (usual.least > usual.most) usual.least = usual.most = given->most ? usual.most : usual.least;
  if (given->precision >= 0) usual.precision = given->precision;
  if (given->time_cap >= 0) usual.time_cap = given->time_cap;
  if (given->sort_cap >= 0) usual.sort_cap = given->sort_cap;
  usual.timeout = given->timeout;
  return usual;
}

/* Each tool sets one of these in the program that it starts. */
static const char *watching_tool(void) {
  if (getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR")) return "Nsight Compute";
  if (getenv("NSYS_PROFILING_SESSION_ID")) return "Nsight Systems";
  return getenv("NV_SANITIZER_INJECTION_PORT_BASE") ? "compute-sanitizer" : NULL;
}

void require_true_times(void) {
  if (watching_tool())
    die(EXIT_MACHINE,
        "times taken under %s would mislead: 'radixlab run --once' runs one sort and saves nothing",
        watching_tool());
  const char *why = why_build_cannot_time();
  if (why)
    die(EXIT_MACHINE, "this is %s, whose times would mislead: configure with --buildtype=release", why);
}
