// The support vectors of a LIBSVM model file. Python takes ten times as long to print them.
#include <charconv>
#include <cmath>
#include <string>

#include "bindings/arrays.hpp"
#include "bindings/register.hpp"

namespace pysvm::bindings {
namespace {

/// Appends the shortest text that reads back to the same value, and then `separator`.
template <class Number>
void append(std::string& text, Number value, char separator) {
  char digits[32];
  text.append(digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr);
  text.push_back(separator);
}

/// A line for each row: its coefficients, then index:value pairs.
std::string vector_lines(const Array<double>& coefficients, const py::handle& source) {
  const HeldMatrix vectors(source);
  require(coefficients.ndim() == 2 && coefficients.shape(0) == vectors->rows,
          "the support vectors and their coefficients disagree");
  const Index count = coefficients.shape(1);
  std::string text;
  for (Index row = 0; row < vectors->rows; ++row) {
    for (const double coefficient : view(coefficients).subspan(row * count, count)) {
      append(text, coefficient, ' ');
    }
    vectors->for_each_entry(row, [&](Feature index, double value) {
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

}  // namespace

void register_model_text(py::module_& module) { module.def("vector_lines", &vector_lines); }

}  // namespace pysvm::bindings
