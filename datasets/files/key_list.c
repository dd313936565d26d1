#include "key_list.h"
#include <inttypes.h>
#include <stdlib.h>

key_list key_list_start(source *in) {
  return (key_list){.in = in, .kind = in->options->has_kind ? in->options->kind : RADIXLAB_U64};
}

static bool grow(key_list *list) {
  list->capacity = list->capacity ? list->capacity + list->capacity / 2 : 64;
  void *grown = realloc(list->keys, list->capacity * kind_bytes(list->kind));
  if (!grown) return out_of_memory(list->in);
  list->keys = grown;
  return true;
}

static integer integer_at(const key_list *list, size_t index) {
  const uint64_t bits = kind_load(list->kind, list->keys, index);
  const bool negative = list->kind == RADIXLAB_I64 && bits >> 63;
  return (integer){negative, negative ? -bits : bits};
}

/* Converts the integers so far to another 64-bit type, which happens twice at most. */
static bool change_kind(key_list *list, radixlab_key_type kind, const char *text, uint64_t line) {
  for (size_t i = 0; i < list->count; i++) {
    uint64_t bits;
    const integer value = integer_at(list, i);
    if (!integer_to_key(value, kind, &bits))
      return refuse_line(list->in, line,
                         "no key type holds both '%s' and the earlier %s%" PRIu64
                         " exactly; --type f64 rounds them",
                         excerpt_of(text).text, value.negative ? "-" : "", value.magnitude);
    kind_store(kind, list->keys, i, bits);
  }
  list->kind = kind;
  return true;
}

static bool is_written_as_integer(const number *parsed) {
  return parsed->form == FORM_DIGITS || parsed->form == FORM_HEX;
}

static bool widen_for(key_list *list, const number *parsed, const char *text, uint64_t line) {
  const bool minus_zero = parsed->whole && parsed->value.negative && !parsed->value.magnitude;
  radixlab_key_type needed = list->kind;
  if (!is_written_as_integer(parsed) || minus_zero)
    needed = RADIXLAB_F64;
  else if (parsed->value.negative && list->kind == RADIXLAB_U64)
    needed = RADIXLAB_I64;
  return needed == list->kind || change_kind(list, needed, text, line);
}

/* The ends of a type's range. For a float they are its least and greatest sizes above zero. */
static void format_range(radixlab_key_type kind, char *least, char *greatest) {
  const uint64_t all = word_mask(kind_bytes(kind)), sign = kind_is_signed(kind) ? kind_sign_bit(kind) : 0;
  format_key(kind, kind_is_float(kind) ? 1 : sign, least);
  format_key(kind, kind_is_float(kind) ? kind_infinity(kind) - 1 : all ^ sign, greatest);
}

static bool refuse_misfit(const key_list *list, const number *parsed, const char *text, uint64_t line) {
  const excerpt shown = excerpt_of(text);
  if (!list->in->options->has_kind && is_written_as_integer(parsed))
    return refuse_line(list->in, line, "'%s' does not fit %s exactly; --type f64 rounds it", shown.text,
                       parsed->whole && list->kind != RADIXLAB_U64 ? "one key type with the numbers above it"
                                                                   : "64 bits");
  if (!kind_is_float(list->kind) && (parsed->fraction || parsed->form > FORM_REAL))
    return refuse_line(list->in, line, "'%s' is not a whole number, so it does not fit %s: use --type f64",
                       shown.text, kind_name(list->kind));
  char least[KEY_TEXT_BYTES] = "", greatest[KEY_TEXT_BYTES] = "";
  format_range(list->kind, least, greatest);
  return refuse_line(list->in, line, "'%s' does not fit %s, which holds %s%s to %s", shown.text,
                     kind_name(list->kind), kind_is_float(list->kind) ? "sizes from " : "", least, greatest);
}

/* An integer that a float type changes is probably an identifier, so it is rounded only on request. */
static bool allow_rounding(key_list *list, const number *parsed, const char *text, uint64_t line) {
  uint64_t bits;
  if (!kind_is_float(list->kind) || !is_written_as_integer(parsed) || list->rounded) return true;
  if (parsed->whole && integer_to_key(parsed->value, list->kind, &bits)) return true;
  if (!list->in->options->has_kind) return false;
  remark(list->in, "line %" PRIu64 ": the integer '%s' is rounded to fit %s, and later ones may be", line,
         excerpt_of(text).text, kind_name(list->kind));
  list->rounded = true;
  return true;
}

bool key_list_add(key_list *list, const number *parsed, const char *text, uint64_t line) {
  uint64_t bits;
  if (!list->in->options->has_kind && !widen_for(list, parsed, text, line)) return false;
  if (!number_to_key(parsed, list->kind, &bits) || !allow_rounding(list, parsed, text, line))
    return refuse_misfit(list, parsed, text, line);
  if (!within_limit(list->in, list->count + 1, kind_bytes(list->kind))) return false;
  if (list->count == list->capacity && !grow(list)) return false;
  kind_store(list->kind, list->keys, list->count++, bits);
  return true;
}

static void narrow_if_all_fit(key_list *list) {
  const radixlab_key_type narrow = list->kind == RADIXLAB_U64 ? RADIXLAB_U32 : RADIXLAB_I32;
  uint64_t bits;
  for (size_t i = 0; i < list->count; i++)
    if (!integer_to_key(integer_at(list, i), narrow, &bits)) return;
  for (size_t i = 0; i < list->count; i++) {
    const uint32_t key = (uint32_t)kind_load(list->kind, list->keys, i);
    memcpy((char *)list->keys + i * sizeof key, &key, sizeof key); /* the two widths alias */
  }
  list->kind = narrow;
}

void key_list_finish(key_list *list, key_file *file) {
  if (!list->in->options->has_kind && list->kind != RADIXLAB_F64) narrow_if_all_fit(list);
  void *trimmed = realloc(list->keys, list->count * kind_bytes(list->kind) + 1);
  file->keys = trimmed ? trimmed : list->keys;
  file->kind = list->kind;
  file->count = list->count;
  list->keys = NULL;
}
