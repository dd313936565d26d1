/* Cuts ranks into digits by a rule fitted to the keys at hand, so that bits that do not vary cost nothing. */
#ifndef RADIXLAB_PARALLEL_DIGITS_H
#define RADIXLAB_PARALLEL_DIGITS_H

#include "ranking.h"
#include "tuning.h"

/* A straight rule cuts the ranks from `low` up into equal slices of 2^shift. A curved rule is for keys that
 * crowd at one end: like a float, its digit is an exponent and a mantissa, so the slices double as they go.
 * The end slices also take what lies beyond them, so a rule from a bad guess is slow but never wrong. */
typedef struct digit_rule {
  uint64_t low;
  int shift;
  unsigned digits;
  int mantissa_bits; /* 0 if the rule is straight */
  uint64_t mirror;   /* all ones if the curve starts at the top: ranks and digits are then complemented */
} digit_rule;

static inline unsigned digit_of(uint64_t rank, digit_rule rule) {
  uint64_t slice = (most_of(rank ^ rule.mirror, rule.low) - rule.low) >> rule.shift;
  if (rule.mantissa_bits) {
    const int exponent = bit_length(slice >> (rule.mantissa_bits + 1));
    slice = ((uint64_t)exponent << rule.mantissa_bits) + (slice >> exponent);
  }
  return (unsigned)(least_of(slice, rule.digits - 1) ^ (rule.mirror & (rule.digits - 1)));
}

/* Whether each digit stands for one rank. */
static inline bool is_exact(digit_rule rule) { return rule.shift == 0 && !rule.mantissa_bits; }

/* The finest straight rule of at most 2^bits digits that covers the ranks. */
static inline digit_rule straight_rule(survey ranks, int bits) {
  const uint64_t span = ranks.high - ranks.low;
  const int shift = bit_length(span >> bits);
  return (digit_rule){.low = ranks.low, .shift = shift, .digits = (unsigned)(span >> shift) + 1};
}

/* The bits of span that a curve of 2^bits digits covers. */
static inline int curve_reach(int bits, int mantissa_bits) {
  return mantissa_bits - 1 + (1 << (bits - mantissa_bits));
}

/* No slice is wider than 2^-(bits / 2 + 1) of the span. */
static inline digit_rule curved_rule(survey ranks, int bits, uint64_t mirror) {
  const int span_bits = bit_length(ranks.high - ranks.low);
  int mantissa_bits = bits / 2;
  while (curve_reach(bits, mantissa_bits + 1) >= span_bits) mantissa_bits++;
  const int beyond = span_bits - curve_reach(bits, mantissa_bits);
  return (digit_rule){.low = mirror ? ranks.high ^ mirror : ranks.low,
                      .shift = beyond > 0 ? beyond : 0,
                      .digits = 1U << bits,
                      .mantissa_bits = mantissa_bits,
                      .mirror = mirror};
}

static inline int curve_bits(int bits, int most_bits) {
  return (int)least_of(bits + CURVE_EXTRA_BITS, most_bits);
}

/* Probes a few of the keys, and takes a curve if many lie very near one end of the span. */
static inline digit_rule fitted_rule(const void *keys, size_t count, ranking how, survey ranks, int bits,
                                     int most_bits) {
  const digit_rule straight = straight_rule(ranks, bits);
  if (straight.shift == 0 || count < CURVE_KEYS) return straight;
  const uint64_t margin = (ranks.high - ranks.low) / CROWDED_PART;
  int near_low = 0, near_high = 0;
  for (size_t i = 0; i < PROBES; i++) {
    const uint64_t rank = rank_at(keys, i * sample_stride(count, PROBES), how, how.width);
    near_low += rank <= ranks.low + margin;
    near_high += rank >= ranks.high - margin;
  }
  if (near_low < CROWD && near_high < CROWD) return straight;
  const int more_bits = curve_bits(bits, most_bits);
  if (straight.shift <= more_bits - bits) return straight_rule(ranks, more_bits);
  return curved_rule(ranks, more_bits, near_high > near_low ? word_mask(widened_bytes(how.width)) : 0);
}

/* Estimates how many keys share a key's digit, on average, from how many pairs of a sample do. */
static inline size_t crowding(const void *keys, size_t count, ranking how, digit_rule rule, size_t samples) {
  uint16_t digits[SAMPLE_KEYS];
  const size_t stride = sample_stride(count, samples);
  for (size_t i = 0; i < samples; i++)
    digits[i] = (uint16_t)digit_of(rank_at(keys, i * stride, how, how.width), rule);
  size_t pairs = 0;
  for (size_t i = 0; i < samples; i++) {
    uint16_t equal = 0;
    for (size_t j = 0; j < samples; j++) equal += digits[j] == digits[i];
    pairs += equal - 1;
  }
  return count / samples * pairs / (samples - 1);
}

#endif
