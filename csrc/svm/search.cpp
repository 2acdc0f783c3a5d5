#include "svm/search.hpp"

#include <deque>

#include "svm/calibration.hpp"
#include "svm/predictor.hpp"

namespace pysvm {
namespace {

class Search {
 public:
  Search(const Matrix& matrix, const Statistics& statistics, const Task& task,
         const SearchPlan& plan, Team& team)
      : task_(task),
        plan_(&plan),
        team_(&team),
        kernels_(std::ssize(plan.kernels)),
        settings_(std::ssize(plan.settings)),
        folds_(std::ssize(plan.folds)),
        data_(matrix, statistics, plan.kernels[0].kind,
              plan.kernels[0].ignores_translation(has_zero_sum(task.formulation)), team),
        pairs_(task, index_range(0, matrix.rows)),
        needs_models_(plan.keep_models || pairs_.size() > 1),
        trials_(kernels_ * settings_ * folds_),
        results_(trials_.size() * pairs_.size()),
        seconds_(results_.size()) {}

  std::vector<Trial> run() {
    // Folds and settings reuse kernel values, but between them touch about twice as many as one
    // fit.
    data_.share_dot_products(static_cast<double>(2 * kernels_ * pairs_.size()),
                             pairs_.typical_size(), kernel_budget(plan_->cache_bytes), *team_);
    for (const Kernel& kernel : plan_->kernels) {
      matrices_.emplace_back(kernel, data_.points(), *team_);
    }

    // Folds part company only if the threads would otherwise lack work. The results are the same.
    const Index pieces = kernels_ * pairs_.size();
    const Index shares = team_->size() > 1 && pieces < 4 * team_->size() ? folds_ : 1;
    const Sharing sharing(data_, pairs_, pieces * shares, plan_->cache_bytes, *team_);
    const Indices order = pairs_.largest_first();
    plan_->options.progress->problems = std::ssize(results_);
    const auto work = [&](Index turn) {
      const Index share = turn % shares;
      const Index kernel = turn / shares % kernels_;
      run_folds(kernel, order[turn / shares / kernels_], share * folds_ / shares,
                (share + 1) * folds_ / shares, sharing.cache_bytes_each);
    };
    const double cycles =
        sharing.cycles * static_cast<double>(settings_ * folds_) / static_cast<double>(shares);
    team_->for_each(pieces * shares, cycles, work, sharing.at_once);
    team_->for_each(
        std::ssize(trials_), needs_models_ ? cycles : 0, [&](Index trial) { finish(trial); },
        sharing.at_once);
    return std::move(trials_);
  }

 private:
  void run_folds(Index kernel, Index pair, Index first_fold, Index last_fold, Index cache_bytes) {
    const Indices rows = pairs_.rows(pair);
    BinaryTrainer trainer(matrices_[kernel], task_.formulation, rows, pairs_.targets(pair, rows),
                          cache_bytes);
    Indices position(needs_models_ ? 0 : rows.size());
    for (Index k = 0; k < std::ssize(position); ++k) position[rows[k]] = k;

    for (Index fold = first_fold; fold < last_fold; ++fold) {
      const std::vector<double> weights = take(plan_->folds[fold].weights, rows);
      const std::optional<PairModel> walkover = pairs_.walkover(trainer.targets(), weights);
      std::optional<BinaryFit> fit;
      for (Index s = 0; s < settings_; ++s, ++plan_->options.progress->problems_done) {
        const Index trial = (kernel * settings_ + s) * folds_ + fold;
        PairModel& result = results_[trial * pairs_.size() + pair];
        if (walkover) {
          result = *walkover;
          continue;
        }
        const auto start = Team::Clock::now();
        const Setting& setting = plan_->settings[s];
        // Going on from a fit that max_iter cut short would give this one more steps than that.
        if (fit && fit->summary.status == Status::step_limit) fit.reset();
        const double growth = fit ? setting.C / plan_->settings[s - 1].C : 0;
        fit = fit && growth >= 1 ? trainer.refit(*fit, growth, setting, weights, plan_->options)
                                 : trainer.fit(setting, weights, plan_->options);
        seconds_[trial * pairs_.size() + pair] =
            std::chrono::duration<double>(Team::Clock::now() - start).count();
        if (needs_models_) {
          result = PairModel(rows, *fit);
          if (const auto seed = plan_->calibration_seed) {
            calibrate(trainer, *fit, setting, weights, plan_->options,
                      {scramble(*seed) + pair, take(plan_->folds[fold].sample_weights, rows)},
                      result, *team_);
          }
        } else {
          result.summary = fit->summary;
          const Indices held_out = take(position, plan_->folds[fold].test_rows);
          if (is_classifier(task_.formulation)) trainer.settle_signs(*fit, held_out);
          trials_[trial].predictions = read_predictions(*fit, held_out);
        }
      }
    }
  }

  std::vector<double> read_predictions(const BinaryFit& fit, IndexSpan positions) const {
    std::vector<double> predictions;
    for (const Index position : positions) {
      const double decision = fit.decision(position);
      predictions.push_back(is_classifier(task_.formulation) ? static_cast<double>(!(decision > 0))
                                                             : decision);
    }
    return predictions;
  }

  void finish(Index number) {
    Trial& trial = trials_[number];
    const std::span results(&results_[number * pairs_.size()], pairs_.size());
    const auto rank = [](const Summary& s) {
      return std::pair(s.status != Status::converged, s.gap);
    };
    for (Index pair = 0; pair < pairs_.size(); ++pair) {
      if (rank(results[pair].summary) > rank(trial.worst)) trial.worst = results[pair].summary;
      trial.seconds += seconds_[number * pairs_.size() + pair];
    }
    if (!needs_models_) return;

    const Kernel& kernel = plan_->kernels[number / folds_ / settings_];
    Model model = pairs_.assemble(results, kernel, data_, *team_);
    std::fill(results.begin(), results.end(), PairModel());
    if (plan_->keep_models) {
      trial.model = std::move(model);
      return;
    }
    // A pair's residuals know only its own two classes, but every pair votes on every row.
    const Indices& test_rows = plan_->folds[number % folds_].test_rows;
    const bool given = kernel.kind == KernelKind::precomputed;
    const Matrix support_vectors =
        given ? Matrix{} : data_.matrix().select(model.expansion.support);
    trial.predictions.resize(test_rows.size());
    Predictor(kernel, support_vectors, model.expansion, *team_)
        .predict(data_.matrix().select(test_rows), model.intercepts, {}, Output::label,
                 trial.predictions.data(), *team_);
  }

  Task task_;
  const SearchPlan* plan_;
  Team* team_;
  Index kernels_;
  Index settings_;
  Index folds_;
  TrainingSet data_;
  OneVsOne pairs_;
  bool needs_models_;
  std::deque<KernelMatrix> matrices_;
  std::vector<Trial> trials_;
  std::vector<PairModel> results_;  // for each trial, for each pair
  std::vector<double> seconds_;     // likewise
};

}  // namespace

std::vector<Trial> search(const Matrix& matrix, const Statistics& statistics, const Task& task,
                          const SearchPlan& plan, Team& team) {
  return Search(matrix, statistics, task, plan, team).run();
}

}  // namespace pysvm
