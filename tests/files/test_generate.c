/* The generators: known answers that pin every key, and each distribution's defining property. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "generate.h"
#include "generators/generator.h"
#include <cmocka.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { N = 1 << 17, KINDS = RADIXLAB_F64 + 1 };
static uint64_t keys[N], other[N]; /* one key a word, whatever the type */

static void make_into(uint64_t *wide, const char *name, radixlab_key_type type, uint64_t seed, size_t count) {
  void *exact = malloc(count * type_bytes(type) + !count); /* so that a sanitizer sees any overrun */
  assert_non_null(distribution_find(name));
  generate_keys(distribution_find(name), type, seed, exact, count);
  for (size_t i = 0; i < count; i++) wide[i] = type_load(type, exact, i);
  free(exact);
}

static void make(const char *name, radixlab_key_type type) { make_into(keys, name, type, DEFAULT_SEED, N); }

static double value_of(radixlab_key_type type, uint64_t key) {
  if (type_is_float(type)) return bits_to_real(type, key);
  const uint64_t sign = type_sign_bit(type);
  return type_is_signed(type) ? (double)(int64_t)((key ^ sign) - sign) : (double)key;
}

static void assert_near(double value, double expected, double tolerance) {
  if (!(fabs(value - expected) <= tolerance)) fail_msg("%g is not %g within %g", value, expected, tolerance);
}

static int ascending(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Leaves in `other` the sizes, smallest first, of the groups of keys that agree above their low bits. */
static size_t group_sizes(int low) {
  size_t groups = 0;
  qsort(keys, N, sizeof *keys, ascending);
  for (size_t i = 0; i < N; i++) {
    if (i == 0 || keys[i] >> low != keys[i - 1] >> low) other[groups++] = 0;
    other[groups - 1]++;
  }
  qsort(other, groups, sizeof *other, ascending);
  return groups;
}

static void philox_matches_its_published_answer(void **state) {
  (void)state;
  uint64_t words[BATCH];
  draw_batch(0, 0, 0, 64, words);
  assert_int_equal(words[0], 0x16554d9eca36314c);
  assert_int_equal(words[3], 0x7e68b68aec7ba23b);
}

/* Stored results name their keys by distribution and seed, so these digests must never change. */
static void every_key_is_pinned(void **state) {
  (void)state;
  static const struct {
    const char *name;
    uint64_t digest;
  } known[] = {
      {"uniform", 0x5f9866bf14565e8c},       {"gaussian", 0xef2594714d56b502},
      {"and2", 0x6f149a84d442dd38},          {"and3", 0x3cc1b29bd708b59a},
      {"and5", 0x0646b5b6121d5a50},          {"zipf", 0x91ef66f2c6f54f2e},
      {"exponential", 0x74cd0f395c5bd0a1},   {"rootdup", 0x496b50ba41e6ff4f},
      {"few", 0x95d3f86fb8d34408},           {"equal", 0x068d7b58d33b6ed9},
      {"sorted", 0x59e23c586925ef8f},        {"reversed", 0xad2dc0f45f5d1e06},
      {"nearly-sorted", 0x70e478a9f10d64b9}, {"staggered", 0x651b373010c69313},
      {"narrow", 0x6c4cf34bcd76fbb7},        {"outlier", 0x9b2855d48c275ed7},
      {"morton", 0x2810154a834e3837},        {"splat", 0xc1ee442d61e43660},
      {"overfull", 0x997c842778a1dd2e},      {"tiny-buckets", 0x3516c29591a7ab12},
      {"long-prefix", 0x498339543b506bd8},   {"half-equal", 0x17be24cbd7620cb6},
      {"nested", 0x3064df34ac14b1a0},        {"logits", 0x70c4c23318b43531},
      {"activations", 0xc2b8e181ff31282c},   {"scores", 0x2011469ec8175359},
      {"nullable", 0xbff0f4990e9746dc},      {"experts", 0xa365ee59713ea9a5},
      {"cells", 0xd8ef09aef8afcfe6},         {"tokens", 0x38c8bfe89d07ea33},
      {"edges", 0x7fd19cb3cddbd4da},         {"bursts", 0x514e25d06ccfa31f},
      {"coo", 0x3572d4f35e42a55c},           {"masked", 0x3c9523b10fc86acd},
  };
  assert_int_equal(distribution_count(), sizeof known / sizeof *known);
  for (size_t d = 0; d < distribution_count(); d++) {
    uint64_t digest = 0;
    for (radixlab_key_type type = 0; type <= RADIXLAB_F64; type++) {
      make_into(keys, known[d].name, type, 42, 20011);
      for (size_t i = 0; i < 20011; i++) digest = (digest ^ digest >> 29) * 1000003 + keys[i];
    }
    assert_string_equal(distribution_at(d)->name, known[d].name);
    assert_true(distribution_at(d)->sets & (d < 18   ? SET_STANDARD
                                            : d < 23 ? SET_ADVERSARIAL
                                            : d < 33 ? SET_WORKLOADS
                                                     : SET_SELECTION));
    if (digest != known[d].digest) fail_msg("%s has the digest %#" PRIx64, known[d].name, digest);
  }
}

static void seeds_matter_and_threads_do_not(void **state) {
  (void)state;
  for (size_t d = 0; d < distribution_count(); d++) {
    const char *name = distribution_at(d)->name;
    omp_set_num_threads(3);
    make(name, d % KINDS);
    omp_set_num_threads(1);
    make_into(other, name, d % KINDS, DEFAULT_SEED, N);
    assert_memory_equal(keys, other, sizeof keys);
    make_into(other, name, d % KINDS, DEFAULT_SEED + (UINT64_C(1) << 40), N);
    assert_int_equal(memcmp(keys, other, sizeof keys) == 0, strcmp(name, "rootdup") == 0);
  }
}

static void every_count_gives_finite_keys(void **state) {
  (void)state;
  static const size_t counts[] = {0, 1, 2, 3, 7, 63, BATCH - 1, BATCH, BATCH + 1, 5000};
  for (size_t d = 0; d < distribution_count(); d++)
    for (radixlab_key_type type = 0; type <= RADIXLAB_BF16; type++)
      for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
        make_into(keys, distribution_at(d)->name, type, c, counts[c]);
        const bool masked = distribution_at(d) == distribution_find("masked");
        for (size_t i = 0; i < counts[c]; i++)
          assert_true(isfinite(value_of(type, keys[i])) || (masked && value_of(type, keys[i]) == -INFINITY));
      }
}

static void positions_past_32_bits_do_not_wrap(void **state) {
  (void)state;
  const uint64_t far = UINT64_C(1) << 32;
  const generator g = {.type = RADIXLAB_U32, .width = 32, .count = 2 * far};
  fill_uniform(&g, 0, other);
  fill_uniform(&g, far, keys);
  assert_memory_not_equal(keys, other, BATCH * sizeof *keys);
  fill_sorted(&g, far, keys);
  assert_near((double)keys[0], 0x1p31, 2);
  fill_rootdup(&g, far, keys);
  assert_int_equal(keys[0], far % 92681);
  fill_staggered(&g, far, keys);
  assert_int_equal(keys[0] >> 25, 0);
  fill_tiny_buckets(&g, far, keys);
  for (size_t i = 0; i < BATCH; i++) assert_true(keys[i] <= UINT32_MAX);
}

static void assert_moments(const char *name, radixlab_key_type type, double mean, double deviation,
                           double kurtosis) {
  double sums[3] = {0};
  make(name, type);
  for (size_t i = 0; i < N; i++) {
    const double z = (value_of(type, keys[i]) - mean) / deviation;
    sums[0] += z;
    sums[1] += z * z;
    sums[2] += z * z * z * z;
  }
  assert_near(sums[0] / N, 0, 0.012);
  assert_near(sums[1] / N, 1, 0.016);
  assert_near(sums[2] / N, kurtosis, 0.11);
}

static void uniform_and_gaussian_have_their_moments(void **state) {
  (void)state;
  assert_moments("uniform", RADIXLAB_U8, 127.5, 256 / sqrt(12), 1.8);
  assert_moments("uniform", RADIXLAB_I16, 0, 65536 / sqrt(12), 1.8);
  assert_moments("uniform", RADIXLAB_F16, 0.5, 1 / sqrt(12), 1.8);
  assert_moments("gaussian", RADIXLAB_BF16, 0, 1, 3);
  for (radixlab_key_type type = 0; type <= RADIXLAB_F64; type++) {
    const double range = type_is_float(type) ? 1 : 2 * (double)type_sign_bit(type);
    const double middle = type_is_signed(type) ? 0 : range / 2;
    assert_moments("uniform", type, middle, range / sqrt(12), 1.8);
    if (type_is_float(type))
      assert_moments("gaussian", type, 0, 1, 3);
    else
      assert_moments("gaussian", type, middle, range / sqrt(48), 2.7);
    assert_moments("narrow", type, 0x1p19, 0x1p20 / sqrt(12), 1.8);
  }
}

static void normals_agree_with_libm(void **state) {
  (void)state;
  make("gaussian", RADIXLAB_F64);
  draw_batch(DEFAULT_SEED, 0, 0, 64, other);
  for (size_t i = 0; i < BATCH; i += 2) {
    const double radius = sqrt(-2 * log(1 - unit_real(other[i]))),
                 angle = (unit_real(other[i + 1]) - 0.5) * M_PI;
    assert_near(fabs(value_of(RADIXLAB_F64, keys[i])), radius * cos(angle), 1e-14);
    assert_near(fabs(value_of(RADIXLAB_F64, keys[i + 1])), radius * fabs(sin(angle)), 1e-14);
  }
}

static void ands_thin_the_bits(void **state) {
  (void)state;
  static const char *const names[] = {"and2", "and3", "and5"};
  for (size_t d = 0; d < 3; d++) {
    double ones = 0;
    make(names[d], RADIXLAB_U64);
    for (size_t i = 0; i < N; i++) ones += __builtin_popcountll(keys[i]);
    assert_near(ones / N / 64, ldexp(1, '0' - names[d][3]), 0.001);
  }
}

static void zipf_follows_its_law(void **state) {
  (void)state;
  double total = 0, distinct = 0;
  for (int rank = 1; rank <= 1000000; rank++) total += pow(rank, -0.75);
  for (int rank = 1; rank <= 1000000; rank++) distinct += -expm1(-N * pow(rank, -0.75) / total);
  make("zipf", RADIXLAB_U32);
  const size_t groups = group_sizes(0);
  assert_near((double)groups, distinct, 700);
  for (int rank = 1; rank <= 3; rank++) {
    const double expected = N * pow(rank, -0.75) / total;
    assert_near((double)other[groups - rank], expected, 4 * sqrt(expected));
  }
}

static void exponents_are_uniform(void **state) {
  (void)state;
  for (radixlab_key_type type = 0; type <= RADIXLAB_F64; type++) {
    const int exponents = 8 * (int)type_bytes(type) - type_is_signed(type);
    double seen[65] = {0};
    make("exponential", type);
    for (size_t i = 0; i < N; i++) {
      assert_true(value_of(type, keys[i]) >= 1);
      seen[ilogb(value_of(type, keys[i]))]++;
    }
    for (int e = 0; e < exponents; e++) assert_near(seen[e], (double)N / exponents, 300);
  }
}

static void duplicates_are_as_many_as_promised(void **state) {
  (void)state;
  for (radixlab_key_type type = 0; type <= RADIXLAB_F64; type++) {
    make("rootdup", type);
    for (size_t i = 0; i < N; i++) assert_true(value_of(type, keys[i]) == (double)(i % 362));
    make("few", type);
    assert_int_equal(group_sizes(0), 16);
    make("equal", type);
    assert_int_equal(group_sizes(0), 1);
  }
}

static void orders_hold_over_the_whole_range(void **state) {
  (void)state;
  static const double greatest[KINDS] = {0x1p32, 0x1p31, 0x1p128, 0x1p64, 0x1p63, 0x1.fp1023};
  for (radixlab_key_type type = 0; type <= RADIXLAB_F64; type++) {
    make("reversed", type);
    for (size_t i = 1; i < N; i++) assert_true(value_of(type, keys[i - 1]) >= value_of(type, keys[i]));
    make("sorted", type);
    for (size_t i = 1; i < N; i++) assert_true(value_of(type, keys[i - 1]) <= value_of(type, keys[i]));
    assert_near(value_of(type, keys[0]) / greatest[type],
                type == RADIXLAB_U32 || type == RADIXLAB_U64 ? 0 : -1, 0.04);
    assert_near(value_of(type, keys[N - 1]) / greatest[type], 1, 0.04);

    size_t moved = 0, outliers = 0;
    make_into(other, "nearly-sorted", type, DEFAULT_SEED, N);
    for (size_t i = 0; i < N; i++) moved += keys[i] != other[i];
    assert_in_range(moved, 2 * 362 - 12, 2 * 362);
    make("outlier", type);
    for (size_t i = 0; i < N; i++) outliers += value_of(type, keys[i]) / greatest[type] > 0.99;
    assert_int_equal(outliers, 8);
  }
  make("staggered", RADIXLAB_U32);
  for (size_t i = 0; i < N; i++) assert_int_equal(keys[i] >> 25, i / 1024 % 64 * 2 + (i < N / 2));
}

static void graphics_keys_have_their_structure(void **state) {
  (void)state;
  make("splat", RADIXLAB_U64);
  for (size_t i = 0; i < N; i++) {
    assert_true(keys[i] >> 32 < 8160);
    assert_near(value_of(RADIXLAB_F32, keys[i]), 50.1, 49.901);
  }
  make_into(other, "splat", RADIXLAB_U32, DEFAULT_SEED, N);
  for (size_t i = 0; i < N; i++) assert_int_equal(other[i], keys[i] >> 32 << 19 | (uint32_t)keys[i] >> 12);
  make("morton", RADIXLAB_U64);
  make_into(other, "morton", RADIXLAB_U32, DEFAULT_SEED, N);
  for (size_t i = 0; i < N; i++) assert_int_equal(other[i], keys[i] >> 33);
  assert_in_range(group_sizes(63 - 15), 128, 32768 / 3); /* most of a 32^3 grid is empty */
}

static void adversaries_have_their_buckets(void **state) {
  (void)state;
  make("overfull", RADIXLAB_U64);
  size_t neighbours = 0;
  for (size_t i = 1; i < N; i++) neighbours += keys[i] >> 24 == keys[i - 1] >> 24;
  assert_true(neighbours < N / 8); /* the groups are shuffled together */
  assert_int_equal(group_sizes(24), 12);
  assert_int_equal(other[0], 4097);
  assert_int_equal(other[11], 20481);
  make("tiny-buckets", RADIXLAB_U32);
  const size_t groups = group_sizes(8);
  assert_near((double)groups, N * 12.0 / 199, 12);
  assert_int_equal(other[groups - 1], 65);
  make("long-prefix", RADIXLAB_U64);
  assert_int_equal(group_sizes(36), 8);
  make("half-equal", RADIXLAB_U64);
  assert_int_equal(group_sizes(0), N / 2 + 1);
  make("nested", RADIXLAB_U64);
  for (int digits = 1; digits <= 16; digits += 5) {
    const double expected = N * pow(0.75 + 0.25 / 16, digits);
    const size_t clusters = group_sizes(64 - 4 * digits);
    assert_near((double)other[clusters - 1], expected, 4 * sqrt(expected));
  }
}

static void workloads_fill_their_bit_ranges(void **state) {
  (void)state;
  int workloads = 0;
  for (size_t d = 0; d < distribution_count(); d++) {
    const distribution *each = distribution_at(d);
    workloads += (each->sets & SET_WORKLOADS) != 0;
    if (!each->end_bit) continue;
    uint64_t used = 0;
    make(each->name, each->type);
    for (size_t i = 0; i < N; i++) used |= keys[i];
    assert_int_equal(used >> (each->end_bit - 1), 1);
  }
  assert_int_equal(workloads, 12);
}

static double share_between(radixlab_key_type type, double low, double high) {
  double inside = 0;
  for (size_t i = 0; i < N; i++) inside += value_of(type, keys[i]) >= low && value_of(type, keys[i]) <= high;
  return inside / N;
}

static void model_outputs_follow_their_normals(void **state) {
  (void)state;
  make_into(other, "gaussian", RADIXLAB_F64, DEFAULT_SEED, N);
  make("logits", RADIXLAB_F32);
  for (size_t i = 0; i < N; i++) {
    const double exact = 4 * value_of(RADIXLAB_F64, other[i]);
    assert_int_equal(keys[i] & 0xffff, 0);
    assert_near(value_of(RADIXLAB_F32, keys[i]), exact, ldexp(1, ilogb(exact) - 8));
  }
  make("scores", RADIXLAB_F64);
  for (size_t i = 0; i < N; i++)
    assert_near(value_of(RADIXLAB_F64, keys[i]) * (1 + exp(-5 * value_of(RADIXLAB_F64, other[i]))), 1, 1e-13);
  make("activations", RADIXLAB_F64);
  assert_near(share_between(RADIXLAB_F64, 0, 0), 0.6, 0.005);
  for (size_t i = 0; i < N; i++) assert_true(keys[i] == 0 || keys[i] == (other[i] & INT64_MAX));
}

static void ids_are_as_popular_as_promised(void **state) {
  (void)state;
  make("experts", RADIXLAB_I32);
  assert_int_equal(group_sizes(0), 128);
  assert_near((double)other[127] / N, 1 / sqrt(128), 0.003);

  double total = 0, distinct = 0;
  for (int rank = 1; rank <= 5000000; rank++) total += pow(rank, -1.1);
  for (int rank = 1; rank <= 5000000; rank++) distinct += -expm1(-N * pow(rank, -1.1) / total);
  make("tokens", RADIXLAB_I64);
  const size_t groups = group_sizes(0);
  assert_in_range(keys[N - 1], 4990000, 4999999);
  assert_near((double)groups, distinct, 600);
  for (int rank = 1; rank <= 5; rank++) {
    const double expected = N * pow(rank, -1.1) / total;
    assert_near((double)other[groups - rank], expected, 4 * sqrt(expected));
  }
}

static void columns_have_their_nulls_and_bursts(void **state) {
  (void)state;
  for (radixlab_key_type type = 0; type <= RADIXLAB_F64; type++) {
    const double zero = type == RADIXLAB_U32 || type == RADIXLAB_U64 ? (double)type_sign_bit(type) : 0;
    make("nullable", type);
    assert_near(share_between(type, zero - 5000, zero + 5000), 0.75, 0.005);
  }
  make("nullable", RADIXLAB_I32);
  assert_near(share_between(RADIXLAB_I32, INT32_MIN, INT32_MIN), 0.25, 0.005);
  assert_int_equal(group_sizes(0), 10002);

  make("bursts", RADIXLAB_I64);
  assert_true(share_between(RADIXLAB_I64, 1735689600e9, 1735776000e9) == 1);
  group_sizes(0);
  size_t bursts = 1;
  for (size_t i = 1; i < N; i++) bursts += keys[i] - keys[i - 1] > 100000000;
  assert_in_range(bursts, 198, 200); /* two may overlap */
}

static void scientific_keys_have_their_structure(void **state) {
  (void)state;
  make("cells", RADIXLAB_U32);
  assert_in_range(group_sizes(0), N / 4, 3 * N / 4); /* spread evenly, 97% would have a cell to themselves */

  double quadrants[4] = {0};
  make("edges", RADIXLAB_U64);
  for (size_t i = 0; i < N; i++) {
    assert_int_equal(keys[i] & ~UINT64_C(0x1fff00001fff), 0); /* N / 16 vertices */
    quadrants[(keys[i] >> (32 + i % 13) & 1) * 2 + (keys[i] >> i % 13 & 1)]++;
  }
  for (int q = 0; q < 4; q++)
    assert_near(quadrants[q] / N, (const double[]){0.57, 0.19, 0.19, 0.05}[q], 0.006);

  make("coo", RADIXLAB_U64);
  for (size_t i = 0; i < N; i++) assert_near((double)(keys[i] >> 20), (double)(keys[i] & 0xfffff), 512);
  assert_int_equal(group_sizes(30), 1024);
}

static void a_mask_leaves_one_key_in_a_thousand(void **state) {
  (void)state;
  for (radixlab_key_type type = 0; type <= RADIXLAB_BF16; type++) {
    if (!type_is_float(type)) continue;
    make("masked", type);
    make_into(other, "gaussian", type, DEFAULT_SEED, N);
    size_t left = 0;
    for (size_t i = 0; i < N; i++) {
      if (value_of(type, keys[i]) == -INFINITY) continue;
      assert_int_equal(keys[i], other[i]);
      left++;
    }
    assert_near((double)left, N / 1000.0, 40);
  }
}

static void narrow_keys_are_varied_and_pinned(void **state) {
  (void)state;
  enum { COUNT = 20011 };
  uint64_t digest = 0;
  for (size_t d = 0; d < distribution_count(); d++)
    for (radixlab_key_type type = RADIXLAB_U8; type <= RADIXLAB_BF16; type++) {
      const char *name = distribution_at(d)->name;
      uint8_t seen[1 << 16] = {0};
      size_t distinct = 0;
      if (strcmp(name, "masked") == 0) continue;
      make_into(keys, name, type, 42, COUNT);
      for (size_t i = 0; i < COUNT; i++) {
        distinct += !seen[keys[i]];
        seen[keys[i]] = 1;
        digest = (digest ^ digest >> 29) * 1000003 + keys[i];
      }
      if (strcmp(name, "equal") == 0 ? distinct != 1 : distinct < 16)
        fail_msg("%s has %zu different %s keys", name, distinct, type_name(type));
    }
  assert_int_equal(digest, 0x1cb89f5c1932010d);
}

static void half_floats_round_to_nearest_even(void **state) {
  (void)state;
  assert_true(bits_to_real(RADIXLAB_F16, 0x7bff) == 65504 && bits_to_real(RADIXLAB_F16, 0x8001) == -0x1p-24);
  for (radixlab_key_type type = RADIXLAB_F16; type <= RADIXLAB_BF16; type++)
    for (uint64_t bits = 0; bits < type_infinity(type); bits++) {
      const double value = bits_to_real(type, bits);
      const double step = bits + 1 < type_infinity(type) ? bits_to_real(type, bits + 1) - value
                                                         : value - bits_to_real(type, bits - 1);
      if (type == RADIXLAB_BF16) assert_true(value == bits_to_real(RADIXLAB_F32, bits << 16));
      assert_int_equal(real_to_bits(type, -value), bits | 0x8000);
      assert_int_equal(real_to_bits(type, value + 0.4999 * step), bits);
      assert_int_equal(real_to_bits(type, value + 0.5 * step), bits + bits % 2);
      assert_int_equal(real_to_bits(type, value + 0.5001 * step), bits + 1);
    }
}

static void shuffles_are_uniform(void **state) {
  (void)state;
  int seen[27] = {0}, orders = 0;
  for (uint64_t seed = 0; seed < 3000; seed++) {
    uint32_t three[] = {0, 1, 2};
    shuffle_keys(RADIXLAB_U32, seed, three, 3);
    seen[three[0] * 9 + three[1] * 3 + three[2]]++;
  }
  for (int i = 0; i < 27; i++) orders += seen[i] > 420 && seen[i] < 580;
  assert_int_equal(orders, 6);

  make("sorted", RADIXLAB_U64);
  memcpy(other, keys, sizeof keys);
  shuffle_keys(RADIXLAB_U64, 7, keys, N);
  assert_memory_not_equal(keys, other, sizeof keys);
  qsort(keys, N, sizeof *keys, ascending);
  assert_memory_equal(keys, other, sizeof keys);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(philox_matches_its_published_answer),
      cmocka_unit_test(every_key_is_pinned),
      cmocka_unit_test(seeds_matter_and_threads_do_not),
      cmocka_unit_test(every_count_gives_finite_keys),
      cmocka_unit_test(positions_past_32_bits_do_not_wrap),
      cmocka_unit_test(uniform_and_gaussian_have_their_moments),
      cmocka_unit_test(normals_agree_with_libm),
      cmocka_unit_test(ands_thin_the_bits),
      cmocka_unit_test(zipf_follows_its_law),
      cmocka_unit_test(exponents_are_uniform),
      cmocka_unit_test(duplicates_are_as_many_as_promised),
      cmocka_unit_test(orders_hold_over_the_whole_range),
      cmocka_unit_test(graphics_keys_have_their_structure),
      cmocka_unit_test(adversaries_have_their_buckets),
      cmocka_unit_test(workloads_fill_their_bit_ranges),
      cmocka_unit_test(model_outputs_follow_their_normals),
      cmocka_unit_test(ids_are_as_popular_as_promised),
      cmocka_unit_test(columns_have_their_nulls_and_bursts),
      cmocka_unit_test(scientific_keys_have_their_structure),
      cmocka_unit_test(a_mask_leaves_one_key_in_a_thousand),
      cmocka_unit_test(narrow_keys_are_varied_and_pinned),
      cmocka_unit_test(half_floats_round_to_nearest_even),
      cmocka_unit_test(shuffles_are_uniform),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
