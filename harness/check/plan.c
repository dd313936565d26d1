/* Chooses an implementation's cases. */
#include "inputs.h"
#include "planner.h"

enum { TILED_COUNT = 100003 };

/* A device's default sort has the most paths and the most users, so it gets the most cases. */
static effort effort_for(const check_request *request, const radixlab_impl *impl) {
  const bool is_default = impl == radixlab_default(impl->device);
  if (request->quick) return (effort){0, 15, is_default ? 4 : 0, impl->device == RADIXLAB_GPU ? 21 : 18};
  if (impl->device == RADIXLAB_CPU) return is_default ? (effort){200, 17, 16, 21} : (effort){60, 14, 1, 18};
#ifdef RADIXLAB_EMULATED
  return is_default ? (effort){200, 16, 24, 18} : (effort){30, 11, 0, 15};
#else
  return is_default ? (effort){300, 20, 32, 25} : (effort){80, 19, 3, 24};
#endif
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

static check_case sketch_of(radixlab_key_type type, uint64_t values, uint64_t order, uint64_t bits,
                            check_pattern pattern, uint64_t count) {
  check_case sketch = blank();
  sketch.on[AXIS_TYPE] = type;
  sketch.on[AXIS_VALUES] = values;
  sketch.on[AXIS_ORDER] = order;
  sketch.on[AXIS_BITS] = bits;
  sketch.on[AXIS_INPUT] = input_of(pattern);
  sketch.on[AXIS_COUNT] = count;
  return sketch;
}

static layout one_segment(const planner *plan) {
  return plan->impl->features & RADIXLAB_ONLY_SEGMENTS ? layout_of(LAYOUT_ROWS, POWER(16)) : 0;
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
    add_case(plan, known[i]);
    if (!plan->request->quick) add_case(plan, with(known[i], AXIS_COUNT, TILED_COUNT));
  }
  for (uint64_t count = 0; count <= 2; count++) add_case(plan, with(blank(), AXIS_COUNT, count));
  for (radixlab_key_type type = RADIXLAB_F16; type <= RADIXLAB_BF16; type++) {
    const check_case every = sketch_of(type, values, FREE, WHOLE_KEY, PATTERN_EVERY_KEY, POWER(16));
    const check_case whole = with(with(every, AXIS_SEGMENTS, one_segment(plan)), AXIS_COUNT_AT, false);
    add_case(plan, with(whole, AXIS_NANS, false));
    add_case(plan, with(whole, AXIS_VALUES, RADIXLAB_NO_VALUES));
    if (!plan->request->quick) add_case(plan, with(whole, AXIS_NANS, true));
  }
}

/* A sort that writes a separate output has work to do even where nothing needs sorting. */
static void add_calls(planner *plan) {
  const bool quick = plan->request->quick;
  for (check_call call = CALL_CONST; call < CALLS; call++) {
    if (!takes_call(plan->impl, call)) continue;
    const check_case sketch = with(blank(), AXIS_CALL, call);
    const check_case few = with(sketch, AXIS_COUNT, draw_count(plan, 6, 12));
    add_case(plan, with(few, AXIS_BITS, bit_range(3, 3)));
    add_case(plan, with(sketch, AXIS_SEGMENTS, layout_of(LAYOUT_MARGINS, 0)));
    add_case(plan, with(sketch, AXIS_COUNT, 1));
    if (quick) continue;
    add_case(plan, with(sketch, AXIS_COUNT, 0));
    add_case(plan, with(with(few, AXIS_BITS, bit_range(0, 0)), AXIS_SEGMENTS, ANY_LAYOUT));
    add_case(plan, with(few, AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, 1)));
    add_case(plan, with(few, AXIS_COUNT_AT, true));
  }
  const check_case nans = with(with(blank(), AXIS_NANS, true), AXIS_INPUT, input_of(PATTERN_SPECIALS));
  for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES; type++)
    if (type_is_float((radixlab_key_type)type)) add_case(plan, with(nans, AXIS_TYPE, type));
}

/* Sizes around each count at which the sort says that it changes path. */
static void add_tile_edges(planner *plan, check_case sketch, bool every_edge) {
  if (!complete_case(plan, &sketch)) return;
  const radixlab_job job = job_of_case(plan->request, &sketch);
  radixlab_shape shape = {.size = sizeof shape};
  if (radixlab_shape_of(plan->impl, &job, &shape)) return;
  sketch.on[AXIS_SCENARIO] = sketch.on[AXIS_INPUT] = FREE;
  for (size_t i = 0; i < sizeof shape.tiles / sizeof *shape.tiles; i++) {
    const size_t tile = shape.tiles[i], edges[] = {2 * tile + 1, tile - 1, tile, tile + 1};
    const bool cheap = tile <= POWER(plan->effort.usual);
    if (!tile || tile > POWER(plan->effort.big) || (!every_edge && !cheap)) continue;
    for (size_t edge = cheap ? 0 : 2; edge < (every_edge ? 4 : 1); edge++)
      add_case(plan, with(sketch, AXIS_COUNT, edges[edge]));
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
    for (size_t bytes = 8; bytes >= (b == 0 ? 1 : 4); bytes /= 2)
      for (uint64_t values = 0; values < RADIXLAB_VALUE_TYPES; values++) {
        check_case sketch = with(with(block, AXIS_VALUES, values), AXIS_BITS, WHOLE_KEY);
        sketch.on[AXIS_TYPE] = draw_type_of_width(plan, bytes);
        if (sketch.on[AXIS_TYPE] != FREE) add_tile_edges(plan, sketch, b == 0 && bytes >= 4 && !quick);
      }
  }
}

static void add_every_choice(planner *plan) {
  for (check_axis axis = 0; axis < AXES; axis++) {
    if (!axis_applies(axis, plan->impl) || (plan->request->quick && !plan->request->axes[axis].count))
      continue;
    option_list distinct = {0};
    for (size_t i = 0; i < plan->choices[axis].count; i++) list_add(&distinct, plan->choices[axis].items[i]);
    for (size_t i = 0; i < distinct.count; i++) add_case(plan, with(blank(), axis, distinct.items[i]));
  }
  if (plan->request->quick) return;
  for (uint64_t values = 0; values < RADIXLAB_VALUE_TYPES; values++)
    for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES; type++)
      if (type_is_float((radixlab_key_type)type))
        add_case(plan, with(with(with(blank(), AXIS_TYPE, type), AXIS_VALUES, values), AXIS_INPUT,
                            input_of(PATTERN_SPECIALS)));
}

static void add_random(planner *plan) {
  const effort how = plan->effort;
  for (int i = 0; i < how.cases; i++) {
    check_case drawn = blank();
    if (complete_case(plan, &drawn) && drawn.on[AXIS_COUNT] <= POWER(how.usual)) add_case(plan, drawn);
  }
  /* Most are from the small end, and they take the inputs in turn unless the command line names some. */
  const option_list *inputs = &plan->choices[AXIS_INPUT];
  for (int i = 0; i < how.big_cases; i++) {
    const uint64_t count =
        i % 8 ? draw_count(plan, how.big - 4, how.big - 2) : draw_count(plan, how.big - 1, how.big);
    add_case(plan, with(with(blank(), AXIS_COUNT, count), AXIS_INPUT, inputs->items[i % inputs->count]));
  }
}

/* A few rows of each length at which the sort says that it changes path. */
static void add_row_edges(planner *plan) {
  check_case sketch = with(with(blank(), AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, 2)), AXIS_COUNT_AT, false);
  if (!complete_case(plan, &sketch)) return;
  const radixlab_job job = job_of_case(plan->request, &sketch);
  radixlab_shape shape = {.size = sizeof shape};
  if (radixlab_shape_of(plan->impl, &job, &shape)) return;
  for (size_t i = 0; i < sizeof shape.tiles / sizeof *shape.tiles; i++) {
    const size_t tile = shape.tiles[i];
    for (size_t length = tile; tile && tile < POWER(plan->effort.usual - 1) && length <= tile + 1; length++)
      add_case(plan,
               with(with(sketch, AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, length)), AXIS_COUNT, 3 * length));
  }
}

static void add_segments(planner *plan) {
  if (!(plan->impl->features & (RADIXLAB_SEGMENTS | RADIXLAB_COUNT_AT))) return;
  const effort how = plan->effort;
  for (layout_kind kind = LAYOUT_ROWS; kind < LAYOUT_KINDS; kind++)
    add_case(plan, with(blank(), AXIS_SEGMENTS, draw_layout_of(plan, kind, POWER(how.usual - 6))));
  add_case(plan, with(with(blank(), AXIS_SEGMENTS, layout_of(LAYOUT_GAPS, 0)), AXIS_COUNT, 7));
  add_case(plan, with(blank(), AXIS_COUNT_AT, true));
  if (plan->request->quick) return;

  const check_case any = with(blank(), AXIS_SEGMENTS, ANY_LAYOUT),
                   graph = with(blank(), AXIS_SCENARIO, SCENARIO_GRAPH);
  for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES; type++)
    for (uint64_t values = 0; values < RADIXLAB_VALUE_TYPES; values++)
      if (type_bytes((radixlab_key_type)type) >= 4 || type % RADIXLAB_VALUE_TYPES == values)
        add_case(plan, with(with(any, AXIS_TYPE, type), AXIS_VALUES, values));
  add_case(plan, with(graph, AXIS_COUNT_AT, true));
  for (uint64_t count_at = 0; count_at < 2; count_at++)
    add_case(plan, with(with(graph, AXIS_SEGMENTS, layout_of(LAYOUT_POWER_LAW, 0)), AXIS_COUNT_AT, count_at));
  add_row_edges(plan);
  for (int i = 0; i < how.cases / 5; i++) add_case(plan, any);
  for (int i = 0; i < how.big_cases / 4; i++) {
    const check_case big = with(any, AXIS_COUNT, draw_count(plan, how.big - 3, how.big - 1));
    add_case(plan, i ? big : with(big, AXIS_SEGMENTS, layout_of(LAYOUT_ONE_LONG, 0)));
  }
}

/* A lean sort takes paths of its own for the indices of a large array, which random cases rarely reach. */
static void add_many_indices(planner *plan) {
  if (!(plan->impl->features & RADIXLAB_LEAN) || plan->request->quick) return;
  const int least = plan->effort.big - 3;
  for (int i = 0; i < plan->effort.big_cases / 4; i++) {
    const uint64_t count = draw_count(plan, least, least + 1);
    const layout layouts[] = {0, 0, layout_of(LAYOUT_ROWS, count / 3), layout_of(LAYOUT_ONE_LONG, 0)};
    check_case sketch = with(with(blank(), AXIS_CALL, CALL_INDICES), AXIS_BITS, WHOLE_KEY);
    sketch.on[AXIS_TYPE] = draw_type_of_width(plan, i % 3 ? 4 : 8);
    sketch.on[AXIS_SEGMENTS] = layouts[i % 4];
    sketch.on[AXIS_COUNT_AT] = i % 4 == 1;
    add_case(plan, with(sketch, AXIS_COUNT, count / 3 * 3));
  }
}

static void add_large(planner *plan) {
  static const struct {
    radixlab_key_type type;
    radixlab_value_type values;
    check_pattern pattern;
    uint64_t count, row_length;
    check_call call;
  } large[] = {
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(28) - 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(28) + 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(31) + 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(32) - 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_COUNTDOWN, POWER(32) + 5, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(32) + 5, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SEVENS, POWER(30) + 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_VALUES_U32, PATTERN_SEVENS, POWER(30) + 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_VALUES_U32, PATTERN_SCRAMBLED, POWER(31) + 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U64, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(29) + 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U64, RADIXLAB_VALUES_U64, PATTERN_SCRAMBLED, POWER(29) + 1, 0, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(30) + POWER(21), 100003, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(32) + POWER(21), 1000, CALL_IN_PLACE},
      {RADIXLAB_U32, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(32) + POWER(21), 1000003, CALL_IN_PLACE},
      {RADIXLAB_U8, RADIXLAB_NO_VALUES, PATTERN_SEVENS, POWER(32) + 5, 0, CALL_IN_PLACE},
      {RADIXLAB_U16, RADIXLAB_NO_VALUES, PATTERN_SCRAMBLED, POWER(32) + 5, 0, CALL_IN_PLACE},
      {RADIXLAB_U16, RADIXLAB_VALUES_U64, PATTERN_SCRAMBLED, POWER(31) + 1, 0, CALL_ARGSORT}};
  const option_list *counts = &plan->request->axes[AXIS_COUNT];
  for (size_t i = 0; i < sizeof large / sizeof *large; i++) {
    check_case sketch = sketch_of(large[i].type, large[i].values, RADIXLAB_ASCENDING, WHOLE_KEY,
                                  large[i].pattern, large[i].count);
    sketch.on[AXIS_SCENARIO] = SCENARIO_LARGE;
    sketch.on[AXIS_SEGMENTS] = large[i].row_length ? layout_of(LAYOUT_ROWS, large[i].row_length) : 0;
    sketch.on[AXIS_COUNT_AT] = sketch.on[AXIS_NANS] = false;
    sketch.on[AXIS_CALL] = large[i].call;
    if (!plan->request->axes[AXIS_BLOCK].count) sketch.on[AXIS_BLOCK] = plan->impl->default_block;
    if (!plan->request->axes[AXIS_THREADS].count) sketch.on[AXIS_THREADS] = 0;
    if (!counts->count) add_case(plan, sketch);
    for (size_t n = 0; n < counts->count; n++) add_case(plan, with(sketch, AXIS_COUNT, counts->items[n]));
  }
}

check_case *plan_cases(const check_request *request, const radixlab_impl *impl, size_t *count) {
  planner plan = {.request = request, .impl = impl, .effort = effort_for(request, impl)};
  set_choices(&plan);
  if (list_has(&request->axes[AXIS_SCENARIO], SCENARIO_LARGE)) {
    add_large(&plan);
  } else {
    add_known_faults(&plan);
    add_calls(&plan);
    add_kernels(&plan);
    add_every_choice(&plan);
    add_random(&plan);
    add_segments(&plan);
    add_many_indices(&plan);
  }
  *count = plan.count;
  return plan.cases;
}
