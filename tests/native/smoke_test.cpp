// Trains and predicts with no Python, so that the core can be run under an emulator.
//
// The KKT gap and the predictions are checked against plain loops, in each layout and kernel.
#include <cstdio>
#include <exception>

#include "svm/predictor.hpp"
#include "svm/train.hpp"

namespace {

using namespace pysvm;

struct Sample {
  Index rows;
  Index columns;
  std::vector<double> values;
  std::vector<double> labels;

  Sample(Index rows, Index columns, double density) : rows(rows), columns(columns) {
    std::uint64_t draws = 0;
    const auto uniform = [&] { return static_cast<double>(scramble(++draws) >> 11U) * 0x1p-53; };
    for (Index i = 0; i < rows; ++i) {
      double score = uniform() - 0.5;
      for (Index f = 0; f < columns; ++f) {
        values.push_back(uniform() < density ? 2 * uniform() - 1 : 0);
        score += values.back();
      }
      labels.push_back(score > 0 ? 1 : 0);
    }
  }

  double kernel_value(const Kernel& kernel, Index i, Index j) const {
    double dot = 0;
    double distance = 0;
    for (Index f = 0; f < columns; ++f) {
      const double u = values[i * columns + f];
      const double v = values[j * columns + f];
      dot += u * v;
      distance += (u - v) * (u - v);
    }
    if (kernel.kind == KernelKind::rbf) return std::exp(-kernel.gamma * distance);
    if (kernel.kind == KernelKind::poly) return std::pow(kernel.gamma * dot + kernel.coef0, 3);
    if (kernel.kind == KernelKind::sigmoid) return std::tanh(kernel.gamma * dot + kernel.coef0);
    return dot;
  }
};

bool passes(const Sample& sample, KernelKind kind) {
  Team team(2);
  Progress progress;
  const Matrix matrix{
      .rows = sample.rows, .columns = sample.columns, .values = sample.values.data()};
  TrainingPlan plan;
  plan.kernel = {.kind = kind, .gamma = 0.1, .coef0 = 0.2};
  plan.options.progress = &progress;
  const Model model = train(matrix, measure(matrix, team), {Formulation::c_svc, sample.labels, 2},
                            std::vector<double>(sample.rows, 1), plan, team)
                          .model;
  const Expansion& expansion = model.expansion;
  std::vector<double> decisions(sample.rows);
  std::vector<double> labels(sample.rows);  // these come from the float32 loops
  const Predictor predictor(plan.kernel, matrix.select(expansion.support), expansion, team);
  predictor.predict(matrix, model.intercepts, {}, Output::pair_values, decisions.data(), team);
  predictor.predict(matrix, model.intercepts, {}, Output::label, labels.data(), team);

  std::vector<double> beta(sample.rows);
  for (Index s = 0; s < expansion.size(); ++s)
    beta[expansion.support[s]] = expansion.coefficients[s];
  double up = -infinity;
  double down = infinity;
  bool accurate = true;
  for (Index i = 0; i < sample.rows; ++i) {
    double sum = 0;
    for (const Index j : expansion.support) sum += beta[j] * sample.kernel_value(plan.kernel, i, j);
    const double sign = sample.labels[i] == 0 ? 1 : -1;
    if (beta[i] < std::max(0.0, sign)) up = std::max(up, sign - sum);
    if (beta[i] > std::min(0.0, sign)) down = std::min(down, sign - sum);
    accurate = accurate && std::abs(sum + model.intercepts[0] - decisions[i]) < 1e-9 &&
               labels[i] == (decisions[i] > 0 ? 0 : 1);
  }
  std::printf("%s: %td x %td, kernel %d: gap %.1e, predictions %s\n", simd::target().name,
              sample.rows, sample.columns, static_cast<int>(kind), up - down,
              accurate ? "right" : "WRONG");
  return up - down <= plan.options.tolerance && accurate;
}

}  // namespace

int main() try {
  bool all = true;
  for (const Sample& sample :
       {Sample(2300, 5, 1), Sample(300, 60, 0.1), Sample(200, 1000, 0.005)}) {
    for (const KernelKind kind :
         {KernelKind::linear, KernelKind::poly, KernelKind::rbf, KernelKind::sigmoid}) {
      all = passes(sample, kind) && all;
    }
  }
  return all ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
