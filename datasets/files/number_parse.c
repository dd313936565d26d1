/* The spellings of a number that people and spreadsheets write. */
#include "number.h"
#include <errno.h>
#include <stdlib.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static size_t digit_run(const char *text) {
  size_t length = 0;
  while (is_digit(text[length])) length++;
  return length;
}

static bool take(const char **at, const char *word) {
  if (**at != *word || strncmp(*at, word, strlen(word)) != 0) return false;
  *at += strlen(word);
  return true;
}

static bool take_hex(const char **at, uint64_t *value) {
  if (!take(at, "0x") && !take(at, "0X")) return false;
  const size_t length = strspn(*at, "0123456789abcdefABCDEF");
  errno = 0;
  *value = strtoull(*at, NULL, 16);
  *at += length;
  return length && !errno;
}

static bool parse_word(const char *at, number *parsed) {
  parsed->form = FORM_INFINITY;
  if (strcasecmp(at, "inf") == 0 || strcasecmp(at, "infinity") == 0) return true;
  parsed->form = FORM_NAN;
  if (strncasecmp(at, "nan", 3) != 0) return false;
  at += 3;
  return !*at || (take(&at, "(") && take_hex(&at, &parsed->value.magnitude) && parsed->value.magnitude &&
                  strcmp(at, ")") == 0);
}

/* Which of '.' and ',' is the decimal mark, going by this number alone; 0 if it has neither. */
static char implied_decimal(const char *digits, bool *unsure) {
  const char *first = digits + digit_run(digits), *last = NULL;
  size_t same = 0;
  for (const char *at = first; *at; at++) {
    if (*at != '.' && *at != ',') continue;
    same = last && *last == *at ? same + 1 : 1;
    last = at;
  }
  if (!last) return 0;
  if (same > 1) return *last == '.' ? ',' : '.';
  *unsure = last == first && first > digits && first <= digits + 3 && *digits != '0' &&
            digit_run(last + 1) == 3 && !last[4];
  return *last;
}

static void copy_digits(const char **at, char **to) {
  while (is_digit(**at)) *(*to)++ = *(*at)++;
}

/* Copies the digits before the decimal mark, which one kind of mark may group in threes. */
static void copy_whole_part(const char **at, char decimal, char **to, number *parsed) {
  const char *const marks[] = {decimal == ',' ? "." : ",", " ", "'", "\u2019", "\u00a0", "\u202f", "\u2009"};
  const char *start = *at;
  copy_digits(at, to);
  if (!**at || *at == start || *at > start + 3 || *start == '0') return;
  for (size_t k = 0; k < sizeof marks / sizeof *marks; k++) {
    const char *before = *at;
    for (const char *next = *at; take(&next, marks[k]) && digit_run(next) == 3; *at = next)
      copy_digits(&next, to);
    if (*at == before) continue;
    parsed->spaced = *marks[k] == ' ';
    return;
  }
}

/* Works in decimal, since a double would lose the last digits of 1.8446744073709551615e19. */
static void find_whole_value(const char *digits, long places_before_point, number *parsed) {
  uint64_t value = 0;
  bool overflow = false;
  long places = places_before_point;
  for (const char *at = digits; *at && *at != 'e'; at++) {
    if (*at == '.') continue;
    if (places-- <= 0)
      parsed->fraction |= *at != '0';
    else if (__builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, *at - '0', &value))
      overflow = true;
  }
  for (; places > 0 && value && !overflow; places--) overflow = __builtin_mul_overflow(value, 10, &value);
  parsed->whole = !overflow && !parsed->fraction;
  parsed->value.magnitude = value;
}

static bool copy_exponent(const char **at, char **to, long *exponent) {
  const long past_any_float = 100000;
  *(*to)++ = 'e';
  const char *start = ++*at;
  if (**at == '+' || **at == '-') *(*to)++ = *(*at)++;
  if (!is_digit(**at)) return false;
  copy_digits(at, to);
  *exponent = strtol(start, NULL, 10);
  if (*exponent > past_any_float) *exponent = past_any_float;
  if (*exponent < -past_any_float) *exponent = -past_any_float;
  return true;
}

static bool parse_decimal(const char *at, char decimal, number *parsed) {
  if (!decimal) decimal = parsed->decimal = implied_decimal(at, &parsed->unsure);
  char *to = parsed->plain;
  if (parsed->value.negative) *to++ = '-';
  const char *digits = to;
  copy_whole_part(&at, decimal, &to, parsed);
  const long whole_places = to - digits;
  long exponent = 0;
  parsed->form = *at ? FORM_REAL : FORM_DIGITS;
  if (*at && *at == decimal) {
    if (!whole_places && !is_digit(at[1])) return false;
    at++;
    *to++ = '.';
    copy_digits(&at, &to);
  }
  if (to == digits || ((*at == 'e' || *at == 'E') && !copy_exponent(&at, &to, &exponent)) || *at)
    return false;
  *to = '\0';
  find_whole_value(digits, whole_places + exponent, parsed);
  return true;
}

/* A short cut for what most large files hold: digits alone, too few to overflow. */
static bool parse_short_digits(const char *text, number *parsed) {
  enum { SAFE_DIGITS = 19 };
  uint64_t value = 0;
  size_t length = 0;
  for (; length < SAFE_DIGITS && is_digit(text[length]); length++)
    value = value * 10 + (uint64_t)(text[length] - '0');
  if (!length || text[length]) return false;
  parsed->plain[0] = '-';
  memcpy(parsed->plain + parsed->value.negative, text, length + 1);
  parsed->form = FORM_DIGITS;
  parsed->whole = true;
  parsed->value.magnitude = value;
  return true;
}

bool parse_number(const char *text, char decimal, number *parsed) {
  memset(parsed, 0, offsetof(number, plain) + 1);
  if (strlen(text) > NUMBER_LIMIT) return false;
  parsed->value.negative = take(&text, "-") || take(&text, "\u2212");
  if (!parsed->value.negative) take(&text, "+");
  if (parse_short_digits(text, parsed)) return true;
  if (text[0] == '0' && (text[1] == 'x' || text[1] == 'X')) {
    parsed->form = FORM_HEX;
    parsed->whole = true;
    return take_hex(&text, &parsed->value.magnitude) && !*text;
  }
  if (is_digit(*text) || *text == '.' || *text == ',') return parse_decimal(text, decimal, parsed);
  return parse_word(text, parsed);
}

bool column_number(const char *text, uint64_t *position) {
  *position = strtoull(text, NULL, 10);
  return *text && !text[strspn(text, "0123456789")];
}
