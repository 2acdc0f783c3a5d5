// NumPy and SciPy objects as checked views. Nothing past this layer trusts Python to be right.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include "base/matrix.hpp"
#include "svm/model.hpp"

namespace pysvm::bindings {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

/// Raises ValueError unless the condition holds.
void require(bool condition, const char* message);

template <class T>
std::span<const T> view(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <class T>
Vec<T> to_vector(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

/// Raises ValueError, with the message, unless the numbers are all from 0 to below `limit`.
Indices to_places(const Array<Index>& numbers, Index limit, const char* message);

/// Hands a vector to NumPy without copying it.
template <class T>
py::array_t<T> to_array(Vec<T> values) {
  auto held = std::make_unique<Vec<T>>(std::move(values));
  const py::capsule owner(held.get(), [](void* vector) { delete static_cast<Vec<T>*>(vector); });
  const Vec<T>& owned = *held.release();
  return py::array_t<T>(std::ssize(owned), owned.data(), owner);
}

/// One field of each record, as an array.
template <class Records, class Field>
auto column(const Records& records, Field field) {
  Vec<std::decay_t<std::invoke_result_t<Field, const typename Records::value_type&>>> values;
  values.reserve(records.size());
  for (const auto& record : records) values.push_back(std::invoke(field, record));
  return to_array(std::move(values));
}

/// Checks compressed sparse arrays for `lines` rows of `length` columns, and tells whether each
/// row's indices strictly increase. Raises ValueError if the arrays are malformed.
bool check_compressed(const Array<std::int64_t>& offsets, const Array<Feature>& indices,
                      Index stored, Index lines, Index length);

/// A view of a 2-D array or a canonical CSR matrix, which keeps the arrays alive.
class HeldMatrix {
 public:
  explicit HeldMatrix(const py::handle& source);
  const Matrix& operator*() const { return matrix_; }
  const Matrix* operator->() const { return &matrix_; }

  /// Twice the bytes of the source, less those of any copies that had to be made.
  Index allowance() const { return allowance_; }

 private:
  void hold_values(const py::handle& values);
  void account(const py::handle& source, const py::array& held);

  py::array values_;
  py::object offsets_;
  py::object features_;
  Matrix matrix_;
  Index allowance_ = 0;
};

/// Raises ValueError unless the three agree, and `support` is below `rows`.
Expansion make_expansion(const Array<Index>& support, const Array<Index>& counts,
                         const Array<double>& coefficients, Index rows);

}  // namespace pysvm::bindings
