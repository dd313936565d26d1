#include "axes.h"
#include "messages.h"
#include <string.h>
#include <strings.h>

enum { MOST_THREADS = 4096, SMALLEST_BLOCK = 32, LARGEST_BLOCK = 1024 };
static const uint64_t MOST_KEYS = UINT64_C(1) << 48;

/* Most of these functions have no use for the sweep. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static bool is_all(const char *text) { return strcasecmp(text, "all") == 0; }
static phrase plain(const char *text) { return phrase_of("%s", text); }
static phrase number_or_empty(int number) { return number ? phrase_of("%d", number) : plain(""); }

static void set_impl(const sweep *s, bench_case *c, uint64_t item) {
  c->impl_index = item;
  s->op->set_impl(c, item);
}
static uint64_t impl_order(const bench_case *c) { return c->impl_index; }
static phrase impl_field(const bench_case *c) { return plain(c->name); }

static void parse_types(const sweep *s, const char *option, const char *text, option_list *list) {
  s->op->parse_types(option, text, list);
}
static void set_type(const sweep *s, bench_case *c, uint64_t item) { s->op->set_type(c, item); }
static uint64_t type_order(const bench_case *c) { return (uint64_t)c->key_type << 32 | c->key_bytes; }
static phrase type_field(const bench_case *c) { return plain(c->key_name); }

static void parse_values(const sweep *s, const char *option, const char *text, option_list *list) {
  option_value_types(option, text, list);
  if (s->op != &argsort_operation || !list_has(list, RADIXLAB_NO_VALUES)) return;
  if (!is_all(text)) die(EXIT_USAGE, "%s: an argsort's indices are u32 or u64", option);
  list->count = 0;
  option_value_types(option, "u32,u64", list);
}
static void set_values(const sweep *s, bench_case *c, uint64_t item) {
  c->value_type = (radixlab_value_type)item;
}
static uint64_t values_order(const bench_case *c) { return c->value_type; }
static phrase values_field(const bench_case *c) { return plain(radixlab_value_name(c->value_type)); }
static phrase values_label(const bench_case *c) {
  return c->value_type ? phrase_of("+%s", values_field(c).text) : plain("");
}

static void parse_orders(const sweep *s, const char *option, const char *text, option_list *list) {
  option_orders(option, text, list);
}
static void set_order(const sweep *s, bench_case *c, uint64_t item) { c->order = (radixlab_order)item; }
static uint64_t order_order(const bench_case *c) { return c->order; }
static phrase order_field(const bench_case *c) { return plain(order_names[c->order]); }
static phrase order_label(const bench_case *c) { return plain(c->order ? " desc" : ""); }

/* morton and splat are in the standard set too. Only under `workloads` do they bring their own types. */
enum { AS_WORKLOAD = 1 << 16 };

static void parse_dists(const sweep *s, const char *option, const char *text, option_list *list) {
  for (list_item item; next_item(option, &text, &item);) {
    option_list named = {0};
    option_distributions(option, item.text, &named);
    for (size_t i = 0; i < named.count; i++) {
      const bool only_a_workload =
          !(distribution_at(named.items[i])->sets & (SET_STANDARD | SET_ADVERSARIAL));
      const bool as_workload = only_a_workload || strcasecmp(item.text, "workloads") == 0;
      list_add(list, named.items[i] | (as_workload ? AS_WORKLOAD : 0));
    }
  }
}
static void set_dist(const sweep *s, bench_case *c, uint64_t item) {
  c->input = s->input_count ? &s->inputs[item] : NULL;
  c->dist = s->input_count ? NULL : distribution_at(item % AS_WORKLOAD);
  c->as_workload = item & AS_WORKLOAD;
}
/* Distributions lie in one array and so do files, so their addresses give their listed order. */
static uint64_t dist_order(const bench_case *c) {
  return c->input ? (uintptr_t)c->input | UINT64_C(1) << 63 : (uintptr_t)c->dist;
}
static phrase dist_field(const bench_case *c) { return plain(case_source_name(c)); }

static void parse_sizes(const sweep *s, const char *option, const char *text, option_list *list) {
  option_counts(option, text, 0, MOST_KEYS, list);
}
static void set_size(const sweep *s, bench_case *c, uint64_t item) { c->n = item; }
static uint64_t size_order(const bench_case *c) { return c->n; }
static phrase size_field(const bench_case *c) { return phrase_of("%zu", c->n); }
static phrase size_label(const bench_case *c) { return plain(count_text(c->n).text); }

static void parse_blocks(const sweep *s, const char *option, const char *text, option_list *list) {
  option_counts(option, is_all(text) ? "32..1024" : text, SMALLEST_BLOCK, LARGEST_BLOCK, list);
}
static void set_block(const sweep *s, bench_case *c, uint64_t item) { c->block = (int)item; }
static uint64_t block_order(const bench_case *c) { return (uint64_t)c->block; }
static phrase block_field(const bench_case *c) { return number_or_empty(c->block); }
static phrase block_label(const bench_case *c) {
  return c->block ? phrase_of(" (block %d)", c->block) : plain("");
}

static void parse_threads(const sweep *s, const char *option, const char *text, option_list *list) {
  if (!is_all(text)) option_counts(option, text, 1, MOST_THREADS, list);
}
static void set_threads(const sweep *s, bench_case *c, uint64_t item) { c->threads = (int)item; }
static uint64_t threads_order(const bench_case *c) { return (uint64_t)c->threads; }
static phrase threads_field(const bench_case *c) { return number_or_empty(c->threads); }
static phrase threads_label(const bench_case *c) {
  if (!c->threads || !case_has_feature(c, RADIXLAB_THREADS)) return plain("");
  return phrase_of(" (%d thread%s)", c->threads, c->threads == 1 ? "" : "s");
}

static void parse_scopes(const sweep *s, const char *option, const char *text, option_list *list) {
  option_choices(option, text, scope_names, list);
}
static void set_scope(const sweep *s, bench_case *c, uint64_t item) { c->scope = (bench_scope)item; }
static uint64_t scope_order(const bench_case *c) { return (uint64_t)c->device << 8 | c->scope; }
static phrase scope_field(const bench_case *c) { return plain(scope_names[c->scope]); }

static void parse_bits(const sweep *s, const char *option, const char *text, option_list *list) {
  for (list_item item; next_item(option, &text, &item);) {
    int begin = 0, end = 0;
    if (!is_all(item.text)) option_bits(option, item.text, &begin, &end);
    list_add(list, is_all(item.text) ? WHOLE_KEYS : bit_range(begin, end));
  }
}
static void set_bits(const sweep *s, bench_case *c, uint64_t item) {
  const bool whole = item == WHOLE_KEYS || item == bit_range(0, 8 * (int)c->key_bytes);
  c->begin_bit = whole ? 0 : range_begin(item);
  c->end_bit = whole ? RADIXLAB_ALL_BITS : range_end(item);
}
static uint64_t bits_order(const bench_case *c) { return bit_range(c->begin_bit, c->end_bit + 1); }
static phrase bits_field(const bench_case *c) {
  return c->end_bit == RADIXLAB_ALL_BITS ? plain("") : phrase_of("%d:%d", c->begin_bit, c->end_bit);
}
static phrase bits_label(const bench_case *c) {
  return c->end_bit == RADIXLAB_ALL_BITS ? plain("") : phrase_of(" bits %s", bits_field(c).text);
}

static void parse_segments(const sweep *s, const char *option, const char *text, option_list *list) {
  option_layouts(option, text, TIMED_LAYOUT_KINDS, list);
}
static void set_segments(const sweep *s, bench_case *c, uint64_t item) {
  c->segments = item;
  c->n = layout_keys(item, c->n);
}
static uint64_t segments_order(const bench_case *c) { return c->segments; }
static phrase segments_field(const bench_case *c) {
  return plain(c->segments ? layout_text(c->segments).text : "");
}
static phrase segments_label(const bench_case *c) {
  return c->segments ? phrase_of(" %s", segments_field(c).text) : plain("");
}

static const char *const option_names[] = {"const", "nans-last", "keys", NULL};

static void parse_options(const sweep *s, const char *option, const char *text, option_list *list) {
  for (list_item item; next_item(option, &text, &item);) {
    uint64_t bits = 0;
    for (char *rest = strcasecmp(item.text, "none") == 0 ? NULL : item.text; rest;)
      bits |= 1U << option_choice(option, strsep(&rest, "+"), option_names);
    list_add(list, bits);
  }
}
/* An option that would change nothing is dropped, so that the same job is never timed under two names. */
static void set_options(const sweep *s, bench_case *c, uint64_t item) {
  c->options = (unsigned)item & s->op->options;
  if (!type_is_float(c->key_type)) c->options &= ~(unsigned)WITH_NANS_LAST;
}
static uint64_t options_order(const bench_case *c) { return c->options; }
static phrase options_field(const bench_case *c) {
  phrase joined = {""};
  for (size_t i = 0; option_names[i]; i++)
    if (c->options >> i & 1)
      joined = phrase_of("%s%s%s", joined.text, *joined.text ? "+" : "", option_names[i]);
  return joined;
}
static phrase options_label(const bench_case *c) {
  return phrase_of("%s%s%s", c->op == &argsort_operation ? " argsort" : "", c->options ? " " : "",
                   options_field(c).text);
}

static void parse_ks(const sweep *s, const char *option, const char *text, option_list *list) {
  option_counts(option, text, 1, MOST_KEYS, list);
}
static void set_k(const sweep *s, bench_case *c, uint64_t item) { c->k = item; }
static uint64_t k_order(const bench_case *c) { return c->k; }
static phrase k_field(const bench_case *c) { return c->k ? phrase_of("%zu", c->k) : plain(""); }
static phrase k_label(const bench_case *c) {
  return c->k ? phrase_of(" select %s", count_text(c->k).text) : plain("");
}

static void set_first(const sweep *s, bench_case *c, uint64_t item) { c->first = item; }
static uint64_t first_order(const bench_case *c) { return c->first; }
static phrase first_field(const bench_case *c) { return c->k ? phrase_of("%zu", c->first) : plain(""); }
static phrase first_label(const bench_case *c) {
  return c->first ? phrase_of(" from %s", count_text(c->first).text) : plain("");
}

/* NOLINTEND(misc-unused-parameters) */

/* clang-format off */
const axis_row axes[AXES] = {
  [AXIS_IMPL] = {"--impl", "Implementations (default: all that can run here)",
    "impl", SAME_CASE, CELL_IMPL, NULL, NULL, set_impl, impl_order, impl_field, NULL},
  [AXIS_TYPE] = {"--type",
    KEY_TYPE_NAMES " (default u32, or a workload's own); for mirror rec8, rec16, rec32",
    "key_type", SAME_SOURCE, CELL_TYPES, parse_types, NULL, set_type, type_order, type_field, NULL},
  [AXIS_VALUES] = {"--values", "none (the default), u32, u64; for argsort and select the indices' type, u32 by default",
    "value_type", RIVALS, CELL_TYPES, parse_values, NULL, set_values, values_order, values_field, values_label},
  [AXIS_ORDER] = {"--order", "asc (the default), desc",
    "order", RIVALS, CELL_TYPES, parse_orders, "asc", set_order, order_order, order_field, order_label},
  [AXIS_DIST] = {"--dist",
    "Distributions (default uniform), or the sets 'all' (the standard ones), 'adversarial' and 'workloads'",
    "dist", SAME_SOURCE, CELL_KEYS, parse_dists, "uniform", set_dist, dist_order, dist_field, NULL},
  [AXIS_N] = {"--n",
    "Sizes, such as 2^10..2^28,1000003; A..B doubles and A..B:F multiplies by F (default 2^12..2^24:16)",
    "n", SAME_KEYS, CELL_N, parse_sizes, NULL, set_size, size_order, size_field, size_label},
  [AXIS_BLOCK] = {"--block", "GPU threads a block (default: each sort's own choice)",
    "block", SAME_CASE, CELL_IMPL, parse_blocks, NULL, set_block, block_order, block_field, block_label},
  [AXIS_THREADS] = {"--threads", "CPU threads (default: every core); 'all' doubles from 1 up to that",
    "threads", SAME_CASE, CELL_IMPL, parse_threads, NULL, set_threads, threads_order, threads_field, threads_label},
  [AXIS_SCOPE] = {"--scope",
    "For GPU sorts: device, call, transfer (default device, or all three beside a CPU sort)",
    "scope", RIVALS, CELL_SCOPE, parse_scopes, NULL, set_scope, scope_order, scope_field, NULL},
  [AXIS_BITS] = {"--bits", "Bit ranges B:E, or 'all' for whole keys (default: whole keys, or a workload's own range)",
    "bits", RIVALS, CELL_TYPES, parse_bits, NULL, set_bits, bits_order, bits_field, bits_label},
  [AXIS_SEGMENTS] = {"--segments",
    "none (the default), rows-N, even-N, power-law, lognormal, mixed, one-long; ragged-N, rows of N that hold 1 to "
    "N keys, and packed-N, those keys with no padding; or capacity-N, one array whose count is in job.count_at, in "
    "buffers N times as large",
    "segments", RIVALS, CELL_KEYS, parse_segments, "none", set_segments, segments_order, segments_field,
    segments_label},
  [AXIS_OPTIONS] = {"--options",
    "none (the default), or several joined by +: const (the input is left as it is, as in every argsort), "
    "nans-last, keys (an argsort also writes the sorted keys)",
    "options", RIVALS, CELL_TYPES, parse_options, "none", set_options, options_order, options_field, options_label},
  [AXIS_K] = {"--k", "For select: how many keys to take from each segment's sort (default 100)",
    "k", RIVALS, CELL_TYPES, parse_ks, "100", set_k, k_order, k_field, k_label},
  [AXIS_FIRST] = {"--first", "For select: the rank of the first of them, from 0 (the default)",
    "first", RIVALS, CELL_TYPES, parse_sizes, "0", set_first, first_order, first_field, first_label},
};
/* clang-format on */

const axis axis_nesting[AXES] = {AXIS_DIST,   AXIS_TYPE,  AXIS_N,       AXIS_SEGMENTS, AXIS_BITS,
                                 AXIS_VALUES, AXIS_ORDER, AXIS_OPTIONS, AXIS_K,        AXIS_FIRST,
                                 AXIS_IMPL,   AXIS_SCOPE, AXIS_BLOCK,   AXIS_THREADS};

static int compare_numbers(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

int case_compare(const bench_case *a, const bench_case *b, likeness level) {
  int order = compare_numbers(operation_index(a->op), operation_index(b->op));
  for (likeness each = SAME_SOURCE; each <= level; each++)
    for (size_t i = 0; i < AXES && !order; i++) {
      const axis_row *row = &axes[axis_nesting[i]];
      if (row->level == each) order = compare_numbers(row->order(a), row->order(b));
    }
  return order;
}

phrase cell_text(const bench_case *c, cell which) {
  phrase joined = {""};
  for (const axis_row *row = axes; row < axes + AXES; row++)
    if (row->cell == which)
      joined = phrase_of("%s%s", joined.text, (row->label ? row->label : row->field)(c).text);
  return joined;
}

phrase case_text(const bench_case *c) {
  return phrase_of("%.100s, %s %.300s %s, %s", cell_text(c, CELL_IMPL).text, cell_text(c, CELL_TYPES).text,
                   cell_text(c, CELL_KEYS).text, cell_text(c, CELL_N).text, cell_text(c, CELL_SCOPE).text);
}
