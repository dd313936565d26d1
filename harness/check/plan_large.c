/* The cases of `--scenario large`. */
#include "planner.h"

static void add_large_case(planner *plan, check_case sketch, uint64_t row_length, check_call call) {
  const option_list *counts = &plan->request->axes[AXIS_COUNT];
  sketch.on[AXIS_SCENARIO] = SCENARIO_LARGE;
  sketch.on[AXIS_SEGMENTS] = row_length ? layout_of(LAYOUT_ROWS, row_length) : 0;
  sketch.on[AXIS_COUNT_AT] = sketch.on[AXIS_NANS] = sketch.on[AXIS_STABLE] = false;
  sketch.on[AXIS_CALL] = call;
  sketch =
      with_default(plan, with_default(plan, sketch, AXIS_BLOCK, plan->impl->default_block), AXIS_THREADS, 0);
  if (!counts->count) add_case(plan, sketch);
  for (size_t n = 0; n < counts->count; n++) add_case(plan, with(sketch, AXIS_COUNT, counts->items[n]));
}

static void add_large_sorts(planner *plan) {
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
  for (size_t i = 0; i < sizeof large / sizeof *large; i++)
    add_large_case(plan,
                   sketch_of(large[i].type, large[i].values, RADIXLAB_ASCENDING, WHOLE_KEY, large[i].pattern,
                             large[i].count),
                   large[i].row_length, large[i].call);
}

/* In a countdown the least keys are the last, and among sevens every tie goes by position. */
static void add_large_selections(planner *plan) {
  static const struct {
    radixlab_key_type type;
    radixlab_value_type indices;
    radixlab_order order;
    check_pattern pattern;
    uint64_t count, row_length, k, first;
  } large[] = {
      {RADIXLAB_U32, RADIXLAB_VALUES_U64, RADIXLAB_ASCENDING, PATTERN_COUNTDOWN, POWER(32) + 5, 0, 100, 0},
      {RADIXLAB_U32, RADIXLAB_VALUES_U64, RADIXLAB_DESCENDING, PATTERN_SCRAMBLED, POWER(32) + 5, 0, POWER(20),
       0},
      {RADIXLAB_U8, RADIXLAB_VALUES_U64, RADIXLAB_ASCENDING, PATTERN_SEVENS, POWER(32) + 5, 0, 8,
       POWER(32) - 1},
      {RADIXLAB_U16, RADIXLAB_VALUES_U32, RADIXLAB_ASCENDING, PATTERN_SCRAMBLED, POWER(31) + 1, 0, 2,
       POWER(30)},
      {RADIXLAB_U32, RADIXLAB_VALUES_U32, RADIXLAB_DESCENDING, PATTERN_SCRAMBLED, POWER(32) + POWER(21), 1000,
       8, 0},
      {RADIXLAB_U32, RADIXLAB_VALUES_U32, RADIXLAB_DESCENDING, PATTERN_SCRAMBLED, POWER(32) + POWER(21),
       60001, 50, 0},
      {RADIXLAB_U16, RADIXLAB_VALUES_U32, RADIXLAB_ASCENDING, PATTERN_SCRAMBLED, POWER(32) + POWER(21),
       1000003, 2048, 7},
      {RADIXLAB_U64, RADIXLAB_NO_VALUES, RADIXLAB_DESCENDING, PATTERN_SCRAMBLED, POWER(29), 4096, 32, 0}};
  for (size_t i = 0; i < sizeof large / sizeof *large; i++) {
    const check_case sketch = sketch_of(large[i].type, large[i].indices, large[i].order, WHOLE_KEY,
                                        large[i].pattern, large[i].count);
    add_large_case(plan, with(with(sketch, AXIS_K, large[i].k), AXIS_FIRST, large[i].first),
                   large[i].row_length, CALL_SELECT);
  }
}

void add_large(planner *plan) {
  add_large_sorts(plan);
  add_large_selections(plan);
}
