#include "svm/train.hpp"

namespace pysvm {
namespace {

/// The earlier model's coefficients for some rows. Rows that it did not use get zero.
std::vector<double> earlier_coefficients(const Expansion& earlier, ClassPair pair, IndexSpan rows) {
  std::vector<std::pair<Index, double>> terms;
  earlier.for_each_term(
      pair, [&](Index s, double value) { terms.emplace_back(earlier.support[s], value); });
  std::sort(terms.begin(), terms.end());
  std::vector<double> coefficients;
  for (const Index row : rows) {
    const auto found = std::lower_bound(terms.begin(), terms.end(), std::pair(row, -infinity));
    coefficients.push_back(found != terms.end() && found->first == row ? found->second : 0);
  }
  return coefficients;
}

PairModel train_pair(const KernelMatrix& matrix, const Task& task, const OneVsOne& pairs,
                     Index number, std::span<const double> all_weights, const TrainingPlan& plan,
                     Index cache_bytes) {
  const Indices rows = pairs.rows(number);
  const std::vector<double> weights = take(all_weights, rows);
  std::vector<double> targets = pairs.targets(number, rows);
  if (auto result = pairs.walkover(targets, weights)) return *result;

  BinaryTrainer trainer(matrix, task.formulation, rows, std::move(targets), cache_bytes);
  const BinaryFit fit =
      plan.warm_start ? trainer.resume(earlier_coefficients(plan.warm_start->expansion,
                                                            pairs.pair(number), rows),
                                       plan.warm_start->growth, plan.setting, weights, plan.options)
                      : trainer.fit(plan.setting, weights, plan.options);
  PairModel result(rows, fit);
  if (plan.calibration) {
    calibrate(
        trainer, fit, plan.setting, weights, plan.options,
        {scramble(plan.calibration->seed) + number, take(plan.calibration->sample_weights, rows)},
        result, matrix.team());
  }
  return result;
}

}  // namespace

Training train(const Matrix& matrix, const Statistics& statistics, const Task& task,
               std::span<const double> weights, const TrainingPlan& plan, Team& team) {
  const bool centred = plan.kernel.ignores_translation(has_zero_sum(task.formulation));
  TrainingSet data(matrix, statistics, plan.kernel.kind, centred, team);
  const OneVsOne pairs(task,
                       indices_where(matrix.rows, [&](Index row) { return weights[row] > 0; }));
  data.share_dot_products(static_cast<double>(pairs.size()), pairs.typical_size(),
                          kernel_budget(plan.cache_bytes), team);

  const KernelMatrix kernel_matrix(plan.kernel, data.points(), team);
  const Sharing sharing(data, pairs, pairs.size(), plan.cache_bytes, team);
  const Indices order = pairs.largest_first();
  std::vector<PairModel> results(pairs.size());
  plan.options.progress->problems = pairs.size();
  const auto work = [&](Index turn) {
    results[order[turn]] = train_pair(kernel_matrix, task, pairs, order[turn], weights, plan,
                                      sharing.cache_bytes_each);
    ++plan.options.progress->problems_done;
  };
  team.for_each(pairs.size(), sharing.cycles, work, sharing.at_once);

  const Index tabulated = data.table_bytes() / size_of<double> / 2;
  return {pairs.assemble(results, plan.kernel, data, team),
          tabulated + kernel_matrix.values_computed()};
}

}  // namespace pysvm
