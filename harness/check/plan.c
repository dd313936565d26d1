/* Chooses an implementation's cases. */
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
  /* Without values, only the signs of zeros and the payloads of NaNs show whether a sort is stable. */
  for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES && plan->impl->features & RADIXLAB_TAKES_STABLE; type++) {
    if (!type_is_float((radixlab_key_type)type)) continue;
    const check_case stable =
        with(sketch_of((radixlab_key_type)type, RADIXLAB_NO_VALUES, FREE, WHOLE_KEY, PATTERN_SPECIALS, FREE),
             AXIS_STABLE, true);
    add_case(plan, with(stable, AXIS_COUNT, draw_count(plan, 6, 12)));
    if (!plan->request->quick) add_case(plan, with(stable, AXIS_COUNT, TILED_COUNT));
  }
}

/* However little a sort declares, each thing that it does is tried on thousands of keys in no order. */
static void add_real_sizes(planner *plan) {
  const uint64_t most = plan->impl->max_count, drawn = draw_count(plan, 12, 14);
  check_case real = with_default(plan, blank(), AXIS_COUNT, most && most < drawn ? most : drawn);
  real = with_default(plan, real, AXIS_INPUT, input_of(PATTERN_SCRAMBLED));
  real = with_default(plan, with_default(plan, real, AXIS_BITS, WHOLE_KEY), AXIS_COUNT_AT, false);
  if (plan->impl->features & RADIXLAB_ONLY_SEGMENTS)
    real = with_default(plan, real, AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, 1000));
  for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES; type++) add_case(plan, with(real, AXIS_TYPE, type));
  for (uint64_t values = 0; values < RADIXLAB_VALUE_TYPES; values++)
    add_case(plan, with(real, AXIS_VALUES, values));
  for (uint64_t order = 0; order <= RADIXLAB_DESCENDING; order++)
    add_case(plan, with(real, AXIS_ORDER, order));
  for (check_call call = CALL_CONST; call < CALL_SELECT; call++) add_case(plan, with(real, AXIS_CALL, call));
  add_case(plan, with(real, AXIS_BITS, bit_range(2, 7)));
}

/* A sort that writes a separate output has work to do even where nothing needs sorting. */
static void add_calls(planner *plan) {
  const bool quick = plan->request->quick;
  for (check_call call = CALL_CONST; call < CALL_SELECT; call++) {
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
    for (uint64_t values = RADIXLAB_VALUES_U32; values <= RADIXLAB_VALUES_U64; values++)
      add_case(plan, with(with(few, AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, 23)), AXIS_VALUES, values));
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

/* Every call and every option, on begins and ends of each kind. */
static void add_ends(planner *plan) {
  if (!(plan->impl->features & RADIXLAB_SEGMENT_ENDS)) return;
  const int usual = plan->effort.usual;
  const check_case scattered = with(blank(), AXIS_SEGMENTS, layout_of(LAYOUT_SCATTERED, 0));
  for (check_call call = 0; call < CALL_SELECT; call++) {
    const layout_kind kind = call % 2 ? LAYOUT_RAGGED : LAYOUT_SCATTERED_EVEN;
    add_case(plan, with(scattered, AXIS_CALL, call));
    add_case(plan, with(with(blank(), AXIS_SEGMENTS, draw_layout_of(plan, kind, POWER(usual - 6))), AXIS_CALL,
                        call));
  }
  const check_case floats =
      with(with(scattered, AXIS_TYPE, RADIXLAB_F32), AXIS_INPUT, input_of(PATTERN_SPECIALS));
  add_case(plan, with(floats, AXIS_NANS, true));
  add_case(plan, with(with(floats, AXIS_STABLE, true), AXIS_VALUES, RADIXLAB_NO_VALUES));
  add_case(plan, with(scattered, AXIS_BITS, bit_range(1, 8)));
  add_case(plan, with(scattered, AXIS_COUNT_AT, true));
  add_case(plan, with(scattered, AXIS_SCENARIO, SCENARIO_GRAPH));
  for (int i = 0; i < plan->effort.big_cases / 8; i++) {
    const uint64_t count = draw_count(plan, plan->effort.big - 3, plan->effort.big - 2);
    const layout few = layout_of(i % 2 ? LAYOUT_RAGGED : LAYOUT_SCATTERED_EVEN, count / 3);
    add_case(plan, with(with(with(blank(), AXIS_COUNT, count), AXIS_SEGMENTS, few), AXIS_CALL,
                        i < 2 ? CALL_IN_PLACE : FREE));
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
  add_case(plan, with(graph, AXIS_SEGMENTS, draw_layout_of(plan, LAYOUT_RAGGED, POWER(how.usual - 6))));
  add_row_edges(plan);
  add_ends(plan);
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

check_case *plan_cases(const check_request *request, const radixlab_impl *impl, size_t *count) {
  planner plan = {.request = request, .impl = impl, .effort = effort_for(request, impl)};
  set_choices(&plan);
  if (list_has(&request->axes[AXIS_SCENARIO], SCENARIO_LARGE)) {
    add_large(&plan);
  } else {
    add_known_faults(&plan);
    add_real_sizes(&plan);
    add_calls(&plan);
    add_kernels(&plan);
    add_every_choice(&plan);
    add_random(&plan);
    add_segments(&plan);
    add_many_indices(&plan);
    add_selections(&plan);
  }
  *count = plan.count;
  return plan.cases;
}
