#include "planner.h"
#include "messages.h"
#include <stdlib.h>
#include <string.h>

enum { DRAWS = 200 };

check_case with(check_case sketch, check_axis axis, uint64_t value) {
  sketch.on[axis] = value;
  return sketch;
}

check_case blank(void) {
  check_case sketch;
  for (check_axis axis = 0; axis < AXES; axis++) sketch.on[axis] = FREE;
  return sketch;
}

check_case sketch_of(radixlab_key_type type, uint64_t values, uint64_t order, uint64_t bits,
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

check_case with_default(const planner *plan, check_case sketch, check_axis axis, uint64_t value) {
  return plan->request->axes[axis].count ? sketch : with(sketch, axis, value);
}

uint64_t draw_below(planner *plan, uint64_t limit) {
  return mix64(mix64(plan->request->seed) + ++plan->draws) % limit;
}

uint64_t draw_count(planner *plan, int least, int most) {
  const uint64_t power = POWER(least + draw_below(plan, most - least));
  return power + draw_below(plan, power);
}

uint64_t draw_type_of_width(planner *plan, size_t bytes) {
  uint64_t types[RADIXLAB_KEY_TYPES], count = 0;
  for (uint64_t type = 0; type < RADIXLAB_KEY_TYPES; type++)
    if (plan->impl->key_types >> type & 1 && radixlab_key_bytes((radixlab_key_type)type) == bytes)
      types[count++] = type;
  return count ? types[draw_below(plan, count)] : FREE;
}

/* Sorts change their method at powers of two, so half of the lengths lie beside one. */
layout draw_layout_of(planner *plan, layout_kind kind, uint64_t count) {
  if (kind == LAYOUT_CAPACITY) return layout_of(kind, 1 + draw_below(plan, 4));
  if (!layout_kind_has_number(kind)) return layout_of(kind, 0);
  const uint64_t power = POWER(draw_below(plan, 64 - __builtin_clzll(count | 1)));
  const uint64_t length =
      draw_below(plan, 2) ? power - 1 + draw_below(plan, 3) : power + draw_below(plan, power);
  return layout_of(kind, length && length <= count ? length : power);
}

static layout draw_layout(planner *plan, uint64_t count) {
  static const layout_kind common[] = {LAYOUT_ROWS,      LAYOUT_ROWS,          LAYOUT_EVEN,
                                       LAYOUT_MIXED,     LAYOUT_MARGINS,       LAYOUT_RAGGED,
                                       LAYOUT_SCATTERED, LAYOUT_SCATTERED_EVEN};
  const uint64_t commons = plan->impl->features & RADIXLAB_SEGMENT_ENDS ? 8 : 5;
  const uint64_t kind =
      draw_below(plan, 3) ? common[draw_below(plan, commons)] : 1 + draw_below(plan, LAYOUT_KINDS - 1);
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

/* Mostly within a segment of the usual length, and sometimes all of it or more. The result is never much
 * larger than the input. */
static uint64_t draw_slice_axis(planner *plan, check_axis axis, const check_case *so_far) {
  const layout cut = so_far->on[AXIS_SEGMENTS];
  const uint64_t count = so_far->on[AXIS_COUNT], sampled = count < POWER(25) ? count : POWER(25);
  const uint64_t length = kind_of_layout(cut) == LAYOUT_ROWS ? number_of_layout(cut)
                          : layout_has_offsets(cut)
                              ? sampled / (layout_offsets(cut, plan->request->seed, sampled, NULL, 0) | 1)
                              : count;
  const uint64_t power = POWER(draw_below(plan, 64 - __builtin_clzll(length | 1)));
  const uint64_t within = draw_below(plan, length + 1);
  const uint64_t ks[] = {1,
                         1 + draw_below(plan, 64),
                         1 + draw_below(plan, power),
                         1 + draw_below(plan, power),
                         power,
                         power + 1,
                         within,
                         length + draw_below(plan, 3)};
  const uint64_t firsts[] = {
      0, 0, 0, 0, draw_below(plan, power), length / 2, within, length - (length && power % 3)};
  const uint64_t drawn = (axis == AXIS_K ? ks : firsts)[draw_below(plan, 8)];
  return axis == AXIS_K && drawn > 4 * length + 4 ? 4 * length + 4 : drawn;
}

static uint64_t draw_axis(planner *plan, check_axis axis, const check_case *so_far) {
  const option_list *choices = &plan->choices[axis];
  const bool named = plan->request->axes[axis].count;
  if (axis == AXIS_BLOCK && !named && plan->impl->features & RADIXLAB_ANY_BLOCK && draw_below(plan, 2))
    return 32 + draw_below(plan, 1024 - 32 + 1);
  if (axis >= AXIS_K && !is_selection(so_far->on[AXIS_CALL])) return 0;
  if (choices->count) return choices->items[draw_below(plan, choices->count)];
  const radixlab_key_type type = (radixlab_key_type)so_far->on[AXIS_TYPE];
  if (axis == AXIS_NANS)
    return plan->impl->features & RADIXLAB_TAKES_NANS_LAST && !draw_below(plan, type_is_float(type) ? 3 : 16);
  if (axis == AXIS_STABLE)
    return plan->impl->features & RADIXLAB_TAKES_STABLE && !draw_below(plan, type_is_float(type) ? 3 : 16);
  if (axis >= AXIS_K) return draw_slice_axis(plan, axis, so_far);
  if (axis >= AXIS_SEGMENTS) return draw_segment_axis(plan, axis, so_far);
  if (axis == AXIS_COUNT)
    return draw_count(plan, draw_below(plan, 4) ? plan->effort.usual - 6 : 1, plan->effort.usual);
  if (draw_below(plan, 4)) return WHOLE_KEY;
  const uint64_t bits = 8 * radixlab_key_bytes(type);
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
  return !is_invalid_layout(segments, plan->impl) ||
         (count >= 2 && which->on[AXIS_SCENARIO] < SCENARIO_REFUSALS &&
          plan->impl->role != RADIXLAB_ROLE_PEER);
}

static bool names_a_slice(const planner *plan) {
  return plan->request->axes[AXIS_K].count || plan->request->axes[AXIS_FIRST].count;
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
  if (!suits_layout(plan, which) || (names_a_slice(plan) && !is_selection(which->on[AXIS_CALL])))
    return false;
  const radixlab_job job = job_of_case(plan->request, which);
  return radixlab_supports(plan->impl, &job) == RADIXLAB_OK;
}

bool complete_case(planner *plan, check_case *sketch) {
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

void add_case(planner *plan, check_case sketch) {
  if (!complete_case(plan, &sketch)) return;
  for (size_t i = 0; i < plan->count; i++)
    if (memcmp(&plan->cases[i], &sketch, sizeof sketch) == 0) return;
  plan->cases = or_die(realloc(plan->cases, (plan->count + 1) * sizeof sketch));
  plan->cases[plan->count++] = sketch;
}

static void offer(option_list *list, uint64_t first, uint64_t end) {
  for (uint64_t item = first; item < end && list->count < LIST_LIMIT; item++)
    list->items[list->count++] = item;
}

void set_choices(planner *plan) {
  option_list *choices = plan->choices;
  if (plan->request->quick) {
    offer(&choices[AXIS_SCENARIO], SCENARIO_EXACT, SCENARIO_SHIFT_1 + 1);
  } else {
    for (int i = 0; i < 8; i++) offer(&choices[AXIS_SCENARIO], SCENARIO_PLAIN, SCENARIO_PLAIN + 1);
    offer(&choices[AXIS_SCENARIO], SCENARIO_EXACT, SCENARIO_LARGE);
  }
  offer(&choices[AXIS_TYPE], 0, RADIXLAB_KEY_TYPES);
  offer(&choices[AXIS_TYPE], 0, RADIXLAB_F64 + 1); /* wide keys take more paths */
  /* Otherwise selections have cases of their own, so that they do not thin out those of sorting. */
  const bool only_selections = names_a_slice(plan) || plan->impl->features & RADIXLAB_ONLY_SELECTS;
  const check_call usual = only_selections ? CALL_SELECT : CALL_IN_PLACE;
  offer(&choices[AXIS_CALL], usual, usual + 1);
  for (check_call call = 0; call < CALLS; call++)
    if (takes_call(plan->impl, call) && is_selection(call) == only_selections)
      offer(&choices[AXIS_CALL], call, call + 1);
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
