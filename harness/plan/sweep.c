/* plan_add(): reads a sweep's axes and multiplies them out. */
#include "messages.h"
#include "plan.h"
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_CASES = 200000 };

typedef struct expansion {
  plan *plan;
  const sweep *sweep;
  option_list lists[AXES]; /* what each axis's text, or its fallback, names */
} expansion;

static bool has_cpu_sort(const sweep *s) {
  bench_case c = {0};
  for (size_t i = 0; i < s->impls.count; i++) {
    s->op->set_impl(&c, s->impls.items[i]);
    if (c.impl && c.device == RADIXLAB_CPU) return true;
  }
  return false;
}

static const char *text_of(const sweep *s, axis a) {
  if (s->axes[a]) return s->axes[a];
  if (a == AXIS_TYPE) return s->op->default_types;
  if (a == AXIS_VALUES) return s->op->default_values;
  /* A CPU sort's time can only be compared with the wall-clock scopes. */
  if (a == AXIS_SCOPE) return has_cpu_sort(s) ? "all" : "device";
  return axes[a].fallback;
}

/* No list means every core, and `all` doubles up to that. */
static void complete_threads(const char *text, const machine *m, option_list *list) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i] > (uint64_t)m->thread_limit)
      die(EXIT_MACHINE, "--threads: %d is more than the %d that OMP_THREAD_LIMIT allows", (int)list->items[i],
          m->thread_limit);
  if (list->count) return;
  for (int threads = 1; text && threads < m->cpu_threads; threads *= 2) list_add(list, (uint64_t)threads);
  list_add(list, (uint64_t)m->cpu_threads);
}

static void read_axes(expansion *e) {
  const sweep *s = e->sweep;
  for (axis a = 0; a < AXES; a++)
    if (axes[a].parse && text_of(s, a)) axes[a].parse(s, axes[a].option, text_of(s, a), &e->lists[a]);
  complete_threads(s->axes[AXIS_THREADS], e->plan->machine, &e->lists[AXIS_THREADS]);
  e->lists[AXIS_IMPL] = s->impls;
  if (s->input_count) e->lists[AXIS_DIST].count = 0;
  for (size_t i = 0; i < s->input_count; i++) list_add(&e->lists[AXIS_DIST], i);
}

static void append(plan *p, const bench_case *c) {
  if (c->input && c->n > c->input->count)
    die(EXIT_USAGE, "--n: %zu is more than the %zu keys of %s", c->n, c->input->count, c->input->name);
  if (p->count == MOST_CASES) die(EXIT_USAGE, "a run may have at most %d cases", MOST_CASES);
  if (p->count == p->capacity) {
    p->capacity = 2 * p->capacity + 64;
    p->cases = or_die(realloc(p->cases, p->capacity * sizeof *p->cases));
  }
  p->cases[p->count++] = *c;
}

/* The winner for the case's job at the nearest size, else the implementation's own choice. */
static int default_block(const plan *p, const bench_case *c) {
  int block = c->impl->default_block;
  double nearest = INFINITY;
  for (const winner *w = p->winners; w < p->winners + p->winner_count; w++) {
    if (w->impl != c->impl || w->key_type != c->key_type || w->value_type != c->value_type ||
        w->segments != c->segments)
      continue;
    /* One for another bit range serves if there is none for this range. */
    const bool same_bits = w->begin_bit == c->begin_bit && w->end_bit == c->end_bit;
    const double distance = fabs(log((double)w->n + 1) - log((double)c->n + 1)) + (same_bits ? 0 : 100);
    if (distance >= nearest) continue;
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
  else if (impl->blocks && strcasecmp(text, "all") == 0)
    for (const int *block = impl->blocks; *block; block++) list_add(blocks, (uint64_t)*block);
}

/* A workload's range is a range of its own type's bits. As another type, its keys are sorted whole. */
static uint64_t default_bits(const bench_case *c) {
  const bool ranged = c->as_workload && c->dist->end_bit && c->key_type == c->dist->type;
  return ranged ? bit_range(c->dist->begin_bit, c->dist->end_bit) : WHOLE_KEYS;
}

/* Fills in the axis's items where they depend on the case so far, and otherwise leaves the list empty. An
 * axis that does not apply to an implementation gives it one case, and not one for each value. */
static void choose_for_case(const expansion *e, axis a, const bench_case *c, option_list *items) {
  const bool given = e->sweep->axes[a], on_gpu = c->device == RADIXLAB_GPU;
  if (a == AXIS_TYPE && c->input) list_add(items, c->input->key_type);
  if (a == AXIS_TYPE && c->as_workload && !given) list_add(items, c->dist->type);
  if (a == AXIS_N && !given && c->input) list_add(items, c->input->count);
  if (a == AXIS_N && !given && !c->input) c->op->default_sizes(c, e->plan->machine, items);
  if (a == AXIS_BITS && !given) list_add(items, default_bits(c));
  if ((a == AXIS_K || a == AXIS_FIRST) && c->op != &select_operation) list_add(items, 0);
  if (a == AXIS_SCOPE && !on_gpu) list_add(items, SCOPE_CALL);
  if (a == AXIS_BLOCK) choose_blocks(e, c, items);
  if (a == AXIS_THREADS && (on_gpu || !case_has_feature(c, RADIXLAB_THREADS))) list_add(items, !on_gpu);
}

static void expand(const expansion *e, const bench_case *so_far, size_t depth) {
  if (depth == AXES) {
    append(e->plan, so_far);
    return;
  }
  const axis a = axis_nesting[depth];
  option_list own;
  own.count = 0;
  choose_for_case(e, a, so_far, &own);
  const option_list *items = own.count ? &own : &e->lists[a];
  for (size_t i = 0; i < items->count; i++) {
    bench_case c = *so_far;
    axes[a].set(e->sweep, &c, items->items[i]);
    expand(e, &c, depth + 1);
  }
}

void plan_add(plan *p, const sweep *s) {
  expansion e = {.plan = p, .sweep = s};
  read_axes(&e);
  expand(&e, &(bench_case){.op = s->op, .shared_kib = p->shared_kib, .sampling = s->sampling}, 0);
}
