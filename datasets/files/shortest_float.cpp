/* C has no call that prints a float in the fewest digits that read back the same, and C++ has. */
#include "shortest_float.h"
#include <charconv>
#include <cmath>
#include <cstdio>
#include <limits>

namespace {

/* From `large` up, plain notation would print digits that the type does not hold. */
template <typename Real> size_t print(Real value, Real large, char *text, size_t capacity) {
#ifdef __cpp_lib_to_chars
  const bool plain = value == 0 || (std::abs(value) >= Real(1e-4) && std::abs(value) < large);
  const auto notation = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return std::to_chars(text, text + capacity, value, notation).ptr - text;
#else /* before GCC 11: exact, but longer */
  (void)large;
  return std::snprintf(text, capacity, "%.*g", std::numeric_limits<Real>::max_digits10, value);
#endif
}

} // namespace

size_t shortest_f32(float value, char *text, size_t capacity) { return print(value, 1e8F, text, capacity); }
size_t shortest_f64(double value, char *text, size_t capacity) { return print(value, 1e16, text, capacity); }
