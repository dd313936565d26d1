/* Numbers into keys, and keys into text. Nothing calls setlocale(), so the C locale's point holds. */
#include "number.h"
#include "shortest_float.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t all_bits(radixlab_key_type type) { return type_sign_bit(type) | (type_sign_bit(type) - 1); }
static uint64_t significand_bits(radixlab_key_type type) {
  return (type_sign_bit(type) - 1) & ~type_infinity(type);
}
static uint64_t quiet_bit(radixlab_key_type type) { return significand_bits(type) / 2 + 1; }

bool integer_to_key(integer value, radixlab_key_type type, uint64_t *bits) {
  const uint64_t sign = type_sign_bit(type);
  if (type_is_float(type)) {
    *bits = real_to_bits(type, (double)value.magnitude);
    const double rounded = bits_to_real(type, *bits);
    if (value.negative) *bits |= sign;
    return rounded < 0x1p64 && (uint64_t)rounded == value.magnitude;
  }
  *bits = (value.negative ? -value.magnitude : value.magnitude) & all_bits(type);
  if (type_is_signed(type)) return value.magnitude <= sign - !value.negative;
  return value.magnitude <= (value.negative ? 0 : all_bits(type));
}

bool real_to_key(double value, radixlab_key_type type, uint64_t *bits) {
  if (type_is_float(type)) {
    *bits = real_to_bits(type, value);
    return isnan(value) || bits_to_real(type, *bits) == value;
  }
  return fabs(value) < 0x1p64 && value == trunc(value) &&
         integer_to_key((integer){value < 0, (uint64_t)fabs(value)}, type, bits);
}

/* A float goes through strtof(): by way of a double it would be rounded twice. */
static uint64_t read_real(radixlab_key_type type, const char *text) {
  return real_to_bits(type, type == RADIXLAB_F32 ? strtof(text, NULL) : strtod(text, NULL));
}

bool number_to_key(const number *parsed, radixlab_key_type type, uint64_t *bits) {
  if (parsed->whole && integer_to_key(parsed->value, type, bits)) return true;
  if (!type_is_float(type) || parsed->form == FORM_HEX) return false;
  if (parsed->form == FORM_INFINITY || parsed->form == FORM_NAN) {
    uint64_t significand = parsed->value.magnitude;
    if (parsed->form == FORM_NAN && !significand) significand = quiet_bit(type);
    *bits = (parsed->value.negative ? type_sign_bit(type) : 0) | type_infinity(type) | significand;
    return significand <= significand_bits(type);
  }
  *bits = read_real(type, parsed->plain);
  const double rounded = bits_to_real(type, *bits);
  return isfinite(rounded) && rounded != 0; /* a true zero is whole, and has returned above */
}

static size_t format_integer(integer value, char *text) {
  char digits[KEY_TEXT_BYTES], *const end = digits + sizeof digits, *at = end;
  do {
    *--at = (char)('0' + value.magnitude % 10);
  } while (value.magnitude /= 10);
  if (value.negative) *--at = '-';
  memcpy(text, at, (size_t)(end - at));
  return (size_t)(end - at);
}

/* The decimal of the fewest digits that reads back as this 2-byte float. A whole number stays exact, since a
 * reader takes it for an integer. */
static double shortest_half(radixlab_key_type type, uint64_t bits) {
  enum { MOST_DIGITS = 5 };
  const double value = bits_to_real(type, bits);
  if (isinf(value) || (value == trunc(value) && fabs(value) < 1e8)) return value;
  double unit = pow(10, floor(log10(fabs(value))));
  for (int digits = 1; digits <= MOST_DIGITS; digits++, unit /= 10) {
    const double decimal = rint(value / unit) * unit;
    if (real_to_bits(type, decimal) == bits) return decimal;
  }
  return value;
}

static size_t format_real(radixlab_key_type type, uint64_t bits, char *text) {
  const double value = bits_to_real(type, bits);
  if (isnan(value)) {
    const char *sign = bits & type_sign_bit(type) ? "-" : "";
    const uint64_t significand = bits & significand_bits(type);
    if (significand == quiet_bit(type)) return (size_t)snprintf(text, KEY_TEXT_BYTES, "%snan", sign);
    return (size_t)snprintf(text, KEY_TEXT_BYTES, "%snan(0x%" PRIx64 ")", sign, significand);
  }
  if (type_bytes(type) == 2) return shortest_f32((float)shortest_half(type, bits), text, KEY_TEXT_BYTES);
  return type == RADIXLAB_F32 ? shortest_f32((float)value, text, KEY_TEXT_BYTES)
                              : shortest_f64(value, text, KEY_TEXT_BYTES);
}

size_t format_key(radixlab_key_type type, uint64_t bits, char text[KEY_TEXT_BYTES]) {
  if (type_is_float(type)) return format_real(type, bits, text);
  const bool negative = type_is_signed(type) && bits & type_sign_bit(type);
  return format_integer((integer){negative, negative ? -bits & all_bits(type) : bits}, text);
}
