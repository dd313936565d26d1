/* Parsers for the option values that commands share. `option` is the flag's name, such as "--n". On a bad
 * value each prints a message that names the flag and the cause, and exits with EXIT_USAGE. */
#ifndef RADIXLAB_HARNESS_OPTIONS_H
#define RADIXLAB_HARNESS_OPTIONS_H

#include "generate.h"
#include "radixlab.h"
#include <argp.h>
#include <stdbool.h>
#include <stdint.h>

enum { LIST_LIMIT = 512 };

#define KEY_TYPE_NAMES "u32, i32, f32, u64, i64, f64, u8, i8, u16, i16, f16, bf16"

/* Numbers, enumerators or registry indexes, in the order given and without repeats. */
typedef struct option_list {
  size_t count;
  uint64_t items[LIST_LIMIT];
} option_list;

bool list_has(const option_list *list, uint64_t item);
void list_add(option_list *list, uint64_t item);

/* Reads 1000003, 1e6, 2^28, 3*2^20, 2^32+5 or 2^28-1. False if it is none of these or passes 64 bits. */
bool parse_count(const char *text, uint64_t *count);

uint64_t option_count(const char *option, const char *text, uint64_t least, uint64_t most);
/* The unit, such as "s", may follow the number. */
double option_real(const char *option, const char *text, const char *unit, double least, double most);

/* The index of text among names, which ends with null. Letter case does not matter. */
size_t option_choice(const char *option, const char *text, const char *const *names);

radixlab_key_type option_key_type(const char *option, const char *text);
radixlab_value_type option_value_type(const char *option, const char *text);
const distribution *option_distribution(const char *option, const char *text);

/* B:E, with 0 <= B <= E <= 64. */
void option_bits(const char *option, const char *text, int *begin, int *end);

/* A bit range as one item of a list. */
static inline uint64_t bit_range(int begin, int end) { return (uint64_t)begin << 8 | (uint64_t)end; }
static inline int range_begin(uint64_t range) { return (int)(range >> 8); }
static inline int range_end(uint64_t range) { return (int)(range & 0xff); }

typedef struct list_item {
  char text[256];
} list_item;

/* Takes a comma-separated list's next item, without its spaces. *rest becomes null after the last. */
bool next_item(const char *option, const char **rest, list_item *item);

/* The next functions add a comma-separated list's items to `list`. */

/* Counts and ranges: A..B doubles from A up to B, and A..B:F multiplies by F. */
void option_counts(const char *option, const char *text, uint64_t least, uint64_t most, option_list *list);

/* Indexes among names, as for option_choice(); `all` stands for every one. */
void option_choices(const char *option, const char *text, const char *const *names, option_list *list);
void option_key_types(const char *option, const char *text, option_list *list);
void option_value_types(const char *option, const char *text, option_list *list);
void option_orders(const char *option, const char *text, option_list *list);

/* Indexes for distribution_at(); `all` (the standard set), `adversarial` and `workloads` name sets. */
void option_distributions(const char *option, const char *text, option_list *list);

/* A plugin may follow --impl on the command line, so call these two once all options are read. */
const radixlab_impl *option_impl(const char *option, const char *text);
void option_impls(const char *option, const char *text, option_list *list); /* for radixlab_impl_at() */

extern const char *const order_names[]; /* by radixlab_order: asc, desc */
extern const char *const nans_names[];  /* bits, last */

/* An argp child for --plugin FILE.so, which registers the plugin's sorts at once. It takes no input. */
extern const struct argp plugin_argp;

bool is_plugin(const radixlab_impl *impl); /* whether --plugin brought it */

/* The files that --plugin has loaded, as given; null past the last. */
const char *plugin_path(size_t index);

#endif
