/* radixlab gen: writes the keys that `run` times, so that other tools can be measured on them. */
#include "commands.h"
#include "machine/memory.h"
#include "messages.h"
#include "options.h"
#include "output.h"
#include <inttypes.h>
#include <stdlib.h>

typedef struct gen_request {
  const distribution *which;
  radixlab_key_type type;
  bool has_type, has_count;
  uint64_t count, seed;
  key_output output;
} gen_request;

enum { DIST = 0x100, TYPE, COUNT, SEED };

static const struct argp_option gen_options[] = {
    {"dist", DIST, "D", 0, "The distribution, from 'radixlab list'; uniform by default", 0},
    {"type", TYPE, "T", 0, KEY_TYPE_NAMES "; u32 or a workload's own by default", 0},
    {"n", COUNT, "N", 0, "How many keys, such as 1000003, 1e6 or 2^20", 0},
    {NULL, 'n', NULL, OPTION_ALIAS, NULL, 0},
    {"seed", SEED, "S", 0, "The seed, as for 'radixlab run'", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
  gen_request *request = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &request->output;
    return 0;
  case DIST:
  case ARGP_KEY_ARG:
    if (request->which) argp_error(state, "one distribution at a time; -o names the output");
    request->which = option_distribution("--dist", text);
    return 0;
  case TYPE:
    request->type = option_key_type("--type", text);
    request->has_type = true;
    return 0;
  case COUNT:
  case 'n':
    request->count = option_count("--n", text, 0, UINT64_MAX);
    request->has_count = true;
    return 0;
  case SEED:
    request->seed = option_count("--seed", text, 0, UINT64_MAX);
    return 0;
  case ARGP_KEY_END:
    if (!request->has_count) argp_error(state, "say how many keys with --n");
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static int generate_and_write(gen_request *request) {
  const size_t most = key_memory_limit() / type_bytes(request->type);
  if (request->count > most)
    return fail(EXIT_MACHINE, "--n %" PRIu64 " does not fit: half of the memory available holds %zu %s keys",
                request->count, most, type_name(request->type));
  void *keys = malloc((request->count + 1) * type_bytes(request->type));
  if (!keys) return fail(EXIT_MACHINE, "out of memory for %" PRIu64 " keys", request->count);
  generate_keys(request->which, request->type, request->seed, keys, request->count);
  const int status = finish_key_output(
      &request->output, (key_file){.type = request->type, .count = request->count, .keys = keys});
  free(keys);
  return status;
}

int command_gen(int argc, char **argv) {
  const struct argp_child children[] = {{&output_argp, 0, NULL, 0}, {0}};
  const struct argp parser = {
      .options = gen_options,
      .parser = parse_option,
      .args_doc = "[DISTRIBUTION]",
      .doc = "Writes the keys that 'radixlab run' sorts for a distribution, type, size and seed.",
      .children = children};
  gen_request request = {.seed = DEFAULT_SEED};
  argp_parse(&parser, argc, argv, 0, NULL, &request);
  if (!request.which) request.which = distribution_find("uniform");
  if (!request.has_type) request.type = distribution_default_type(request.which);

  int status = open_key_output(&request.output);
  if (status) return status;
  if (!request.has_type && request.output.path)
    type_of_name(request.output.path, request.output.format, &request.type);
  status = check_output_type(&request.output, request.type);
  return status ? status : generate_and_write(&request);
}
