/* Single numbers: from text, into a key type, and back to text. */
#ifndef RADIXLAB_DATASETS_NUMBER_H
#define RADIXLAB_DATASETS_NUMBER_H

#include "keys.h"

/* Characters in a number. The exact decimal form of any double has fewer. */
enum { NUMBER_LIMIT = 1100, KEY_TEXT_BYTES = 32 };

typedef struct integer {
  bool negative;
  uint64_t magnitude;
} integer;

/* False if the type does not hold exactly this value. */
bool integer_to_key(integer value, radixlab_key_type type, uint64_t *bits);
bool real_to_key(double value, radixlab_key_type type, uint64_t *bits);

typedef enum number_form {
  FORM_DIGITS, /* no decimal mark and no exponent */
  FORM_HEX,
  FORM_REAL,
  FORM_INFINITY,
  FORM_NAN
} number_form;

typedef struct number {
  number_form form;
  bool whole;    /* `value` is exact. Its sign is always right; a NaN keeps its significand there */
  bool fraction; /* it lies between two integers */
  integer value;
  char decimal;                 /* the decimal mark that its spelling implies, if any */
  bool unsure;                  /* that mark might group thousands instead, as in 1,234 */
  bool spaced;                  /* plain spaces group its digits */
  char plain[NUMBER_LIMIT + 1]; /* as strtod() reads it */
} number;

/* `decimal` is '.', ',' or 0 for whichever the spelling implies. */
bool parse_number(const char *text, char decimal, number *parsed);

/* What a number says about the points in its column. 1.234 beside 950 alone may mean 1234. */
enum { POINT_UNSURE = 1, SHORT_INTEGER = 2, POINT_IN_DOUBT = 3, LONG_INTEGER = 4, POINT_SURE = 8 };
static inline unsigned point_hint(const number *parsed) {
  if (parsed->decimal == '.') return parsed->unsure ? POINT_UNSURE : POINT_SURE;
  return parsed->form != FORM_DIGITS ? 0 : parsed->value.magnitude < 1000 ? SHORT_INTEGER : LONG_INTEGER;
}

/* The number in text made of digits alone; false for any other text. Saturates. */
bool column_number(const char *text, uint64_t *position);

/* Rounds for a float type. False if it is out of range, or a fraction for an integer type. */
bool number_to_key(const number *parsed, radixlab_key_type type, uint64_t *bits);

/* Short text that reads back as the same bits. Returns its length, and may leave it unterminated. */
size_t format_key(radixlab_key_type type, uint64_t bits, char text[KEY_TEXT_BYTES]);

#endif
