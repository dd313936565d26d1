/* Numbers into keys, and keys into text. The program never calls setlocale(), so the C locale's point holds.
 */
#include "number.h"
#include "shortest_float.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t all_bits(radixlab_key_type kind) { return kind_sign_bit(kind) | (kind_sign_bit(kind) - 1); }
static uint64_t significand_bits(radixlab_key_type kind) {
  return (kind_sign_bit(kind) - 1) & ~kind_infinity(kind);
}
static uint64_t quiet_bit(radixlab_key_type kind) { return significand_bits(kind) / 2 + 1; }

bool integer_to_key(integer value, radixlab_key_type kind, uint64_t *bits) {
  const uint64_t sign = kind_sign_bit(kind);
  if (kind_is_float(kind)) {
    *bits = real_to_bits(kind, (double)value.magnitude);
    const double rounded = bits_to_real(kind, *bits);
    if (value.negative) *bits |= sign;
    return rounded < 0x1p64 && (uint64_t)rounded == value.magnitude;
  }
  *bits = (value.negative ? -value.magnitude : value.magnitude) & all_bits(kind);
  if (kind_is_signed(kind)) return value.magnitude <= sign - !value.negative;
  return value.magnitude <= (value.negative ? 0 : all_bits(kind));
}

bool real_to_key(double value, radixlab_key_type kind, uint64_t *bits) {
  if (kind_is_float(kind)) {
    *bits = real_to_bits(kind, value);
    return isnan(value) || bits_to_real(kind, *bits) == value;
  }
  return fabs(value) < 0x1p64 && value == trunc(value) &&
         integer_to_key((integer){value < 0, (uint64_t)fabs(value)}, kind, bits);
}

/* A float goes through strtof(): by way of a double it would be rounded twice. */
static uint64_t read_real(radixlab_key_type kind, const char *text) {
  return real_to_bits(kind, kind == RADIXLAB_F32 ? strtof(text, NULL) : strtod(text, NULL));
}

bool number_to_key(const number *parsed, radixlab_key_type kind, uint64_t *bits) {
  if (parsed->whole && integer_to_key(parsed->value, kind, bits)) return true;
  if (!kind_is_float(kind) || parsed->form == FORM_HEX) return false;
  if (parsed->form == FORM_INFINITY || parsed->form == FORM_NAN) {
    uint64_t significand = parsed->value.magnitude;
    if (parsed->form == FORM_NAN && !significand) significand = quiet_bit(kind);
    *bits = (parsed->value.negative ? kind_sign_bit(kind) : 0) | kind_infinity(kind) | significand;
    return significand <= significand_bits(kind);
  }
  *bits = read_real(kind, parsed->plain);
  const double rounded = bits_to_real(kind, *bits);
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

static size_t format_real(radixlab_key_type kind, uint64_t bits, char *text) {
  const double value = bits_to_real(kind, bits);
  if (isnan(value)) {
    const char *sign = bits & kind_sign_bit(kind) ? "-" : "";
    const uint64_t significand = bits & significand_bits(kind);
    if (significand == quiet_bit(kind)) return (size_t)snprintf(text, KEY_TEXT_BYTES, "%snan", sign);
    return (size_t)snprintf(text, KEY_TEXT_BYTES, "%snan(0x%" PRIx64 ")", sign, significand);
  }
  return kind == RADIXLAB_F32 ? shortest_f32((float)value, text, KEY_TEXT_BYTES)
                              : shortest_f64(value, text, KEY_TEXT_BYTES);
}

size_t format_key(radixlab_key_type kind, uint64_t bits, char text[KEY_TEXT_BYTES]) {
  if (kind_is_float(kind)) return format_real(kind, bits, text);
  const bool negative = kind_is_signed(kind) && bits & kind_sign_bit(kind);
  return format_integer((integer){negative, negative ? -bits & all_bits(kind) : bits}, text);
}
