// Whole fits: the KKT gap and the predictions against plain loops, in each layout and kernel.
#include "svm/train.hpp"

#include <doctest/doctest.h>

#include "sample.hpp"
#include "svm/predictor.hpp"

namespace pysvm {
namespace {

void check_fit(const Sample& sample, const Kernel& kernel) {
  Context context(2);
  const Matrix matrix = sample.matrix();
  const FitRequest request{kernel};
  const Model model = train(matrix, sample.nonzeros(), {SvmType::c_svc, sample.labels, 2},
                            Values(sample.rows, 1), request, context);
  const Expansion& expansion = model.expansion;
  Values decisions(sample.rows);
  Values labels(sample.rows);  // these come from the float32 loops
  const Predictor predictor(kernel, matrix.select(expansion.support), expansion, context.team);
  predictor.predict(matrix, model.intercepts, {}, Output::pair_values, decisions.data(),
                    context.team);
  predictor.predict(matrix, model.intercepts, {}, Output::label, labels.data(), context.team);

  Values beta(sample.rows);
  for (Index s = 0; s < expansion.size(); ++s)
    beta[expansion.support[s]] = expansion.coefficients[s];
  double up = -infinity;
  double down = infinity;
  for (Index i = 0; i < sample.rows; ++i) {
    double sum = 0;
    for (const Index j : expansion.support)
      sum += beta[j] * static_cast<double>(sample.kernel_value(kernel, i, j));
    const double sign = sample.labels[i] == 0 ? 1 : -1;
    if (beta[i] < std::max(0.0, sign)) up = std::max(up, sign - sum);
    if (beta[i] > std::min(0.0, sign)) down = std::min(down, sign - sum);
    REQUIRE(std::abs(sum + model.intercepts[0] - decisions[i]) < 1e-9);
    REQUIRE(labels[i] == (decisions[i] > 0 ? 0 : 1));
  }
  CHECK(up - down <= request.options.tolerance);
}

TEST_CASE("fits meet the tolerance, and predict what their coefficients say") {
  for (const Sample& sample :
       {Sample(2100, 5, 1), Sample(300, 60, 0.1), Sample(200, 1000, 0.005)}) {
    for (const std::string name : {"linear", "poly", "rbf", "sigmoid"}) {
      CAPTURE(name);
      CAPTURE(sample.columns);
      check_fit(sample, sample_kernel(name));
    }
  }
}

TEST_CASE("pairs of classes are numbered in order, and can be found by number") {
  for (const Index classes : {1, 2, 3, 10}) {
    for_each_pair(classes, 1, [&](Index number, ClassPair pair) {
      CHECK(pair.number(classes) == number);
      CHECK(pair_at(number, classes).first == pair.first);
      CHECK(pair_at(number, classes).second == pair.second);
    });
  }
}

}  // namespace
}  // namespace pysvm
