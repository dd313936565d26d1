#include "key_list.h"
#include <inttypes.h>
#include <stdlib.h>

key_list key_list_start(source *in) {
  return (key_list){.in = in, .type = in->options->has_type ? in->options->type : RADIXLAB_U64};
}

static bool grow(key_list *list) {
  list->capacity = list->capacity ? list->capacity + list->capacity / 2 : 64;
  void *grown = realloc(list->keys, list->capacity * type_bytes(list->type));
  if (!grown) return out_of_memory(list->in);
  list->keys = grown;
  return true;
}

static integer integer_at(const key_list *list, size_t index) {
  const uint64_t bits = type_load(list->type, list->keys, index);
  const bool negative = list->type == RADIXLAB_I64 && bits >> 63;
  return (integer){negative, negative ? -bits : bits};
}

/* Converts the integers so far to another 64-bit type, which happens twice at most. */
static bool change_type(key_list *list, radixlab_key_type type, const char *text, uint64_t line) {
  for (size_t i = 0; i < list->count; i++) {
    uint64_t bits;
    const integer value = integer_at(list, i);
    if (!integer_to_key(value, type, &bits))
      return refuse_line(list->in, line,
                         "no key type holds both '%s' and the earlier %s%" PRIu64
                         " exactly; --type f64 rounds them",
                         excerpt_of(text).text, value.negative ? "-" : "", value.magnitude);
    type_store(type, list->keys, i, bits);
  }
  list->type = type;
  return true;
}

static bool is_written_as_integer(const number *parsed) {
  return parsed->form == FORM_DIGITS || parsed->form == FORM_HEX;
}

/* Also 12.0, but not 1e23, whose zeros are no measured digits. */
static bool is_exact_integer(const number *parsed) {
  return is_written_as_integer(parsed) || (parsed->whole && !strchr(parsed->plain, 'e'));
}

static bool widen_for(key_list *list, const number *parsed, const char *text, uint64_t line) {
  const bool minus_zero = parsed->whole && parsed->value.negative && !parsed->value.magnitude;
  radixlab_key_type needed = list->type;
  if (!is_written_as_integer(parsed) || minus_zero)
    needed = RADIXLAB_F64;
  else if (parsed->value.negative && list->type == RADIXLAB_U64)
    needed = RADIXLAB_I64;
  return needed == list->type || change_type(list, needed, text, line);
}

/* The ends of a type's range. For a float they are its least and greatest sizes above zero. */
static void format_range(radixlab_key_type type, char *least, char *greatest) {
  const uint64_t all = word_mask(type_bytes(type)), sign = type_is_signed(type) ? type_sign_bit(type) : 0;
  format_key(type, type_is_float(type) ? 1 : sign, least);
  format_key(type, type_is_float(type) ? type_infinity(type) - 1 : all ^ sign, greatest);
}

static bool refuse_misfit(const key_list *list, const number *parsed, const char *text, uint64_t line) {
  const excerpt shown = excerpt_of(text);
  if (!list->in->options->has_type && is_exact_integer(parsed))
    return refuse_line(list->in, line, "'%s' does not fit %s exactly; --type f64 rounds it%s", shown.text,
                       parsed->whole ? type_name(list->type) : "64 bits",
                       parsed->form == FORM_REAL ? ", and --type i64 or u64 takes whole numbers" : "");
  if (!type_is_float(list->type) && (parsed->fraction || parsed->form > FORM_REAL))
    return refuse_line(list->in, line, "'%s' is not a whole number, so it does not fit %s: use --type f64",
                       shown.text, type_name(list->type));
  char least[KEY_TEXT_BYTES] = "", greatest[KEY_TEXT_BYTES] = "";
  format_range(list->type, least, greatest);
  return refuse_line(list->in, line, "'%s' does not fit %s, which holds %s%s to %s", shown.text,
                     type_name(list->type), type_is_float(list->type) ? "sizes from " : "", least, greatest);
}

/* An integer that a float type changes is probably an identifier, so it is rounded only on request. */
static bool allow_rounding(key_list *list, const number *parsed, const char *text, uint64_t line) {
  uint64_t bits;
  if (!type_is_float(list->type) || !is_exact_integer(parsed) || list->rounded) return true;
  if (parsed->whole && integer_to_key(parsed->value, list->type, &bits)) return true;
  if (!list->in->options->has_type) return false;
  remark(list->in, "line %" PRIu64 ": the integer '%s' is rounded to fit %s, and later ones may be", line,
         excerpt_of(text).text, type_name(list->type));
  list->rounded = true;
  return true;
}

/* Whether write_keys() spells some key of this type so. It may add .0 to a whole number. */
static bool is_own_spelling(const number *parsed, radixlab_key_type type, const char *text) {
  char own[KEY_TEXT_BYTES];
  uint64_t bits;
  const size_t length = number_to_key(parsed, type, &bits) ? format_key(type, bits, own) : 0;
  return length && strncasecmp(text, own, length) == 0 && (!text[length] || strcmp(text + length, ".0") == 0);
}

bool key_list_add(key_list *list, const number *parsed, const char *text, uint64_t line) {
  uint64_t bits;
  if (!list->in->options->has_type && !widen_for(list, parsed, text, line)) return false;
  if (!number_to_key(parsed, list->type, &bits) || !allow_rounding(list, parsed, text, line))
    return refuse_misfit(list, parsed, text, line);
  if (list->in->options->in_place && !is_own_spelling(parsed, list->type, text) &&
      !(list->type == RADIXLAB_F64 && is_own_spelling(parsed, RADIXLAB_F32, text)))
    return refuse_line(list->in, line, "writing over the input would alter '%s': give -o another name",
                       excerpt_of(text).text);
  if (!within_limit(list->in, list->count + 1, type_bytes(list->type))) return false;
  if (list->count == list->capacity && !grow(list)) return false;
  type_store(list->type, list->keys, list->count++, bits);
  return true;
}

static void narrow_if_all_fit(key_list *list) {
  const radixlab_key_type narrow = list->type == RADIXLAB_U64 ? RADIXLAB_U32 : RADIXLAB_I32;
  uint64_t bits;
  for (size_t i = 0; i < list->count; i++)
    if (!integer_to_key(integer_at(list, i), narrow, &bits)) return;
  for (size_t i = 0; i < list->count; i++) {
    const uint32_t key = (uint32_t)type_load(list->type, list->keys, i);
    memcpy((char *)list->keys + i * sizeof key, &key, sizeof key); /* the two widths alias */
  }
  list->type = narrow;
}

void key_list_finish(key_list *list, key_file *file) {
  if (!list->in->options->has_type && list->type != RADIXLAB_F64) narrow_if_all_fit(list);
  void *trimmed = realloc(list->keys, list->count * type_bytes(list->type) + 1);
  file->keys = trimmed ? trimmed : list->keys;
  file->type = list->type;
  file->count = list->count;
  list->keys = NULL;
}
