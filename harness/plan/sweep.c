/* plan_add(): reads a sweep's axes and multiplies them out. */
#include "messages.h"
#include "plan.h"
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_CASES = 200000, MOST_THREADS = 4096, SMALLEST_BLOCK = 32, LARGEST_BLOCK = 1024 };
static const uint64_t MOST_KEYS = UINT64_C(1) << 48;

typedef struct expansion {
  plan *plan;
  const sweep *sweep;
  option_list lists[AXES];
} expansion;

static bool is_all(const char *text) { return text && strcasecmp(text, "all") == 0; }
static const char *or_else(const char *text, const char *fallback) { return text ? text : fallback; }

static bool has_cpu_rival(const sweep *s) {
  for (size_t i = 0; i < s->impls.count && !s->mirror; i++)
    if (radixlab_impl_at(s->impls.items[i])->device == RADIXLAB_CPU) return true;
  return false;
}

static void read_threads(const char *text, int cpu_threads, option_list *list) {
  if (text && !is_all(text)) {
    option_counts("--threads", text, 1, MOST_THREADS, list);
    return;
  }
  for (int threads = 1; text && threads < cpu_threads; threads *= 2) list_add(list, (uint64_t)threads);
  list_add(list, (uint64_t)cpu_threads);
}

static void read_axes(expansion *e) {
  const sweep *s = e->sweep;
  const char *const *text = s->axes;
  option_list *lists = e->lists;
  if (s->mirror)
    option_choices("--type", or_else(text[AXIS_TYPE], "all"), record_names, &lists[AXIS_TYPE]);
  else
    option_key_types("--type", or_else(text[AXIS_TYPE], "u32"), &lists[AXIS_TYPE]);
  option_value_types("--values", or_else(text[AXIS_VALUES], "none"), &lists[AXIS_VALUES]);
  option_orders("--order", or_else(text[AXIS_ORDER], "asc"), &lists[AXIS_ORDER]);
  option_distributions("--dist", or_else(text[AXIS_DIST], "uniform"), &lists[AXIS_DIST]);
  if (text[AXIS_N]) option_counts("--n", text[AXIS_N], 0, MOST_KEYS, &lists[AXIS_N]);
  if (text[AXIS_BLOCK] && !is_all(text[AXIS_BLOCK]))
    option_counts("--block", text[AXIS_BLOCK], SMALLEST_BLOCK, LARGEST_BLOCK, &lists[AXIS_BLOCK]);
  read_threads(text[AXIS_THREADS], e->plan->machine->cpu_threads, &lists[AXIS_THREADS]);
  /* A CPU sort's time can only be held against the wall-clock scopes. */
  option_choices("--scope", or_else(text[AXIS_SCOPE], has_cpu_rival(s) ? "all" : "device"), scope_names,
                 &lists[AXIS_SCOPE]);
}

static void append(plan *p, const bench_case *c) {
  if (p->count == MOST_CASES) die(EXIT_USAGE, "a run may have at most %d cases", MOST_CASES);
  if (p->count == p->capacity) {
    p->capacity = 2 * p->capacity + 64;
    p->cases = or_die(realloc(p->cases, p->capacity * sizeof *p->cases));
  }
  p->cases[p->count++] = *c;
}

/* The winner for the case's types at the nearest size, else the implementation's own choice. */
static int default_block(const plan *p, const bench_case *c) {
  int block = c->impl->default_block;
  double nearest = INFINITY;
  for (size_t i = 0; i < p->winner_count; i++) {
    const winner *w = &p->winners[i];
    const double distance = fabs(log((double)w->n + 1) - log((double)c->n + 1));
    if (w->impl != c->impl || w->key_type != c->key_type || w->value_type != c->value_type ||
        distance >= nearest)
      continue;
    nearest = distance;
    block = w->block;
  }
  return block;
}

static void choose_blocks(const expansion *e, const bench_case *c, option_list *blocks) {
  const radixlab_impl *impl = c->impl;
  const char *text = e->sweep->axes[AXIS_BLOCK];
  if (!impl || !(impl->blocks || impl->features & RADIXLAB_ANY_BLOCK))
    list_add(blocks, impl ? (uint64_t)impl->default_block : 0);
  else if (!text)
    list_add(blocks, (uint64_t)default_block(e->plan, c));
  else if (!is_all(text))
    *blocks = e->lists[AXIS_BLOCK];
  else if (impl->blocks)
    for (const int *block = impl->blocks; *block; block++) list_add(blocks, (uint64_t)*block);
  else
    for (uint64_t block = SMALLEST_BLOCK; block <= LARGEST_BLOCK; block *= 2) list_add(blocks, block);
}

/* An axis that does not apply to an implementation gives it one case, not one for each value. */
static void add_settings(const expansion *e, bench_case c) {
  const option_list *scopes = &e->lists[AXIS_SCOPE], *threads = &e->lists[AXIS_THREADS];
  const bool on_gpu = c.device == RADIXLAB_GPU,
             threaded = !on_gpu && c.impl && c.impl->features & RADIXLAB_THREADS;
  const size_t settings = on_gpu ? scopes->count : threaded ? threads->count : 1;
  option_list blocks = {0};
  choose_blocks(e, &c, &blocks);
  for (size_t i = 0; i < settings; i++)
    for (size_t b = 0; b < blocks.count; b++) {
      c.scope = on_gpu ? (bench_scope)scopes->items[i] : SCOPE_CALL;
      c.threads = on_gpu ? 0 : threaded ? (int)threads->items[i] : 1;
      c.block = (int)blocks.items[b];
      append(e->plan, &c);
    }
}

static void add_rivals(const expansion *e, bench_case c) {
  const sweep *s = e->sweep;
  for (size_t i = 0; i < s->impls.count; i++) {
    c.rank = s->impls.items[i];
    c.impl = s->mirror ? NULL : radixlab_impl_at(c.rank);
    c.mirror = s->mirror ? &mirror_methods[c.rank] : NULL;
    c.name = s->mirror ? c.mirror->name : c.impl->name;
    c.device = s->mirror ? c.mirror->device : c.impl->device;
    add_settings(e, c);
  }
}

static void add_workload(const expansion *e, bench_case c) {
  const option_list *values = &e->lists[AXIS_VALUES], *orders = &e->lists[AXIS_ORDER];
  if (c.input && c.n > c.input->count)
    die(EXIT_USAGE, "--n: %zu is more than the %zu keys of %s", c.n, c.input->count, c.input->name);
  for (size_t v = 0; v < values->count; v++)
    for (size_t o = 0; o < orders->count; o++) {
      c.value_type = (radixlab_value_type)values->items[v];
      c.order = (radixlab_order)orders->items[o];
      add_rivals(e, c);
    }
}

/* A whole file; records by their bytes, up to 1 GiB where there is a GPU; or a spread of sizes. */
static void default_sizes(const expansion *e, const bench_case *c, option_list *sizes) {
  const size_t most_bytes = (size_t)1 << (e->plan->machine->has_gpu ? 30 : 25);
  if (c->input)
    list_add(sizes, c->input->count);
  else if (c->record_bytes)
    for (size_t bytes = 1 << 20; bytes <= most_bytes; bytes *= 32) list_add(sizes, bytes / c->record_bytes);
  else
    option_counts("--n", "2^12..2^24:16", 0, MOST_KEYS, sizes);
}

static void add_sizes(const expansion *e, bench_case c) {
  option_list sizes = e->lists[AXIS_N];
  if (!sizes.count) default_sizes(e, &c, &sizes);
  for (size_t i = 0; i < sizes.count; i++) {
    c.n = sizes.items[i];
    add_workload(e, c);
  }
}

void plan_add(plan *p, const sweep *s) {
  expansion e = {.plan = p, .sweep = s};
  read_axes(&e);
  bench_case c = {.sampling = s->sampling};
  for (size_t i = 0; i < s->input_count; i++) {
    c.input = &s->inputs[i];
    c.key_type = c.input->key_type;
    add_sizes(&e, c);
  }
  for (size_t d = 0; d < e.lists[AXIS_DIST].count && !s->input_count; d++)
    for (size_t t = 0; t < e.lists[AXIS_TYPE].count; t++) {
      const uint64_t type = e.lists[AXIS_TYPE].items[t];
      c.dist = distribution_at(e.lists[AXIS_DIST].items[d]);
      c.key_type = s->mirror ? RADIXLAB_U64 : (radixlab_key_type)type;
      c.record_bytes = s->mirror ? (size_t)SMALLEST_RECORD << type : 0;
      add_sizes(&e, c);
    }
}
