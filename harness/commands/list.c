/* radixlab list: the implementations, the distributions and this machine. */
#include "commands.h"
#include "machine/machine.h"
#include "messages.h"
#include "ops/mirror.h"
#include "ops/operation.h"
#include "options.h"
#include <stdio.h>

enum { NAME_WIDTH = 19, OPTION_MACHINE_NAME = 0x100 };

static void print_types(const radixlab_impl *impl) {
  const unsigned every = (1U << RADIXLAB_KEY_TYPES) - 1, types = impl->key_types & every;
  if (types == every || types == RADIXLAB_ALL_KEY_TYPES) {
    fputs(types == every ? "all key types" : "4- and 8-byte keys", stdout);
    return;
  }
  for (radixlab_key_type type = RADIXLAB_U32; radixlab_key_name(type); type++)
    if (types >> type & 1) printf("%s ", radixlab_key_name(type));
  fputs("keys", stdout);
}

static void print_support(const radixlab_impl *impl) {
  print_types(impl);
  if (impl->features & RADIXLAB_PAIRS) fputs(", pairs", stdout);
  if (impl->features & RADIXLAB_BOTH_ORDERS) fputs(", both orders", stdout);
  if (impl->features & RADIXLAB_BIT_RANGES) fputs(", bit ranges", stdout);
  if (impl->features & RADIXLAB_UNSTABLE) fputs(", unstable", stdout);
  if (impl->features & RADIXLAB_NO_NANS) fputs(", no NaNs", stdout);
  if (impl->features & RADIXLAB_THREADS) fputs(", threads", stdout);
  if (impl->features & RADIXLAB_CAPTURE) fputs(", graph capture", stdout);
  if (impl->max_count) printf(", up to %zu keys", impl->max_count);
  if (impl->features & RADIXLAB_ANY_BLOCK)
    fputs(", blocks 32 to 1024", stdout);
  else
    for (const int *block = impl->blocks; block && *block; block++)
      printf("%s %d", block == impl->blocks ? ", blocks" : "", *block);
  if (impl->default_block) printf(" (default %d)", impl->default_block);
}

static void print_job_kinds(const radixlab_impl *impl) {
  const struct {
    unsigned feature;
    const char *name;
  } kinds[] = {{RADIXLAB_SEGMENTS, impl->features & RADIXLAB_ONLY_SEGMENTS ? "only segments" : "segments"},
               {RADIXLAB_SEGMENT_ENDS, "begins and ends"},
               {RADIXLAB_COUNT_AT, "count_at"},
               {RADIXLAB_TAKES_CONST_INPUT, "const input"},
               {RADIXLAB_TAKES_ARGSORT, "argsort"},
               {RADIXLAB_TAKES_NANS_LAST, "NaNs last"},
               {RADIXLAB_SELECTS, impl->features & RADIXLAB_ONLY_SELECTS ? "only selection" : "selection"},
               {RADIXLAB_UNSORTED, "unsorted"}};
  bool first = true;
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    if (!(impl->features & kinds[i].feature)) continue;
    printf("%s%*s%s", first ? "\n  " : ", ", first ? NAME_WIDTH + 6 : 0, "", kinds[i].name);
    first = false;
  }
}

static const char *device_name(radixlab_device device) { return device == RADIXLAB_GPU ? "GPU" : "CPU"; }

static void print_impl(const radixlab_impl *impl) {
  printf("  %-*s %s  ", NAME_WIDTH, impl->name, device_name(impl->device));
  if (impl->sort) {
    printf("%s\n  %*s", impl->summary, NAME_WIDTH + 6, "");
    print_support(impl);
    print_job_kinds(impl);
  }
  if (radixlab_available(impl)) {
    if (impl->sort) printf("\n  %*s", NAME_WIDTH + 6, "");
    printf("unavailable: %s", radixlab_last_error());
  }
  putchar('\n');
}

static void print_distributions(const char *title, distribution_set set) {
  printf("\n%s\n", title);
  for (size_t i = 0; i < distribution_count(); i++) {
    const distribution *each = distribution_at(i);
    if (each->sets & set) printf("  %-*s %s\n", NAME_WIDTH, each->name, each->summary);
  }
}

#ifdef RADIXLAB_EMULATED
static machine print_machine(bool name_only) {
  puts(name_only ? "emulator" : "Machine: the emulator, which runs the GPU kernels on the CPU\n");
  return (machine){0};
}
static void print_mirror_methods(const machine *m) { (void)m; }
#else
static machine print_machine(bool name_only) {
  const machine m = probe_machine(false);
  printf("%s%s\n", name_only ? "" : "Machine: ", m.name);
  if (name_only) return m;
  printf("  CPU  %s, %d thread%s\n", m.cpu, m.cpu_threads, m.cpu_threads == 1 ? "" : "s");
  if (m.has_gpu)
    printf("  GPU  %s, %d multiprocessors, %.1f GiB, driver %s, CUB %s\n\n", m.gpu.name,
           m.gpu.multiprocessors, (double)m.gpu.memory_bytes / (1 << 30), m.driver, m.gpu.cub_version);
  else
    printf("  GPU  none: %s\n\n", m.no_gpu_reason);
  return m;
}

static void print_mirror_methods(const machine *m) {
  puts("\nWays to mirror records (run --op mirror)");
  for (const mirror_method *each = mirror_methods; each < mirror_methods + MIRROR_METHODS; each++) {
    printf("  %-*s %s  %s\n", NAME_WIDTH, each->name, device_name(each->device), each->summary);
    const bench_case c = {.impl_index = (size_t)(each - mirror_methods), .device = each->device};
    const char *why = mirror_operation.why_unavailable(&c, m);
    if (why) printf("  %*sunavailable: %s\n", NAME_WIDTH + 6, "", why);
  }
}
#endif

static error_t parse_option(int key, char *argument, struct argp_state *state) {
  if (key == ARGP_KEY_ARG) die(EXIT_USAGE, "unexpected argument '%s'", argument);
  if (key != OPTION_MACHINE_NAME) return ARGP_ERR_UNKNOWN;
  *(bool *)state->input = true;
  return 0;
}

int command_list(int argc, char **argv) {
  static const struct argp_option options[] = {{"machine-name", OPTION_MACHINE_NAME, 0, 0,
                                                "Print only the name that this machine's results go under",
                                                0},
                                               {0}};
  static const struct argp_child children[] = {{&plugin_argp, 0, NULL, 0}, {0}};
  static const struct argp parser = {
      .options = options,
      .parser = parse_option,
      .doc = "Lists this machine, the implementations, why any is unavailable, and the distributions.",
      .children = children};
  bool name_only = false;
  argp_parse(&parser, argc, argv, 0, NULL, &name_only);

  /* First, since it starts a worker and the rest initialises CUDA. */
  const machine here = print_machine(name_only);
  if (name_only) return EXIT_DONE;
  puts("Implementations");
  for (size_t i = 0; i < radixlab_impl_count(); i++) print_impl(radixlab_impl_at(i));
  print_mirror_methods(&here);
  print_distributions("Distributions (--dist all)", SET_STANDARD);
  print_distributions("Distributions that hurt a top-down sort (--dist adversarial)", SET_ADVERSARIAL);
  print_distributions("Distributions shaped like real jobs (--dist workloads)", SET_WORKLOADS);
  print_distributions("Distributions that hurt a top-k", SET_SELECTION);
  return EXIT_DONE;
}
