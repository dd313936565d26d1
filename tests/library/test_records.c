/* Argsort, gather and reverse on the device that the argument names, against plain loops. */
#include "backend.h"
#include "support.h"

static radixlab_device device;

static const size_t SIZES[] = {1, 2, 3, 4, 8, 12, 16, 24, 32, 37, 65, 4100};
static const size_t SHIFTS[] = {0, 1, 2, 4, 8};

#ifdef RADIXLAB_EMULATED
enum { MOST_BYTES = 5000, MANY = 3001, MOST_RECORDS = 3001 };
#else
enum { MOST_BYTES = 70000, MANY = 300001, MOST_RECORDS = 4500001 /* which hybrid sorts in parts */ };
#endif

/* Device memory that starts `shift` bytes off alignment, between guards. */
enum { GUARD = 64, GUARD_BYTE = 0xA5 };
typedef struct array {
  char *memory, *at;
  size_t bytes, total;
} array;

static array upload(const void *data, size_t bytes, size_t shift) {
  array a = {.bytes = bytes, .total = GUARD + shift + bytes + GUARD};
  char *image = memset(random_bytes(a.total, 0), GUARD_BYTE, a.total);
  if (data) memcpy(image + GUARD + shift, data, bytes);
  expect_ok(backend_of(device)->allocate(a.total, (void **)&a.memory));
  expect_ok(backend_of(device)->copy(a.memory, image, a.total, NULL));
  expect_ok(backend_of(device)->wait(NULL));
  a.at = a.memory + GUARD + shift;
  free(image);
  return a;
}

/* Checks the guards, and the contents unless `expected` is null, and frees the array. */
static void finish(array a, const void *expected) {
  unsigned char *image = random_bytes(a.total, 0);
  expect_ok(backend_of(device)->copy(image, a.memory, a.total, NULL));
  expect_ok(backend_of(device)->wait(NULL));
  const size_t start = a.at - a.memory;
  for (size_t i = 0; i < GUARD; i++) {
    assert_int_equal(image[start - 1 - i], GUARD_BYTE);
    assert_int_equal(image[start + a.bytes + i], GUARD_BYTE);
  }
  if (expected) assert_int_equal(memcmp(image + start, expected, a.bytes), 0);
  free(image);
  backend_of(device)->release(a.memory);
}

static void check_reverse(size_t count, size_t size, size_t in_shift, size_t out_shift) {
  char *data = random_bytes(count * size, count), *expected = random_bytes(count * size, 0);
  for (size_t i = 0; i < count; i++) memcpy(expected + i * size, data + (count - 1 - i) * size, size);
  const array in = upload(data, count * size, in_shift), out = upload(NULL, count * size, out_shift);
  const radixlab_records records = radixlab_records_init(device, in.at, count, size);
  expect_ok(radixlab_reverse(&records, out.at));
  expect_ok(radixlab_reverse(&records, in.at));
  finish(out, expected);
  finish(in, expected);
  free(expected);
  free(data);
}

static void the_five_records_are_mirrored(void **state) {
  (void)state;
  const int32_t points[] = {1, 2, 5, 4, -2, 5, 6, 1, 2, 6}, mirrored[] = {2, 6, 6, 1, -2, 5, 5, 4, 1, 2};
  const array a = upload(points, sizeof points, 0);
  const radixlab_records records = radixlab_records_init(device, a.at, 5, 8);
  expect_ok(radixlab_reverse(&records, a.at));
  finish(a, mirrored);
}

static void reverse_takes_any_size_count_and_alignment(void **state) {
  (void)state;
  for (size_t s = 0; s < LENGTH(SIZES); s++) {
    const size_t size = SIZES[s], most = MOST_BYTES / size + 2;
    for (size_t count = 0; count < 4; count++) check_reverse(count, size, 0, 0);
    for (size_t i = 0; i < LENGTH(SHIFTS); i++) {
      check_reverse(most, size, SHIFTS[i], 0);
      check_reverse(most + 1, size, 0, SHIFTS[i]);
    }
  }
  for (size_t count = 1023; count <= 1025; count++) check_reverse(count, 8, 0, 0);
  check_reverse(MANY, 24, 0, 0);
}

static void *as_indices(const size_t *positions, size_t count, radixlab_value_type type) {
  void *index = random_bytes(count * 8, 0);
  for (size_t i = 0; i < count; i++)
    if (type == RADIXLAB_VALUES_U32)
      ((uint32_t *)index)[i] = positions[i];
    else
      ((uint64_t *)index)[i] = positions[i];
  return index;
}

static void check_gather(size_t count, size_t wanted, size_t size, size_t shift, radixlab_value_type type) {
  char *data = random_bytes(count * size, size), *expected = random_bytes(wanted * size, 0);
  size_t *positions = random_bytes(wanted * sizeof(size_t), wanted);
  for (size_t i = 0; i < wanted; i++) {
    positions[i] %= count;
    memcpy(expected + i * size, data + positions[i] * size, size);
  }
  void *indices = as_indices(positions, wanted, type);
  const array in = upload(data, count * size, shift), out = upload(NULL, wanted * size, 0);
  const array index = upload(indices, wanted * radixlab_value_bytes(type), 8);
  radixlab_records records = radixlab_records_init(device, in.at, count, size);
  records.index_type = type;
  expect_ok(radixlab_gather(&records, index.at, wanted, out.at));
  finish(out, expected);
  finish(in, data);
  finish(index, indices);
  free(indices);
  free(positions);
  free(expected);
  free(data);
}

static void gather_takes_any_size_count_and_alignment(void **state) {
  (void)state;
  for (size_t s = 0; s < LENGTH(SIZES); s++)
    for (size_t i = 0; i < LENGTH(SHIFTS); i++) {
      const size_t most = MOST_BYTES / SIZES[s] + 2;
      check_gather(most, most / 2, SIZES[s], SHIFTS[i], RADIXLAB_VALUES_U32);
      check_gather(3, most, SIZES[s], SHIFTS[i], RADIXLAB_VALUES_U64);
    }
  check_gather(MANY, MANY, 16, 0, RADIXLAB_VALUES_U32);
}

static void an_index_past_the_end_is_never_followed(void **state) {
  (void)state;
  const array in = upload("abcdef", 6, 0), out = upload("......", 6, 0);
  const array index = upload((const uint32_t[]){2, 3, UINT32_MAX}, 12, 0);
  const radixlab_records records = radixlab_records_init(device, in.at, 3, 2);
  const radixlab_status status = radixlab_gather(&records, index.at, 3, out.at);
  if (device == RADIXLAB_CPU)
    expect_refusal(status, RADIXLAB_INVALID, "index[1] is 3, and there are 3 records");
  else
    expect_ok(status);
  finish(out, device == RADIXLAB_CPU ? "......" : "ef\0\0\0\0");
  finish(index, NULL);
  finish(in, NULL);
}

/* Each type's keys in ascending order, as bit patterns. */
enum { RANKS = 4 };
static const uint64_t ASCENDING[RADIXLAB_KEY_TYPES][RANKS] = {
    [RADIXLAB_U32] = {0, 256, 0x80000000, 0xffffffff},
    [RADIXLAB_I32] = {0x80000000, 0xffffffff, 0, 0x7fffffff},
    [RADIXLAB_F32] = {0xff800000, 0xbf800000, 0x3f800000, 0x7fc00000},
    [RADIXLAB_U64] = {1, 0x100000000, 0x8000000000000000, 0xffffffffffffffff},
    [RADIXLAB_I64] = {0x8000000000000000, 0xffffffffffffffff, 0xffffffff, 0x100000000},
    [RADIXLAB_F64] = {0xfff0000000000000, 0xbff0000000000000, 0x3ff0000000000000, 0x7ff8000000000000},
    [RADIXLAB_U8] = {0, 1, 0x80, 0xff},
    [RADIXLAB_I8] = {0x80, 0xff, 0, 0x7f},
    [RADIXLAB_U16] = {1, 256, 0x8000, 0xffff},
    [RADIXLAB_I16] = {0x8000, 0xffff, 0xff, 0x100},
    [RADIXLAB_F16] = {0xfc00, 0xbc00, 0x3c00, 0x7e00},
    [RADIXLAB_BF16] = {0xff80, 0xbf80, 0x3f80, 0x7fc0}};

/* Takes all but the pointers from `records`. */
static void check_argsort_at(const radixlab_impl *impl, radixlab_records records, size_t shift) {
  const size_t count = records.count, size = records.record_bytes;
  char *data = random_bytes(count * size, 1);
  unsigned char *ranks = random_bytes(count, count);
  for (size_t i = 0; i < count; i++)
    memcpy(data + i * size + records.key_offset, &ASCENDING[records.key_type][ranks[i] %= RANKS],
           radixlab_key_bytes(records.key_type));
  size_t *positions = random_bytes(count * sizeof(size_t), 0), filled = 0;
  for (int rank = 0; rank < RANKS; rank++)
    for (size_t i = 0; i < count; i++)
      if (ranks[i] == (records.order == RADIXLAB_ASCENDING ? rank : RANKS - 1 - rank))
        positions[filled++] = i;
  void *expected = as_indices(positions, count, records.index_type);

  expect_ok(radixlab_argsort_scratch_bytes(impl, &records, &records.scratch_bytes));
  const array in = upload(data, count * size, shift), scratch = upload(NULL, records.scratch_bytes, 1);
  const array index = upload(NULL, count * radixlab_value_bytes(records.index_type), 8);
  records.data = in.at;
  records.scratch = scratch.at;
  expect_ok(radixlab_argsort(impl, &records, index.at));
  finish(index, expected);
  finish(scratch, NULL);
  finish(in, data);
  free(expected);
  free(positions);
  free(ranks);
  free(data);
}

static void check_argsort(const radixlab_impl *impl, radixlab_records records) {
  check_argsort_at(impl, records, 0);
}

/* Aligned keys are read where they are, and others are extracted. */
static void argsort_takes_plain_keys_at_any_address(void **state) {
  (void)state;
  for (int type = 0; type < RADIXLAB_KEY_TYPES; type++)
    for (size_t shift = 0; shift < 2; shift++) {
      radixlab_records records = radixlab_records_init(device, NULL, 200, radixlab_key_bytes(type));
      records.key_type = type;
      records.index_type = type % 2 ? RADIXLAB_VALUES_U64 : RADIXLAB_VALUES_U32;
      check_argsort_at(NULL, records, shift);
    }
}

static void argsort_is_stable_for_every_key_type_order_and_offset(void **state) {
  (void)state;
  for (int type = 0; type < RADIXLAB_KEY_TYPES; type++)
    for (int variant = 0; variant < 8; variant++) {
      const int packed = variant & 1;
      radixlab_records records = radixlab_records_init(device, NULL, 300 + type, packed ? 13 : 24);
      records.key_offset = packed ? 13 - radixlab_key_bytes(type) : 8;
      records.key_type = type;
      records.order = variant & 2 ? RADIXLAB_DESCENDING : RADIXLAB_ASCENDING;
      records.index_type = variant & 4 ? RADIXLAB_VALUES_U64 : RADIXLAB_VALUES_U32;
      check_argsort(NULL, records);
    }
  for (size_t count = 0; count < 3; count++)
    check_argsort(NULL, radixlab_records_init(device, NULL, count, 4));
  check_argsort(NULL, radixlab_records_init(device, NULL, MOST_RECORDS, 12));
}

/* As plain keys, and as the first field of three records. */
static void argsort_can_put_nans_last(void **state) {
  (void)state;
  const uint32_t minus_nan = 0xffc00000, nan = 0x7fc00001, infinity = 0x7f800000;
  const uint32_t keys[] = {nan, 0, minus_nan, infinity, 0, nan - 1};
  const uint32_t expected[][6] = {{1, 4, 3, 0, 2, 5}, {2, 0, 1}};
  for (size_t fields = 1; fields <= 2; fields++) {
    const array in = upload(keys, sizeof keys, 0), index = upload(NULL, sizeof keys / fields, 0);
    radixlab_records records = radixlab_records_init(device, in.at, LENGTH(keys) / fields, 4 * fields);
    records.key_type = RADIXLAB_F32;
    records.options = RADIXLAB_NANS_LAST;
    expect_ok(radixlab_argsort_scratch_bytes(NULL, &records, &records.scratch_bytes));
    const array scratch = upload(NULL, records.scratch_bytes, 0);
    records.scratch = scratch.at;
    expect_ok(radixlab_argsort(NULL, &records, index.at));
    records.options = RADIXLAB_CONST_INPUT;
    expect_refusal(radixlab_argsort(NULL, &records, index.at), RADIXLAB_UNSUPPORTED, "the only option");
    finish(index, expected[fields - 1]);
    finish(scratch, NULL);
    finish(in, keys);
  }
}

/* They differ in which buffer they end in. */
static void argsort_works_with_every_sort_of_pairs(void **state) {
  (void)state;
  for (size_t i = 0; i < radixlab_impl_count(); i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    if (impl->device == device && impl->features & RADIXLAB_PAIRS &&
        !(impl->features & (RADIXLAB_ONLY_SEGMENTS | RADIXLAB_ONLY_SELECTS)))
      check_argsort(impl, radixlab_records_init(device, NULL, 777, 7));
  }
  radixlab_impl only_pairs = *radixlab_default(device);
  only_pairs.features = RADIXLAB_PAIRS;
  check_argsort(&only_pairs, radixlab_records_init(device, NULL, 777, 4));
}

#define EXPECT_REFUSED(change, call, words)                                                                  \
  do {                                                                                                       \
    radixlab_records r = radixlab_records_init(device, data, 4, 8);                                          \
    (change);                                                                                                \
    expect_refusal(call, RADIXLAB_INVALID, words);                                                           \
  } while (0)

/* Nothing is touched, so host addresses serve for the GPU too. */
static void bad_arguments_are_refused(void **state) {
  (void)state;
  static char data[64], out[32];
  static uint32_t index[4];
  const radixlab_impl *elsewhere = radixlab_default(device == RADIXLAB_CPU ? RADIXLAB_GPU : RADIXLAB_CPU);
  size_t bytes = 0;
  EXPECT_REFUSED(r.size = 0, radixlab_reverse(&r, out), "radixlab_records_init");
  EXPECT_REFUSED(r.device = 2, radixlab_reverse(&r, out), "not a device");
  EXPECT_REFUSED(r.record_bytes = 0, radixlab_reverse(&r, out), "record_bytes is 0");
  EXPECT_REFUSED(r.count = SIZE_MAX / 8 + 2, radixlab_reverse(&r, out), "cannot fit");
  EXPECT_REFUSED(r.data = NULL, radixlab_reverse(&r, out), "data is null");
  EXPECT_REFUSED(r.data = data + 31, radixlab_reverse(&r, data), "out overlaps data");
  EXPECT_REFUSED(r.data = out, radixlab_gather(&r, index, 4, out), "out overlaps data");
  EXPECT_REFUSED(r.count = 4, radixlab_gather(&r, index, 2, index), "out overlaps index");
  EXPECT_REFUSED(r.count = 4, radixlab_gather(&r, index, SIZE_MAX / 8 + 2, out), "cannot fit");
  EXPECT_REFUSED(r.index_type = RADIXLAB_NO_VALUES, radixlab_gather(&r, index, 4, out), "index_type");
  EXPECT_REFUSED(r.key_offset = 5, radixlab_argsort(NULL, &r, index), "not within a record");
  EXPECT_REFUSED(r.key_offset = SIZE_MAX - 1, radixlab_argsort(NULL, &r, index), "not within a record");
  EXPECT_REFUSED(r.key_type = (radixlab_key_type)RADIXLAB_KEY_TYPES, radixlab_argsort(NULL, &r, index),
                 "not a key type");
  EXPECT_REFUSED(r.scratch = NULL, radixlab_argsort(NULL, &r, index), "scratch is null");
  EXPECT_REFUSED(r.count = 4, radixlab_argsort(elsewhere, &r, index), "does not run on the device");
  EXPECT_REFUSED(r.count = (size_t)UINT32_MAX + 2, radixlab_argsort_scratch_bytes(NULL, &r, &bytes), "U64");
}

static void short_scratch_is_refused(void **state) {
  (void)state;
  radixlab_records records = radixlab_records_init(device, NULL, 4, 4);
  expect_ok(radixlab_argsort_scratch_bytes(NULL, &records, &records.scratch_bytes));
  const array in = upload(NULL, 16, 0), scratch = upload(NULL, records.scratch_bytes--, 0);
  const array index = upload("untouched index", 16, 0);
  records.data = in.at;
  records.scratch = scratch.at;
  expect_refusal(radixlab_argsort(NULL, &records, index.at), RADIXLAB_INVALID, "the sort needs");
  finish(index, "untouched index");
  finish(scratch, NULL);
  finish(in, NULL);
}

int main(int argc, char **argv) {
  device = device_under_test(argc, argv);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_five_records_are_mirrored),
      cmocka_unit_test(reverse_takes_any_size_count_and_alignment),
      cmocka_unit_test(gather_takes_any_size_count_and_alignment),
      cmocka_unit_test(an_index_past_the_end_is_never_followed),
      cmocka_unit_test(argsort_is_stable_for_every_key_type_order_and_offset),
      cmocka_unit_test(argsort_takes_plain_keys_at_any_address),
      cmocka_unit_test(argsort_can_put_nans_last),
      cmocka_unit_test(argsort_works_with_every_sort_of_pairs),
      cmocka_unit_test(bad_arguments_are_refused),
      cmocka_unit_test(short_scratch_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
