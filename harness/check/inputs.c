#include "inputs.h"
#include "generate.h"

static const char *const pattern_names[PATTERNS] = {"countdown",    "sevens",   "scrambled",      "specials",
                                                    "signed-zeros", "padding",  "ties",           "top-bits",
                                                    "every-key",    "all-nans", "minus-infinity", "peak"};

/* Multiplying by the first spreads a position over a value's bits, and by the second brings it back. */
static const uint64_t SPREAD = 0x9e3779b97f4a7c15, GATHER = 0xf1de83e19937733d;

size_t input_count(void) { return distribution_count() + PATTERNS; }

size_t input_of(check_pattern pattern) { return distribution_count() + pattern; }

const char *input_name(size_t input) {
  return input < distribution_count() ? distribution_at(input)->name
                                      : pattern_names[input - distribution_count()];
}

uint64_t position_of_value(uint64_t value, size_t value_bytes) {
  return value * GATHER & word_mask(value_bytes);
}

/* Bit patterns are chosen for their meaning as floats or signed integers. An integer type gets those of a
 * float of its width: f64, f32, bf16, or a byte with a 4-bit exponent. */
static uint64_t pattern_key(const formula *shape, key_traits type, check_pattern pattern, uint64_t seed,
                            size_t i) {
  if (type.reads_as != KEY_FLOAT) type.exponent_bits = type.bytes == 8 ? 11 : type.bytes == 1 ? 4 : 8;
  const uint64_t sign = word_sign_bit(type.bytes), most = sign - 1, high = UINT64_C(1) << 4 * type.bytes;
  const uint64_t infinity = key_infinity(type), one = infinity >> 1 & infinity;
  switch (pattern) {
  case PATTERN_SPECIALS: { /* zeros, subnormals, the largest numbers, infinities and NaNs, of either sign */
    const uint64_t draw = mix64(mix64(seed) + i);
    const uint64_t magnitudes[] = {0, 1, one, infinity - 1, infinity, infinity + 1, most, draw >> 4 & most};
    return magnitudes[draw % 8] | (draw & 8 ? sign : 0);
  }
  case PATTERN_SIGNED_ZEROS:
    return (const uint64_t[]){0, sign, one, sign, 0, sign | one}[i % 6];
  case PATTERN_PADDING: /* keys equal to what a sort may pad its last tile with */
    return (const uint64_t[]){most, 4, most, sign, most}[i % 5];
  case PATTERN_TIES:
    return (const uint64_t[]){2, 0, 2, 1, 0}[i % 5];
  case PATTERN_TOP_BITS:
    return (const uint64_t[]){2 * high + 1, high + 9, 2 * high, high + 3}[i % 4];
  case PATTERN_EVERY_KEY:
    return i;
  case PATTERN_ALL_NANS: /* of either sign, and with any payload */
    return mix64(mix64(seed) + i) | infinity | 1;
  case PATTERN_MINUS_INFINITY:
    return sign | infinity;
  case PATTERN_PEAK: {
    const bool in_peak = i - shape->count / 3 <= shape->count / 64;
    return (mix64(mix64(seed) + i) & most >> 2) | (in_peak ? sign >> 1 : 0);
  }
  default:
    return formula_key(shape, i);
  }
}

/* Of either sign and with any payload. Their share goes from half the keys down to one in 1,024. */
static void scatter_nans(const radixlab_job *job, uint64_t seed, void *keys) {
  const key_traits type = key_traits_of(job->key_type);
  const uint64_t stream = mix64(seed + job->count), one_in = UINT64_C(2) << stream % 10;
  for (size_t i = 0; i < job->count; i++) {
    const uint64_t draw = mix64(stream + i);
    if (draw % one_in == 0) set_word(keys, type.bytes, i, mix64(draw) | key_infinity(type));
  }
}

void make_input(const radixlab_job *job, size_t input, uint64_t seed, void *keys, void *values) {
  const bool is_pattern = input >= distribution_count();
  const check_pattern pattern = (check_pattern)(input - distribution_count());
  const formula shape = {.kind = (formula_kind)pattern,
                         .count = job->count,
                         .key_bytes = radixlab_key_bytes(job->key_type),
                         .value_bytes = radixlab_value_bytes(job->value_type)};
  if (!is_pattern && job->count) generate_keys(distribution_at(input), job->key_type, seed, keys, job->count);
#pragma omp parallel for if (job->count > PARALLEL_COUNT)
  for (size_t i = 0; i < job->count; i++) {
    if (is_pattern)
      set_word(keys, shape.key_bytes, i, pattern_key(&shape, key_traits_of(job->key_type), pattern, seed, i));
    set_word(values, shape.value_bytes, i, i * SPREAD);
  }
  if (is_pattern && pattern == PATTERN_EVERY_KEY) shuffle_keys(job->key_type, seed, keys, job->count);
  if (!is_pattern && job->options & RADIXLAB_NANS_LAST && type_is_float(job->key_type))
    scatter_nans(job, seed, keys);
}

void replace_nans(const radixlab_job *job, void *keys) {
  const key_traits type = key_traits_of(job->key_type);
  for (size_t i = 0; i < job->count; i++) {
    const uint64_t key = word_at(keys, type.bytes, i);
    if (key_is_nan(type, key))
      set_word(keys, type.bytes, i, (key & word_sign_bit(type.bytes)) | key_infinity(type));
  }
}
