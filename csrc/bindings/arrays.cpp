#include "bindings/arrays.hpp"

namespace pysvm::bindings {

void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

Indices to_places(const Array<Index>& numbers, Index limit, const char* message) {
  limit = std::min<Index>(limit, std::numeric_limits<Place>::max());
  Indices places;
  places.reserve(numbers.size());
  for (const Index number : view(numbers)) {
    require(number >= 0 && number < limit, message);
    places.push_back(static_cast<Place>(number));
  }
  return places;
}

bool check_compressed(const Array<std::int64_t>& offsets, const Array<Feature>& indices,
                      Index stored, Index lines, Index length) {
  const auto starts = view(offsets);
  require(lines >= 0 && std::ssize(starts) == lines + 1 && starts.front() == 0 &&
              std::is_sorted(starts.begin(), starts.end()) &&
              starts.back() <= std::min<Index>(stored, indices.size()),
          "The sparse matrix is malformed: its indptr does not fit its shape, indices and data.");
  // Indices may fall only where a new line starts. Counting, rather than branching, vectorises.
  const Feature* index = indices.data();
  const Index count = starts.back();
  const auto last =
      static_cast<Feature>(std::min<Index>(length - 1, std::numeric_limits<Feature>::max()));
  const auto signs = [&](Index k) {
    return index[k] | static_cast<Feature>(std::int64_t{last} - index[k]);
  };
  constexpr Index block = Index{1} << 30;  // so that its count is as narrow as the indices
  Index falls = 0;
  Feature outside = count > 0 ? signs(0) : 0;  // negative if any index is
  for (Index first = 1; first < count; first += block) {
    Feature found = 0;
    for (Index k = first, end = std::min(count, first + block); k < end; ++k) {
      found += index[k] <= index[k - 1] ? 1 : 0;
      outside |= signs(k);
    }
    falls += found;
  }
  require(outside >= 0, "The sparse matrix is malformed: an index is out of range.");
  for (Index line = 0; line < lines; ++line) {
    const Index k = starts[line];
    if (k > 0 && k < starts[line + 1]) falls -= index[k] <= index[k - 1] ? 1 : 0;
  }
  return falls == 0;
}

HeldMatrix::HeldMatrix(const py::handle& source) {
  if (py::isinstance<py::array>(source)) {
    hold_values(source);
    require(values_.ndim() == 2, "Expected a 2-D array.");
    matrix_.rows = values_.shape(0);
    matrix_.columns = values_.shape(1);
  } else {
    require(py::hasattr(source, "indptr") && source.attr("format").cast<std::string>() == "csr",
            "Expected an array or a CSR matrix.");
    hold_values(source.attr("data"));
    std::tie(matrix_.rows, matrix_.columns) = source.attr("shape").cast<std::pair<Index, Index>>();
    const auto offsets = source.attr("indptr").cast<Array<std::int64_t>>();
    const auto features = source.attr("indices").cast<Array<Feature>>();
    require(check_compressed(offsets, features, values_.size(), matrix_.rows, matrix_.columns),
            "The sparse matrix has unsorted or repeated indices.");
    matrix_.offsets = offsets.data();
    matrix_.features = features.data();
    account(source.attr("indptr"), offsets);
    account(source.attr("indices"), features);
    offsets_ = offsets;
    features_ = features;
  }
  require(matrix_.columns < std::numeric_limits<Feature>::max(),
          "The matrix has too many columns.");
  require(matrix_.rows <= std::numeric_limits<Place>::max(), "The matrix has too many rows.");
}

void HeldMatrix::hold_values(const py::handle& values) {
  // Each is tried in turn. The last two convert what is left.
  const auto hold = [&]<class T>(T /*type*/, Element element, bool fits) {
    if (!fits) return false;
    values_ = values.cast<Array<T>>();
    matrix_.element = element;
    return true;
  };
  require(py::isinstance<py::array>(values), "Expected an array of numbers.");
  const py::dtype type = py::reinterpret_borrow<py::array>(values).dtype();
  const auto is = [kind = type.kind(), size = type.itemsize()](char other, Index bytes) {
    return kind == other && size == bytes;
  };
  [[maybe_unused]] const bool held =
      hold(std::int32_t{}, Element::int32, is('i', 4)) ||
      hold(std::uint32_t{}, Element::uint32, is('u', 4)) ||
      hold(std::int16_t{}, Element::int16, is('i', 2)) ||
      hold(std::uint16_t{}, Element::uint16, is('u', 2)) ||
      hold(std::int8_t{}, Element::int8, is('i', 1)) ||
      hold(std::uint8_t{}, Element::uint8, is('u', 1) || is('b', 1)) ||
      hold(float{}, Element::float32, is('f', 4) || is('f', 2)) ||
      hold(double{}, Element::float64, true);
  if (reinterpret_cast<std::uintptr_t>(values_.data()) % values_.itemsize() != 0) {
    values_ = values_.attr("copy")();
  }
  matrix_.values = values_.data();
  account(values, values_);
}

void HeldMatrix::account(const py::handle& source, const py::array& held) {
  const py::array given = py::array::ensure(source);
  allowance_ += 2 * given.nbytes() - (given.data() == held.data() ? 0 : held.nbytes());
}

Expansion make_expansion(const Array<Index>& support, const Array<Index>& counts,
                         const Array<double>& coefficients, Index rows) {
  const char* const message = "the support vectors, their counts and their coefficients disagree";
  Expansion expansion{
      to_places(support, rows, "a support index is out of range"), {0}, to_vector(coefficients)};
  for (const Index count : view(counts)) {
    require(count >= 0 && count <= expansion.size() - expansion.class_starts.back(), message);
    expansion.class_starts.push_back(static_cast<Place>(expansion.class_starts.back() + count));
  }
  if (counts.size() == 1 && coefficients.ndim() == 2) expansion.outputs = coefficients.shape(0);
  require(counts.size() > 0 && expansion.outputs > 0 &&
              expansion.class_starts.back() == expansion.size() && coefficients.ndim() == 2 &&
              coefficients.shape(0) == expansion.rows() &&
              coefficients.shape(1) == expansion.size(),
          message);
  return expansion;
}

}  // namespace pysvm::bindings
