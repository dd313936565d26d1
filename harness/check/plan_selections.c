/* The cases for a sort that selects. */
#include "planner.h"

static check_case slice_of(check_case sketch, uint64_t first, uint64_t k) {
  return with(with(sketch, AXIS_FIRST, first), AXIS_K, k);
}

static size_t input_named(const char *name) {
  size_t input = 0;
  while (strcmp(input_name(input), name) != 0) input++;
  return input;
}

/* Keys that defeat a threshold taken from a sample, or leave the cut to be decided by position. */
static void add_hard_keys(planner *plan, check_case any) {
  const size_t inputs[] = {input_of(PATTERN_TIES),     input_of(PATTERN_SIGNED_ZEROS),
                           input_of(PATTERN_ALL_NANS), input_of(PATTERN_MINUS_INFINITY),
                           input_of(PATTERN_PEAK),     input_of(PATTERN_SCRAMBLED),
                           input_named("masked"),      input_named("sorted")};
  const int usual = plan->effort.usual;
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
    const uint64_t length = draw_count(plan, usual - 2, usual - 1);
    check_case keys = with(with(any, AXIS_INPUT, inputs[i]), AXIS_COUNT_AT, false);
    keys = with_default(plan, with_default(plan, keys, AXIS_BITS, WHOLE_KEY), AXIS_COUNT, length);
    if (plan->impl->key_types >> RADIXLAB_F32 & 1) keys = with_default(plan, keys, AXIS_TYPE, RADIXLAB_F32);
    if (plan->impl->features & RADIXLAB_PAIRS)
      keys = with_default(plan, keys, AXIS_VALUES, RADIXLAB_VALUES_U32);
    if (plan->impl->features & RADIXLAB_BOTH_ORDERS)
      keys = with_default(plan, keys, AXIS_ORDER, RADIXLAB_DESCENDING);
    /* A sixth of signed-zeros are ones, so a quarter of the keys ends among the zeros. */
    add_case(plan, slice_of(keys, 0, inputs[i] == input_of(PATTERN_SIGNED_ZEROS) ? length / 4 : 50));
    if (plan->request->quick) continue;
    add_case(plan,
             slice_of(with(with(keys, AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, length)), AXIS_COUNT, 3 * length),
                      0, 2048));
    add_case(plan,
             slice_of(with(with(keys, AXIS_VALUES, RADIXLAB_NO_VALUES), AXIS_ORDER, FREE), length / 2, 9));
  }
}

/* Nothing, everything, and more than there is. */
static void add_extremes(planner *plan, check_case any) {
  const uint64_t length = draw_count(plan, 5, 12);
  const check_case array = with(any, AXIS_COUNT, length);
  const check_case rows =
      with(with(any, AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, length)), AXIS_COUNT, 3 * length);
  const uint64_t slices[][2] = {{0, 0}, {0, length}, {0, length + 3}, {length - 1, 2}, {length + 1, 2}};
  for (size_t i = 0; i < sizeof slices / sizeof *slices; i++) {
    add_case(plan, slice_of(array, slices[i][0], slices[i][1]));
    if (!plan->request->quick) add_case(plan, slice_of(rows, slices[i][0], slices[i][1]));
  }
  for (uint64_t count = 0; count < 2; count++) add_case(plan, slice_of(with(any, AXIS_COUNT, count), 0, 3));
}

static void add_layouts(planner *plan, check_case any) {
  const uint64_t length = POWER(plan->effort.usual - 6);
  for (layout_kind kind = LAYOUT_ROWS; kind < LAYOUT_KINDS; kind++)
    if (!plan->request->quick || kind == LAYOUT_ROWS || kind == LAYOUT_MIXED || kind == LAYOUT_RAGGED)
      add_case(plan, with(any, AXIS_SEGMENTS, draw_layout_of(plan, kind, length)));
  if (plan->request->quick) return;
  const check_case graph = with(any, AXIS_SCENARIO, SCENARIO_GRAPH);
  add_case(plan, graph);
  add_case(plan, with(graph, AXIS_SEGMENTS, layout_of(LAYOUT_POWER_LAW, 0)));
  add_case(plan, with(graph, AXIS_SEGMENTS, layout_of(LAYOUT_RAGGED, length)));
  add_case(plan, with(any, AXIS_SCENARIO, SCENARIO_STREAMS));
  /* More rows than a grid's second dimension can number. */
  if (plan->effort.big > 18)
    add_case(plan, slice_of(with(with(any, AXIS_SEGMENTS, layout_of(LAYOUT_ROWS, 5)), AXIS_COUNT,
                                 5 * (POWER(16) + 9)),
                            0, 2));
}

/* The usual top-k: a few dozen keys from each of a few rows, short or long. */
static void add_early_ranks(planner *plan, check_case any) {
  const layout_kind kinds[] = {LAYOUT_ROWS, LAYOUT_RAGGED, LAYOUT_EVEN};
  for (int power = 9; power <= 15 && power + 3 < plan->effort.big; power += 3)
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
      const uint64_t length = draw_count(plan, power, power + 1);
      const check_case rows =
          with(with(any, AXIS_SEGMENTS, layout_of(kinds[i], length)), AXIS_COUNT, 5 * length);
      add_case(plan, slice_of(rows, i, draw_count(plan, 3, 6)));
    }
}

void add_selections(planner *plan) {
  if (!(plan->impl->features & RADIXLAB_SELECTS)) return;
  const effort how = plan->effort;
  const check_case any = with(blank(), AXIS_CALL, CALL_SELECT);
  add_hard_keys(plan, any);
  add_extremes(plan, any);
  add_layouts(plan, any);
  add_early_ranks(plan, any);
  add_case(plan, with(any, AXIS_CALL, CALL_SELECT_INDICES));
  for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES; type++)
    if (!plan->request->quick || type_bytes((radixlab_key_type)type) != 4)
      add_case(plan, with(any, AXIS_TYPE, type));
  for (int i = 0; i < how.cases / 4; i++)
    add_case(plan, with(with(any, AXIS_SEGMENTS, i % 2 ? FREE : ANY_LAYOUT), AXIS_CALL,
                        i % 3 ? CALL_SELECT : CALL_SELECT_INDICES));
  for (int i = 0; i < how.big_cases / 4; i++)
    add_case(plan, with(with(any, AXIS_SEGMENTS, i % 2 ? ANY_LAYOUT : FREE), AXIS_COUNT,
                        draw_count(plan, how.big - 4, how.big - 2)));
}
