#include "options.h"
#include "messages.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const order_names[] = {"asc", "desc", NULL};
const char *const nans_names[] = {"bits", "last", NULL};

bool list_has(const option_list *list, uint64_t item) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i] == item) return true;
  return false;
}

void list_add(option_list *list, uint64_t item) {
  if (list_has(list, item)) return;
  if (list->count == LIST_LIMIT) die(EXIT_USAGE, "a list may have at most %d items", LIST_LIMIT);
  list->items[list->count++] = item;
}

static bool read_digits(const char **text, uint64_t *number) {
  if (!isdigit((unsigned char)**text)) return false;
  char *end = NULL;
  errno = 0;
  *number = strtoull(*text, &end, 10);
  *text = end;
  return errno == 0;
}

static bool read_sign(const char **text, char sign) {
  if (tolower((unsigned char)**text) != sign) return false;
  ++*text;
  return true;
}

/* Multiplies number by base to the power that the text starts with. */
static bool read_exponent(const char **text, uint64_t base, uint64_t *number) {
  uint64_t exponent = 0;
  if (!read_digits(text, &exponent) || exponent > 64) return false;
  while (exponent--)
    if (__builtin_mul_overflow(*number, base, number)) return false;
  return true;
}

static bool read_factor(const char **text, uint64_t *product) {
  uint64_t number = 0;
  if (!read_digits(text, &number)) return false;
  if (read_sign(text, '^')) return read_exponent(text, number, product);
  if (read_sign(text, 'e') && !read_exponent(text, 10, product)) return false;
  return !__builtin_mul_overflow(*product, number, product);
}

bool parse_count(const char *text, uint64_t *count) {
  *count = 1;
  do {
    if (!read_factor(&text, count)) return false;
  } while (read_sign(&text, '*'));
  const bool plus = read_sign(&text, '+');
  if (!plus && !read_sign(&text, '-')) return !*text;
  uint64_t offset = 1;
  if (!read_factor(&text, &offset) || *text) return false;
  return !(plus ? __builtin_add_overflow(*count, offset, count)
                : __builtin_sub_overflow(*count, offset, count));
}

uint64_t option_count(const char *option, const char *text, uint64_t least, uint64_t most) {
  uint64_t count = 0;
  if (!parse_count(text, &count))
    die(EXIT_USAGE, "%s: '%s' is not a whole number below 2^64, such as 1000, 1e6 or 2^20+1", option, text);
  if (count < least || count > most)
    die(EXIT_USAGE, "%s: %s is outside %" PRIu64 " to %" PRIu64, option, text, least, most);
  return count;
}

double option_real(const char *option, const char *text, const char *unit, double least, double most) {
  char *end = NULL;
  const double value = strtod(text, &end);
  if (end == text || (*end && strcmp(end, unit) != 0))
    die(EXIT_USAGE, "%s: '%s' is not a number, such as 0.5 or 0.5%s", option, text, unit);
  if (!(value >= least && value <= most))
    die(EXIT_USAGE, "%s: %s is outside %g to %g", option, text, least, most);
  return value;
}

size_t option_choice(const char *option, const char *text, const char *const *names) {
  for (size_t i = 0; names[i]; i++)
    if (strcmp(names[i], text) == 0) return i;
  for (size_t i = 0; names[i]; i++)
    if (strcasecmp(names[i], text) == 0) return i;
  char known[1024] = "";
  for (size_t i = 0, used = 0; names[i] && used < sizeof known; i++)
    used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", names[i]);
  die(EXIT_USAGE, "%s: '%s' is not one of %s", option, text, known);
}

void option_bits(const char *option, const char *text, int *begin, int *end) {
  const char *at = text;
  uint64_t low = 0, high = 0;
  if (!read_digits(&at, &low) || !read_sign(&at, ':') || !read_digits(&at, &high) || *at || low > high ||
      high > 64)
    die(EXIT_USAGE, "%s: '%s' is not a bit range B:E with B <= E <= 64, such as 0:20", option, text);
  *begin = (int)low;
  *end = (int)high;
}

bool next_item(const char *option, const char **rest, list_item *item) {
  if (!*rest) return false;
  const char *start = *rest + strspn(*rest, " ");
  size_t length = strcspn(start, ",");
  *rest = start[length] ? start + length + 1 : NULL;
  while (length && start[length - 1] == ' ') length--;
  if (!length) die(EXIT_USAGE, "%s: the list has an empty item", option);
  if (length >= sizeof item->text)
    die(EXIT_USAGE, "%s: an item is longer than %zu characters", option, sizeof item->text - 1);
  memcpy(item->text, start, length);
  item->text[length] = '\0';
  return true;
}

/* Ends text at the separator and returns what follows it; null if there is none. */
static char *split(char *text, const char *separator) {
  char *found = strstr(text, separator);
  if (!found) return NULL;
  *found = '\0';
  return found + strlen(separator);
}

/* 1,000,000 would otherwise be the list of 1, 0 and 0. */
static void refuse_grouped_digits(const char *option, const char *text) {
  for (const char *group = strstr(text, ",0"); group; group = strstr(group + 1, ",0"))
    if (strspn(group + 1, "0123456789") == 3)
      die(EXIT_USAGE, "%s: commas part the items of a list, so write '%s' without thousands separators",
          option, text);
}

void option_counts(const char *option, const char *text, uint64_t least, uint64_t most, option_list *list) {
  refuse_grouped_digits(option, text);
  for (list_item item; next_item(option, &text, &item);) {
    char *last_text = split(item.text, "..");
    const char *factor_text = last_text ? split(last_text, ":") : NULL;
    uint64_t count = option_count(option, item.text, least, most);
    const uint64_t last = last_text ? option_count(option, last_text, least, most) : count;
    const uint64_t factor = factor_text ? option_count(option, factor_text, 2, UINT32_MAX) : 2;
    if (last < count) die(EXIT_USAGE, "%s: the range %s..%s runs backwards", option, item.text, last_text);
    list_add(list, count);
    if (count == 0 && last) list_add(list, count = 1);
    while (count && count <= last / factor) list_add(list, count *= factor);
  }
}

void option_choices(const char *option, const char *text, const char *const *names, option_list *list) {
  for (list_item item; next_item(option, &text, &item);) {
    if (strcasecmp(item.text, "all") != 0)
      list_add(list, option_choice(option, item.text, names));
    else
      for (size_t i = 0; names[i]; i++) list_add(list, i);
  }
}

typedef struct name_table {
  const char *names[LIST_LIMIT + 1];
} name_table;

static const char *key_name_at(size_t i) { return radixlab_key_name((radixlab_key_type)i); }
static const char *value_name_at(size_t i) { return radixlab_value_name((radixlab_value_type)i); }
static const char *impl_name_at(size_t i) { return radixlab_impl_at(i) ? radixlab_impl_at(i)->name : NULL; }
static const char *dist_name_at(size_t i) {
  return i < distribution_count() ? distribution_at(i)->name : NULL;
}

static const char *const *gather_names(const char *(*name_at)(size_t), name_table *table) {
  for (size_t i = 0; i < LIST_LIMIT && name_at(i); i++) table->names[i] = name_at(i);
  return table->names;
}

static size_t choose_one(const char *option, const char *text, const char *(*name_at)(size_t)) {
  return option_choice(option, text, gather_names(name_at, &(name_table){0}));
}

static void choose_many(const char *option, const char *text, const char *(*name_at)(size_t),
                        option_list *list) {
  option_choices(option, text, gather_names(name_at, &(name_table){0}), list);
}

radixlab_key_type option_key_type(const char *option, const char *text) {
  return (radixlab_key_type)choose_one(option, text, key_name_at);
}

radixlab_value_type option_value_type(const char *option, const char *text) {
  return (radixlab_value_type)choose_one(option, text, value_name_at);
}

const distribution *option_distribution(const char *option, const char *text) {
  return distribution_at(choose_one(option, text, dist_name_at));
}

const radixlab_impl *option_impl(const char *option, const char *text) {
  return radixlab_impl_at(choose_one(option, text, impl_name_at));
}

void option_key_types(const char *option, const char *text, option_list *list) {
  choose_many(option, text, key_name_at, list);
}

void option_value_types(const char *option, const char *text, option_list *list) {
  choose_many(option, text, value_name_at, list);
}

void option_orders(const char *option, const char *text, option_list *list) {
  option_choices(option, text, order_names, list);
}

void option_impls(const char *option, const char *text, option_list *list) {
  choose_many(option, text, impl_name_at, list);
}

/* 0 if the text names no set. */
static distribution_set set_named(const char *text) {
  if (strcasecmp(text, "all") == 0) return SET_STANDARD;
  if (strcasecmp(text, "adversarial") == 0) return SET_ADVERSARIAL;
  return strcasecmp(text, "workloads") == 0 ? SET_WORKLOADS : 0;
}

void option_distributions(const char *option, const char *text, option_list *list) {
  for (list_item item; next_item(option, &text, &item);) {
    const distribution_set set = set_named(item.text);
    if (!set) list_add(list, choose_one(option, item.text, dist_name_at));
    for (size_t i = 0; i < distribution_count(); i++)
      if (distribution_at(i)->sets & set) list_add(list, i);
  }
}
