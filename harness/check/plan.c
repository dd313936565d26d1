/* Chooses an implementation's cases. Each starts as a sketch that fixes the axes it is about; the others are
 * drawn at random, from the command line's lists where it gives any. */
#include "case.h"
#include "inputs.h"
#include "messages.h"
#include <stdlib.h>
#include <string.h>

#define FREE UINT64_MAX
#define WHOLE_KEY (UINT64_MAX - 1)  /* on AXIS_BITS */
#define ANY_LAYOUT (UINT64_MAX - 1) /* on AXIS_SEGMENTS */
#define POWER(exponent) (UINT64_C(1) << (exponent))

enum { TILED_COUNT = 100003, DRAWS = 200 };

/* How much is checked. Counts are given as powers of two. */
typedef struct effort {
  int cases, usual;   /* this many random cases, of up to so many keys */
  int big_cases, big; /* and a few of between `big` - 4 and `big` */
} effort;

typedef struct planner {
  const check_request *request;
  const radixlab_impl *impl;
  effort effort;
  option_list choices[AXES]; /* a repeated item is drawn more often */
  uint64_t draws;
  check_case *cases;
  size_t count;
} planner;

/* A device's default sort has the most paths and the most users, so it gets the most cases. */
static effort effort_for(const check_request *request, const radixlab_impl *impl) {
  const bool is_default = impl == radixlab_default(impl->device);
  if (request->quick) return (effort){0, 15, is_default ? 4 : 0, impl->device == RADIXLAB_GPU ? 21 : 18};
  if (impl->device == RADIXLAB_CPU) return is_default ? (effort){200, 17, 16, 21} : (effort){60, 14, 1, 18};
#ifdef RADIXLAB_EMULATED
  return is_default ? (effort){240, 16, 24, 18} : (effort){30, 11, 0, 15};
#else
  return is_default ? (effort){300, 20, 32, 25} : (effort){80, 19, 3, 24};
#endif
}

static uint64_t draw_below(planner *plan, uint64_t limit) {
  return mix64(mix64(plan->request->seed) + ++plan->draws) % limit;
}

static uint64_t draw_count(planner *plan, int least, int most) {
  const uint64_t power = POWER(least + draw_below(plan, most - least));
  return power + draw_below(plan, power);
}

/* Sorts change their method at powers of two, so half of the lengths lie beside one. */
static layout draw_layout_of(planner *plan, layout_kind kind, uint64_t count) {
  if (kind == LAYOUT_CAPACITY) return layout_of(kind, 1 + draw_below(plan, 4));
  if (kind != LAYOUT_ROWS && kind != LAYOUT_EVEN) return layout_of(kind, 0);
  const uint64_t power = POWER(draw_below(plan, 64 - __builtin_clzll(count | 1)));
  const uint64_t length =
      draw_below(plan, 2) ? power - 1 + draw_below(plan, 3) : power + draw_below(plan, power);
  return layout_of(kind, length && length <= count ? length : power);
}

static layout draw_layout(planner *plan, uint64_t count) {
  static const layout_kind common[] = {LAYOUT_ROWS, LAYOUT_ROWS, LAYOUT_EVEN, LAYOUT_MIXED, LAYOUT_MARGINS};
  const uint64_t kind =
      draw_below(plan, 3) ? common[draw_below(plan, 5)] : 1 + draw_below(plan, LAYOUT_KINDS - 1);
  return draw_layout_of(plan, (layout_kind)kind, count);
}

static bool wants_only_segments(const planner *plan) {
  return plan->request->any_segments || plan->impl->features & RADIXLAB_ONLY_SEGMENTS;
}

/* A case is of one array unless its sketch, the command line or the sort says otherwise. */
static uint64_t draw_segment_axis(planner *plan, check_axis axis, const check_case *so_far) {
  if (axis == AXIS_SEGMENTS) return wants_only_segments(plan) ? draw_layout(plan, so_far->on[AXIS_COUNT]) : 0;
  if (axis == AXIS_COUNT_AT) return so_far->on[AXIS_SEGMENTS] && !draw_below(plan, 5);
  return RADIXLAB_VALUES_U32 + (case_has_offset_type(so_far) ? draw_below(plan, 2) : 0);
}

static uint64_t draw_axis(planner *plan, check_axis axis, const check_case *so_far) {
  const option_list *choices = &plan->choices[axis];
  const bool named = plan->request->axes[axis].count;
  if (axis == AXIS_BLOCK && !named && plan->impl->features & RADIXLAB_ANY_BLOCK && draw_below(plan, 2))
    return 32 + draw_below(plan, 1024 - 32 + 1);
  if (choices->count) return choices->items[draw_below(plan, choices->count)];
  if (axis >= AXIS_SEGMENTS) return draw_segment_axis(plan, axis, so_far);
  if (axis == AXIS_COUNT)
    return draw_count(plan, draw_below(plan, 4) ? plan->effort.usual - 6 : 1, plan->effort.usual);
  if (draw_below(plan, 4)) return WHOLE_KEY;
  const uint64_t bits = 8 * radixlab_key_bytes((radixlab_key_type)so_far->on[AXIS_TYPE]);
  const int end = (int)(draw_below(plan, 3) ? 1 + draw_below(plan, bits) : bits);
  return bit_range(draw_below(plan, 3) ? (int)draw_below(plan, end) : 0, end);
}

/* Other libraries promise nothing for offsets that are not valid. */
static bool suits_layout(const planner *plan, const check_case *which) {
  const layout segments = which->on[AXIS_SEGMENTS];
  const uint64_t count = which->on[AXIS_COUNT];
  if (!segments && plan->request->any_segments && !plan->request->axes[AXIS_SEGMENTS].count) return false;
  if (case_has_offset_type(which) && which->on[AXIS_OFFSET_TYPE] == RADIXLAB_VALUES_U32 &&
      layout_capacity(segments, count) > UINT32_MAX - 8)
    return false;
  return !is_invalid_layout(segments) || (count >= 2 && which->on[AXIS_SCENARIO] < SCENARIO_REFUSALS &&
                                          plan->impl->role != RADIXLAB_ROLE_PEER);
}

static bool is_wanted(const planner *plan, const check_case *which) {
  for (check_axis axis = 0; axis < AXES; axis++) {
    const option_list *named = &plan->request->axes[axis];
    if (named->count && axis_applies(axis, plan->impl) && !list_has(named, which->on[axis])) return false;
  }
  const uint64_t scenario = which->on[AXIS_SCENARIO];
  const bool on_gpu = plan->impl->device == RADIXLAB_GPU;
  if (scenario == SCENARIO_STREAMS && !on_gpu) return false;
  if (scenario == SCENARIO_GRAPH && !(on_gpu && plan->impl->features & RADIXLAB_CAPTURE)) return false;
  if (!suits_layout(plan, which)) return false;
  const radixlab_job job = job_of_case(plan->request, which);
  return radixlab_supports(plan->impl, &job) == RADIXLAB_OK;
}

/* Fills in the free axes. False if no draw suits both the command line and the implementation. */
static bool complete(planner *plan, check_case *sketch) {
  for (int attempt = 0; attempt < DRAWS; attempt++) {
    check_case drawn = *sketch;
    for (check_axis axis = 0; axis < AXES; axis++) {
      if (axis == AXIS_SEGMENTS && drawn.on[axis] == ANY_LAYOUT)
        drawn.on[axis] = plan->choices[axis].count ? FREE : draw_layout(plan, drawn.on[AXIS_COUNT]);
      if (drawn.on[axis] == FREE)
        drawn.on[axis] = axis_applies(axis, plan->impl) ? draw_axis(plan, axis, &drawn) : 0;
    }
    if (drawn.on[AXIS_BITS] == WHOLE_KEY)
      drawn.on[AXIS_BITS] = bit_range(0, 8 * (int)radixlab_key_bytes((radixlab_key_type)drawn.on[AXIS_TYPE]));
    if (!is_wanted(plan, &drawn)) continue;
    *sketch = drawn;
    return true;
  }
  return false;
}

static void add(planner *plan, check_case sketch) {
  if (!complete(plan, &sketch)) return;
  for (size_t i = 0; i < plan->count; i++)
    if (memcmp(&plan->cases[i], &sketch, sizeof sketch) == 0) return;
  plan->cases = or_die(realloc(plan->cases, (plan->count + 1) * sizeof sketch));
  plan->cases[plan->count++] = sketch;
}

static check_case with(check_case sketch, check_axis axis, uint64_t value) {
  sketch.on[axis] = value;
  return sketch;
}

static check_case blank(void) {
  check_case sketch;
  for (check_axis axis = 0; axis < AXES; axis++) sketch.on[axis] = FREE;
  return sketch;
}

static check_case sketch_of(radixlab_key_type type, uint64_t values, radixlab_order order, uint64_t bits,
                            check_pattern pattern, uint64_t count) {
  return (check_case){
      {FREE, type, values, order, bits, input_of(pattern), count, FREE, FREE, FREE, FREE, FREE}};
}

/* Inputs that have broken other sorts: as they were reported, and repeated until they take the main path. */
static void add_known_faults(planner *plan) {
  const uint64_t values = plan->impl->features & RADIXLAB_PAIRS ? RADIXLAB_VALUES_U32 : RADIXLAB_NO_VALUES;
  const check_case known[] = {
      sketch_of(RADIXLAB_F32, values, RADIXLAB_ASCENDING, WHOLE_KEY, PATTERN_SIGNED_ZEROS, 6),
      sketch_of(RADIXLAB_F32, values, RADIXLAB_DESCENDING, WHOLE_KEY, PATTERN_SIGNED_ZEROS, 6),
      sketch_of(RADIXLAB_I32, values, RADIXLAB_ASCENDING, WHOLE_KEY, PATTERN_PADDING, 5),
      sketch_of(RADIXLAB_I32, values, RADIXLAB_DESCENDING, WHOLE_KEY, PATTERN_PADDING, 5),
      sketch_of(RADIXLAB_U32, values, RADIXLAB_DESCENDING, WHOLE_KEY, PATTERN_TIES, 5),
      sketch_of(RADIXLAB_U32, values, RADIXLAB_ASCENDING, bit_range(0, 0), PATTERN_TIES, 5),
      sketch_of(RADIXLAB_U64, values, RADIXLAB_ASCENDING, bit_range(32, 64), PATTERN_TOP_BITS, 4)};
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    add(plan, known[i]);
    if (!plan->request->quick) add(plan, with(known[i], AXIS_COUNT, TILED_COUNT));
  }
  for (uint64_t count = 0; count <= 2; count++) add(plan, with(blank(), AXIS_COUNT, count));
}

/* Sizes around each count at which the sort says that it changes path. */
static void add_tile_edges(planner *plan, check_case sketch, bool every_edge) {
  if (!complete(plan, &sketch)) return;
  const radixlab_job job = job_of_case(plan->request, &sketch);
  radixlab_shape shape = {.size = sizeof shape};
  if (radixlab_shape_of(plan->impl, &job, &shape)) return;
  sketch.on[AXIS_SCENARIO] = sketch.on[AXIS_INPUT] = FREE;
  for (size_t i = 0; i < sizeof shape.tiles / sizeof *shape.tiles; i++) {
    const size_t tile = shape.tiles[i], edges[] = {2 * tile + 1, tile - 1, tile, tile + 1};
    const bool cheap = tile <= POWER(plan->effort.usual);
    if (!tile || tile > POWER(plan->effort.big) || (!every_edge && !cheap)) continue;
    for (size_t edge = cheap ? 0 : 2; edge < (every_edge ? 4 : 1); edge++)
      add(plan, with(sketch, AXIS_COUNT, edges[edge]));
  }
}

/* Every block size, key width and value width may be a kernel of its own, with its own tiles. */
static void add_kernels(planner *plan) {
  const option_list *blocks = &plan->choices[AXIS_BLOCK];
  const bool quick = plan->request->quick;
  for (size_t b = 0; b < (axis_applies(AXIS_BLOCK, plan->impl) && !quick ? blocks->count : 1); b++) {
    const check_case block =
        with(blank(), AXIS_BLOCK, axis_applies(AXIS_BLOCK, plan->impl) ? blocks->items[b] : 0);
    add_tile_edges(plan, block, true);
    for (uint64_t words = 0; words < 2 * RADIXLAB_VALUE_TYPES; words++) {
      check_case sketch = with(with(block, AXIS_VALUES, words / 2), AXIS_BITS, WHOLE_KEY);
      const uint64_t kind = (~plan->impl->key_types & RADIXLAB_ALL_KEY_TYPES) == 0 ? draw_below(plan, 3) : 0;
      sketch.on[AXIS_TYPE] = (words % 2 ? RADIXLAB_U64 : RADIXLAB_U32) + kind;
      add_tile_edges(plan, sketch, b == 0 && !quick);
    }
  }
}

static void add_every_choice(planner *plan) {
  for (check_axis axis = 0; axis < AXES; axis++) {
    if (!axis_applies(axis, plan->impl) || (plan->request->quick && !plan->request->axes[axis].count))
      continue;
    for (size_t i = 0; i < plan->choices[axis].count; i++)
      add(plan, with(blank(), axis, plan->choices[axis].items[i]));
  }
  if (plan->request->quick) return;
  for (uint64_t values = 0; values < RADIXLAB_VALUE_TYPES; values++)
    for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES; type++)
      if (key_traits_of((radixlab_key_type)type).reads_as == KEY_FLOAT)
        add(plan, with(with(with(blank(), AXIS_TYPE, type), AXIS_VALUES, values), AXIS_INPUT,
                       input_of(PATTERN_SPECIALS)));
}

static void add_random(planner *plan) {
  const effort how = plan->effort;
  for (int i = 0; i < how.cases; i++) {
    check_case drawn = blank();
    if (complete(plan, &drawn) && drawn.on[AXIS_COUNT] <= POWER(how.usual)) add(plan, drawn);
  }
  /* Most are from the small end, and they take the inputs in turn unless the command line names some. */
  const option_list *inputs = &plan->choices[AXIS_INPUT];
  for (int i = 0; i < how.big_cases; i++) {
    const uint64_t count =
        i % 8 ? draw_count(plan, how.big - 4, how.big - 2) : draw_count(plan, how.big - 1, how.big);
    add(plan, with(with(blank(), AXIS_COUNT, count), AXIS_INPUT, inputs->items[i % inputs->count]));
  }
}

/* A few rows of each length at which the sort says that it changes path. */
static void add_row_edges(planner *plan) {
  check_case sketch = with(with(blank(), AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, 2)), AXIS_COUNT_AT, false);
  if (!complete(plan, &sketch)) return;
  const radixlab_job job = job_of_case(plan->request, &sketch);
  radixlab_shape shape = {.size = sizeof shape};
  if (radixlab_shape_of(plan->impl, &job, &shape)) return;
  for (size_t i = 0; i < sizeof shape.tiles / sizeof *shape.tiles; i++) {
    const size_t tile = shape.tiles[i];
    for (size_t length = tile; tile && tile < POWER(plan->effort.usual - 1) && length <= tile + 1; length++)
      add(plan, with(with(sketch, AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, length)), AXIS_COUNT, 3 * length));
  }
}

static void add_segments(planner *plan) {
  if (!(plan->impl->features & (RADIXLAB_SEGMENTS | RADIXLAB_COUNT_AT))) return;
  const effort how = plan->effort;
  for (layout_kind kind = LAYOUT_ROWS; kind < LAYOUT_KINDS; kind++)
    add(plan, with(blank(), AXIS_SEGMENTS, draw_layout_of(plan, kind, POWER(how.usual - 6))));
  add(plan, with(with(blank(), AXIS_SEGMENTS, layout_of(LAYOUT_GAPS, 0)), AXIS_COUNT, 7));
  add(plan, with(blank(), AXIS_COUNT_AT, true));
  if (plan->request->quick) return;

  const check_case any = with(blank(), AXIS_SEGMENTS, ANY_LAYOUT),
                   graph = with(blank(), AXIS_SCENARIO, SCENARIO_GRAPH);
  for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES; type++)
    for (uint64_t values = 0; values < RADIXLAB_VALUE_TYPES; values++)
      add(plan, with(with(any, AXIS_TYPE, type), AXIS_VALUES, values));
  add(plan, with(graph, AXIS_COUNT_AT, true));
  for (uint64_t count_at = 0; count_at < 2; count_at++)
    add(plan, with(with(graph, AXIS_SEGMENTS, layout_of(LAYOUT_POWER_LAW, 0)), AXIS_COUNT_AT, count_at));
  add_row_edges(plan);
  for (int i = 0; i < how.cases / 5; i++) add(plan, any);
  for (int i = 0; i < how.big_cases / 4; i++) {
    const check_case big = with(any, AXIS_COUNT, draw_count(plan, how.big - 3, how.big - 1));
    add(plan, i ? big : with(big, AXIS_SEGMENTS, layout_of(LAYOUT_ONE_LONG, 0)));
  }
}

static void add_large(planner *plan) {
  static const struct {
    radixlab_key_type type;
    radixlab_value_type values;
    check_pattern pattern;
    uint64_t count, row_length;
  } large[] = {{RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(28) - 1, 0},
               {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(28) + 1, 0},
               {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(31) + 1, 0},
               {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(32) - 1, 0},
               {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(32) + 5, 0},
               {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(32) + 5, 0},
               {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SEVENS, POWER(30) + 1, 0},
               {RADIXLAB_U32, RADIXLAB_VALUES_U32, PATTERN_SEVENS, POWER(30) + 1, 0},
               {RADIXLAB_U32, RADIXLAB_VALUES_U32, PATTERN_SCRAMBLED, POWER(31) + 1, 0},
               {RADIXLAB_U64, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(29) + 1, 0},
               {RADIXLAB_U64, RADIXLAB_VALUES_U64, PATTERN_SCRAMBLED, POWER(29) + 1, 0},
               {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(32) + POWER(21), 1000},
               {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(32) + POWER(21), 1000003}};
  const option_list *counts = &plan->request->axes[AXIS_COUNT];
  for (size_t i = 0; i < sizeof large / sizeof *large; i++) {
    check_case sketch = sketch_of(large[i].type, large[i].values, RADIXLAB_ASCENDING, WHOLE_KEY,
                                  large[i].pattern, large[i].count);
    sketch.on[AXIS_SCENARIO] = SCENARIO_LARGE;
    sketch.on[AXIS_SEGMENTS] = large[i].row_length ? layout_of(LAYOUT_ROWS, large[i].row_length) : 0;
    sketch.on[AXIS_COUNT_AT] = false;
    if (!plan->request->axes[AXIS_BLOCK].count) sketch.on[AXIS_BLOCK] = plan->impl->default_block;
    if (!plan->request->axes[AXIS_THREADS].count) sketch.on[AXIS_THREADS] = 0;
    if (!counts->count) add(plan, sketch);
    for (size_t n = 0; n < counts->count; n++) add(plan, with(sketch, AXIS_COUNT, counts->items[n]));
  }
}

static void offer(option_list *list, uint64_t first, uint64_t end) {
  for (uint64_t item = first; item < end && list->count < LIST_LIMIT; item++)
    list->items[list->count++] = item;
}

static void set_choices(planner *plan) {
  option_list *choices = plan->choices;
  if (plan->request->quick) {
    offer(&choices[AXIS_SCENARIO], SCENARIO_EXACT, SCENARIO_SHIFT_1 + 1);
  } else {
    for (int i = 0; i < 8; i++) offer(&choices[AXIS_SCENARIO], SCENARIO_PLAIN, SCENARIO_PLAIN + 1);
    offer(&choices[AXIS_SCENARIO], SCENARIO_EXACT, SCENARIO_LARGE);
  }
  offer(&choices[AXIS_TYPE], 0, RADIXLAB_KEY_TYPES);
  offer(&choices[AXIS_VALUES], 0, 1);
  offer(&choices[AXIS_VALUES], 0, RADIXLAB_VALUE_TYPES);
  offer(&choices[AXIS_ORDER], RADIXLAB_ASCENDING, RADIXLAB_DESCENDING + 1);
  offer(&choices[AXIS_INPUT], 0, input_count());
  list_add(&choices[AXIS_BLOCK], plan->impl->default_block);
  for (const int *block = plan->impl->blocks; block && *block; block++)
    list_add(&choices[AXIS_BLOCK], *block);
  offer(&choices[AXIS_THREADS], 1, 4);
  offer(&choices[AXIS_THREADS], 16, 17);
  for (check_axis axis = 0; axis < AXES; axis++)
    if (plan->request->axes[axis].count) choices[axis] = plan->request->axes[axis];
}

check_case *plan_cases(const check_request *request, const radixlab_impl *impl, size_t *count) {
  planner plan = {.request = request, .impl = impl, .effort = effort_for(request, impl)};
  set_choices(&plan);
  if (list_has(&request->axes[AXIS_SCENARIO], SCENARIO_LARGE)) {
    add_large(&plan);
  } else {
    add_known_faults(&plan);
    add_kernels(&plan);
    add_every_choice(&plan);
    add_random(&plan);
    add_segments(&plan);
  }
  *count = plan.count;
  return plan.cases;
}
