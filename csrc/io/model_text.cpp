#include "io/model_text.hpp"

#include <charconv>
#include <cmath>

namespace pysvm {
namespace {

/// Appends the shortest text that reads back to the same value, and then `separator`.
template <class Number>
void append(std::string& text, Number value, char separator) {
  char digits[32];
  text.append(digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr);
  text.push_back(separator);
}

}  // namespace

std::string vector_lines(ValueSpan coefficients, Index count, const Matrix& vectors) {
  std::string text;
  for (Index row = 0; row < vectors.rows; ++row) {
    for (const double coefficient : coefficients.subspan(row * count, count)) {
      append(text, coefficient, ' ');
    }
    vectors.for_each_entry(row, [&](Feature index, double value) {
      append(text, index, ':');
      // A precomputed kernel's row numbers must not turn into 1e+05.
      if (value == std::trunc(value) && std::abs(value) < 1e15) {
        append(text, static_cast<std::int64_t>(value), ' ');
      } else {
        append(text, value, ' ');
      }
    });
    text.push_back('\n');
  }
  return text;
}

}  // namespace pysvm
