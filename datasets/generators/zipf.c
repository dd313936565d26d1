/* Zipf's law by rejection-inversion (Hormann and Derflinger), which is exact and needs no table. */
#include "generator.h"
#include "portable_math.h"

typedef struct zipf_law {
  int64_t values;
  double (*weight)(double x);          /* x to the power of minus the exponent */
  double (*area)(double x);            /* the weight's integral */
  double (*area_inverse)(double area); /* the x with that area */
} zipf_law;

/* Ranks from 1 to law.values. Inlined, so that the law's functions are too. */
__attribute__((always_inline)) static inline void draw_ranks(const generator *g, uint64_t first, zipf_law law,
                                                             uint64_t *out) {
  const double low = law.area(1.5) - law.weight(1), high = law.area((double)law.values + 0.5);
  const double surely_inside = 2 - law.area_inverse(law.area(2.5) - law.weight(2));
  draw_batch(g->seed, 0, first, 64, out);
  for (size_t i = 0; i < BATCH; i++)
    for (uint64_t attempt = 0;; attempt++) {
      const double area = low + unit_real(out[i]) * (high - low), x = law.area_inverse(area);
      const int64_t rank = (int64_t)(2 * x + 1) / 2; /* the nearest whole number */
      const double k = (double)rank;
      if (rank <= law.values && (k - x <= surely_inside || area >= law.area(k + 0.5) - law.weight(k))) {
        out[i] = (uint64_t)rank;
        break;
      }
      out[i] = draw_one(g->seed, STREAM_RETRY, first + i, attempt);
    }
}

/* With the exponent 3/4, all three functions are square roots and squares. */
static inline double mild_weight(double x) { return sqrt(sqrt(x)) / x; }
static inline double mild_area(double x) { return 4 * sqrt(sqrt(x)); }
static inline double mild_area_inverse(double area) { return (area * area) * (area * area) / 256; }

void fill_zipf(const generator *g, uint64_t first, uint64_t *out) {
  draw_ranks(g, first, (zipf_law){1000000, mild_weight, mild_area, mild_area_inverse}, out);
  for (size_t i = 0; i < BATCH; i++) out[i] = hashed_key(g, out[i]);
}

/* With the exponent 1.1 the inverse, which every key needs, is a tenth power. */
static inline double steep_weight(double x) { return portable_exp(-1.1 * portable_log(x)); }
static inline double steep_area(double x) { return -10 * portable_exp(-0.1 * portable_log(x)); }
static inline double steep_area_inverse(double area) {
  const double square = 100 / (area * area), fourth = square * square;
  return fourth * fourth * square;
}

void fill_tokens(const generator *g, uint64_t first, uint64_t *out) {
  enum { TOKENS = 5000000 };
  draw_ranks(g, first, (zipf_law){TOKENS, steep_weight, steep_area, steep_area_inverse}, out);
  for (size_t i = 0; i < BATCH; i++) out[i] = key_of_number(g->type, permuted(g, out[i] - 1, TOKENS));
}
