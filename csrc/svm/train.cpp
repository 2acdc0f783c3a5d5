#include "svm/train.hpp"

#include "svm/cut_off.hpp"
#include "svm/model_builder.hpp"

namespace pysvm {
namespace {

class Training {
 public:
  Training(const Matrix& matrix, double nonzeros, const Task& task, ValueSpan weights,
           const FitRequest& request, Context& context)
      : request_(&request),
        context_(&context),
        weights_(weights),
        pairs_(task, indices_where(matrix.rows, [&](Index row) { return weights[row] > 0; }),
               {&request.kernel, 1}),
        data_(matrix, nonzeros, {&request.kernel, 1}, pairs_.workload(), request.resources,
              context),
        matrix_(data_.operator_of(request.kernel, context.team)),
        builder_(pairs_, data_.plan(), request.calibration.has_value()) {}

  Model run() {
    context_->progress.problems = pairs_.size();
    const bool has_grace = std::ssize(pairs_.members()) * pairs_.coefficient_rows() <=
                           tuning.stopping.most_graced_coefficients;
    const bool finished = context_->team.run_until(cut_off(*context_, has_grace), [&] {
      // Going on after max_time, the pairs that it left out come first.
      if (request_->warm_start) fit_pairs(false);
      fit_pairs(request_->warm_start.has_value());
    });
    if (!finished) keep_earlier_coefficients();
    idle_trainers_.clear();
    matrix_.reset();
    Model model = builder_.finish(request_->kernel, data_, context_->team);
    if (const std::optional<WarmStart>& earlier = request_->warm_start; earlier && !finished) {
      pairs_.for_each_pair([&](Index number, ClassPair pair) {
        if (!builder_.is_set(pair)) model.intercepts[number] = earlier->intercepts[number];
      });
    }
    return model;
  }

 private:
  bool has_start(ClassPair pair) const {
    bool found = false;
    if (request_->warm_start) {
      request_->warm_start->expansion.for_each_term(pair, [&](Index, double) { found = true; });
    }
    return found;
  }

  /// The earlier model's coefficients for some rows. Rows that it did not use get zero.
  static Values coefficients_of(const Expansion& earlier, ClassPair pair, IndexSpan rows) {
    Vec<std::pair<Place, double>> terms;
    earlier.for_each_term(
        pair, [&](Index s, double value) { terms.emplace_back(earlier.support[s], value); });
    std::sort(terms.begin(), terms.end());
    Values coefficients(rows.size());
    for (Index k = 0; k < std::ssize(rows); ++k) {
      const auto found =
          std::lower_bound(terms.begin(), terms.end(), std::pair(rows[k], -infinity));
      if (found != terms.end() && found->first == rows[k]) coefficients[k] = found->second;
    }
    return coefficients;
  }

  void fit_pairs(bool with_starts) {
    const auto work = [&](Index turn) {
      const ClassPair pair = pairs_.pair_for_turn(turn);
      if (has_start(pair) != with_starts) return;
      fit_pair(pair, with_starts);
      ++context_->progress.problems_done;
    };
    context_->team.for_each(pairs_.size(), data_.plan().cycles, work, data_.plan().at_once);
  }

  void fit_pair(ClassPair pair, bool has_start) {
    Indices spare;
    Values targets;
    const Examples examples = pairs_.examples(pair, pairs_.rows(pair, spare), weights_, targets);
    if (const std::optional<double> intercept = pairs_.walkover(examples)) {
      return builder_.set_walkover(pair, *intercept);
    }
    if (examples.size() > tuning.stopping.most_late_rows && context_->is_late()) throw OutOfTime();

    std::unique_ptr<BinaryTrainer> trainer = trainer_for(examples.rows);
    solve(*trainer, pair, examples, has_start);
    if (pairs_.outputs() == 1) return;
    const std::scoped_lock lock(mutex_);
    idle_trainers_.push_back(std::move(trainer));
  }

  /// Outputs have the same rows, so they hand on their trainers, and with those the kernel values.
  std::unique_ptr<BinaryTrainer> trainer_for(IndexSpan rows) {
    if (pairs_.outputs() > 1) {
      const std::scoped_lock lock(mutex_);
      if (!idle_trainers_.empty()) {
        note("shared trainer");
        std::unique_ptr<BinaryTrainer> trainer = std::move(idle_trainers_.back());
        idle_trainers_.pop_back();
        return trainer;
      }
    }
    return std::make_unique<BinaryTrainer>(*matrix_, pairs_.formulation(), rows,
                                           data_.plan().solver, *context_);
  }

  void solve(BinaryTrainer& trainer, ClassPair pair, const Examples& examples, bool has_start) {
    const FitRequest& request = *request_;
    const std::optional<WarmStart>& earlier = request.warm_start;
    const BinaryFit fit =
        has_start && earlier
            ? trainer.resume(coefficients_of(earlier->expansion, pair, examples.rows),
                             earlier->growth, request.setting, examples, request.options)
            : trainer.fit(request.setting, examples, request.options);
    builder_.set_fit(pair, fit);
    if (!request.calibration) return;
    const auto [sigmoid, status] =
        calibrate(trainer, fit, request.setting, examples, request.options,
                  request.calibration->for_problem(pair.number(pairs_.classes())), context_->team);
    builder_.set_sigmoid(pair, sigmoid, status);
  }

  /// A pair that there was no time for stays as the earlier model had it.
  void keep_earlier_coefficients() {
    note("unreached pairs");
    if (!request_->warm_start) return;
    const Expansion& earlier = request_->warm_start->expansion;
    Indices spare;
    pairs_.for_each_pair([&](Index, ClassPair pair) {
      if (builder_.is_set(pair) || !has_start(pair)) return;
      builder_.set_coefficients(pair, coefficients_of(earlier, pair, pairs_.rows(pair, spare)));
    });
  }

  const FitRequest* request_;
  Context* context_;
  ValueSpan weights_;
  OneVsOne pairs_;
  TrainingSet data_;
  std::unique_ptr<KernelOperator> matrix_;
  ModelBuilder builder_;
  std::mutex mutex_;  // guards the trainers
  Vec<std::unique_ptr<BinaryTrainer>> idle_trainers_;
};

}  // namespace

Model train(const Matrix& matrix, double nonzeros, const Task& task, ValueSpan weights,
            const FitRequest& request, Context& context) {
  return Training(matrix, nonzeros, task, weights, request, context).run();
}

}  // namespace pysvm
