// Each form of the operator, in each layout: its values, and that its error bounds hold.
#include <doctest/doctest.h>

#include "base/exact_sum.hpp"
#include "sample.hpp"
#include "simd/math.hpp"

namespace pysvm {
namespace {

template <class T>
void check_rows(const Sample& sample, const Kernel& kernel, SampleOperator& made) {
  const Indices columns = index_range(0, sample.rows);
  const Indices rows{3, 0, 17};
  const Index length = padded<T>(sample.rows);
  const Buffer<T> together(3 * length);
  const Buffer<T> alone(length);
  T* const out[] = {&together[0], &together[length], &together[2 * length]};
  T* const single = alone.data();
  made.matrix->rows_over<T>(columns, false, made.context.team)->write(rows, out, made.context.team);
  const auto kept = made.matrix->rows_over<T>(columns, true, made.context.team);
  for (Index k = 0; k < 3; ++k) {
    kept->write({&rows[k], 1}, &single, made.context.team);
    CHECK(std::equal(single, single + sample.rows, out[k]));
    for (const Index j : columns) {
      const auto exact = static_cast<double>(sample.kernel_value(kernel, rows[k], j));
      REQUIRE(std::abs(out[k][j] - exact) <= 1000 * roundoff<T> * (1 + std::abs(exact)));
    }
  }
}

/// The coefficients are all equal, as they are at C.
void check_products(const Sample& sample, const Kernel& kernel, SampleOperator& made) {
  const Indices rows = index_range(0, 20);
  Combination columns(sample.rows);
  for (Place j = 0; j < sample.rows; ++j) columns.add(j, 0.7);
  Team& team = made.context.team;
  const BoundedSums products[] = {made.matrix->multiply(Precision::float32, rows, columns, team),
                                  made.matrix->multiply(Precision::float64, rows, columns, team),
                                  made.matrix->multiply_precisely(rows, columns, team)};
  constexpr double useful_shares[] = {1e-3, 1e-10, 1e-12};
  for (const Index i : rows) {
    ExactSum<long double> exact;
    double size = 0;
    for (const Index j : columns.points) {
      const long double term = 0.7 * sample.kernel_value(kernel, i, j);
      exact.add(term);
      size += static_cast<double>(std::abs(term));
    }
    for (int p = 0; p < 3; ++p) {
      CAPTURE(p);
      REQUIRE(std::abs(products[p].values[i] - exact.value()) <= products[p].errors[i]);
      REQUIRE(products[p].errors[i] <
              useful_shares[p] *
                  (size + real(sample.rows) * std::max(1.0, made.matrix->diagonal(i))));
    }
    CHECK(made.matrix->diagonal(i) ==
          doctest::Approx(static_cast<double>(sample.kernel_value(kernel, i, i))));
  }
}

void check(const Sample& sample, const std::string& name, Layout layout, Form form) {
  CAPTURE(name);
  CAPTURE(sample.columns);
  const Kernel kernel = sample_kernel(name);
  SampleOperator made(sample, kernel);
  REQUIRE(made.data.plan().points.layout == layout);
  REQUIRE(made.data.plan().form == form);
  CHECK((made.matrix->factor() != nullptr) ==
        (form == Form::linear || made.data.plan().solver.least_interior_variables < unlimited));
  check_rows<float>(sample, kernel, made);
  check_rows<double>(sample, kernel, made);
  check_products(sample, kernel, made);
}

TEST_CASE("the tiled and the linear form") {
  for (const bool equal_entries : {false, true}) {
    for (const std::string name : {"linear", "poly", "rbf", "sigmoid"}) {
      const Form form = name == "linear" ? Form::linear : Form::tiled;
      check(Sample(2500, 7, 0.7, equal_entries), name, Layout::dense, form);
      check(Sample(4200, 20, 0.55, equal_entries), name, Layout::dense, form);
      check(Sample(900, 300, 0.7, equal_entries), name, Layout::dense, form);
      check(Sample(2500, 100, 0.1, equal_entries), name, Layout::sparse, form);
      check(Sample(4500, 500, 0.004, equal_entries), name, Layout::inverted, form);
    }
  }
}

TEST_CASE("other inner products, and ratios") {
  const auto check_on = [](Sample sample, const std::string& name, Layout layout) {
    if (!allows_negatives(sample_kernel(name).traits().inner)) {
      for (double& value : sample.values) value = std::abs(value);
    }
    check(sample, name, layout, Form::tiled);
  };
  for (const bool equal_entries : {false, true}) {
    for (const std::string name : {"laplacian", "chi2", "intersection", "cosine", "tanimoto"}) {
      check_on(Sample(1500, 7, 0.7, equal_entries), name, Layout::dense);
      check_on(Sample(2500, 100, 0.1, equal_entries), name, Layout::sparse);
      check_on(Sample(4500, 500, 0.004, equal_entries), name, Layout::inverted);
    }
  }
}

void check_mirror(const Sample& sample, const std::string& name) {
  CAPTURE(name);
  const Kernel kernel = sample_kernel(name);
  SampleOperator made(sample, kernel);
  const Indices points = index_range(0, sample.rows);
  const Indices chosen = indices_where(sample.rows, [](Index v) { return v % 5 != 0; });
  Combination columns(sample.rows);
  for (const Place j : points) columns.add(j, real(j % 3) * 0.7);
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    Trace trace;
    const Trace::Scope scope(&trace);
    BoundedSums sums(sample.rows);
    subtract_product(*made.matrix, precision, columns, points, chosen, sums, made.context.team);
    CHECK(real(trace.kernel_values) < 0.8 * real(std::ssize(chosen) * std::ssize(columns.points)));
    for (Index i = 0; i < sample.rows; i += 37) {
      ExactSum<long double> exact;
      for (Index j = 0; j < std::ssize(columns.points) && i % 5 != 0; ++j) {
        exact.add(-columns.coefficients[j] * sample.kernel_value(kernel, i, columns.points[j]));
      }
      REQUIRE(std::abs(sums.values[i] - exact.value()) <= sums.errors[i]);
      REQUIRE(sums.errors[i] <
              (precision == Precision::float32 ? 1e-4 : 1e-11) * real(sample.rows));
    }
  }
}

TEST_CASE("a product whose rows are partly its columns uses those values twice") {
  for (const bool equal_entries : {false, true}) {
    for (const std::string name : {"poly", "rbf"}) {
      check_mirror(Sample(2500, 7, 0.7, equal_entries), name);
      check_mirror(Sample(2500, 100, 0.1, equal_entries), name);
      check_mirror(Sample(4500, 500, 0.004, equal_entries), name);
    }
  }
}

TEST_CASE("the tabulated form") {
  for (const std::string name : {"linear", "rbf"})
    check(Sample(40, 600, 0.9), name, Layout::dense, Form::tabulated);
}

TEST_CASE("the given form reads rows, not columns") {
  check(Sample(150, 150, 1), "precomputed", Layout::table, Form::given);
}

TEST_CASE("a combination merges a point with its neighbour") {
  Combination columns(0);
  for (const auto& [point, coefficient] : {std::pair(4, 1.0), {4, 2.0}, {5, 0.0}, {6, -1.0}})
    columns.add(point, coefficient);
  CHECK(columns.points == Indices{4, 6});
  CHECK(columns.coefficients == Values{3, -1});
}

/// Rows of one feature, against a row whose product with them is that feature.
template <class T>
void check_tanh() {
  Sample sample(20000, 1, 1);
  for (double& value : sample.values)
    value = static_cast<T>(std::ldexp(value, static_cast<int>(value * 1e6) % 12 - 8));
  sample.values[0] = 1;
  SampleOperator made(sample, Kernel("sigmoid", {}));
  const Indices columns = index_range(0, sample.rows);
  const Buffer<T> row(padded<T>(sample.rows));
  T* const out = row.data();
  made.matrix->rows_over<T>(columns, true, made.context.team)
      ->write(IndexSpan(columns).first(1), &out, made.context.team);
  for (const Index j : columns) {
    const long double value = std::tanh(static_cast<long double>(sample.values[j]));
    REQUIRE(std::abs(row[j] - value) <= simd::function_roundings * roundoff<T> * std::abs(value));
  }
}

TEST_CASE_TEMPLATE("the vector functions are as accurate as the bounds suppose", T, float, double) {
  check_tanh<T>();
  for (int k = 0; k <= 100'000; ++k) {
    const auto x = static_cast<T>(-k * 3.1e-4);
    const long double value = std::exp2(static_cast<long double>(x));
    REQUIRE(std::abs(simd::power_of_two(xsimd::batch<T>(x)).get(0) - value) <=
            simd::function_roundings * roundoff<T> * value);
  }
}

}  // namespace
}  // namespace pysvm
