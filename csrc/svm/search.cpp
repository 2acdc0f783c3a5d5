#include "svm/search.hpp"

#include <utility>

#include "svm/calibration.hpp"
#include "svm/model_builder.hpp"
#include "svm/predictor.hpp"
#include "svm/votes.hpp"

namespace pysvm {
namespace {

class Search {
 public:
  Search(const Matrix& matrix, double nonzeros, const Task& task, const SearchRequest& request,
         Context& context)
      : request_(&request),
        context_(&context),
        kernels_(std::ssize(request.kernels)),
        settings_(std::ssize(request.settings)),
        folds_(std::ssize(request.folds)),
        pairs_(task, index_range(0, matrix.rows), request.kernels),
        data_(matrix, nonzeros, request.kernels, workload(), request.resources, context),
        trials_(kernels_ * settings_ * folds_),
        seconds_(trials_.size() * pairs_.size()) {
    for (const Kernel& kernel : request.kernels) {
      matrices_.push_back(data_.operator_of(kernel, context.team));
    }
    // A pair's residuals know only its own two classes, but every pair votes on every row.
    const bool needs_models = request.keep_models || pairs_.size() > 1;
    if (needs_models) {
      builders_.assign(trials_.size(),
                       {pairs_, data_.plan(), request.calibration_seed.has_value()});
    }
  }

  Vec<Trial> run() {
    const Plan& plan = data_.plan();
    const Index shares = plan.fold_tasks;
    context_->progress.problems = std::ssize(seconds_);
    const auto work = [&](Index turn) {
      const Index share = turn % shares;
      run_folds(turn / shares % kernels_, pairs_.pair_for_turn(turn / shares / kernels_),
                share * folds_ / shares, (share + 1) * folds_ / shares);
    };
    context_->team.for_each(kernels_ * pairs_.size() * shares, plan.cycles, work, plan.at_once);
    context_->team.for_each(
        std::ssize(trials_), builders_.empty() ? 0 : plan.cycles,
        [&](Index trial) { finish(trial); }, plan.at_once);
    return std::move(trials_);
  }

 private:
  Workload workload() const {
    Workload work = pairs_.workload();
    work.kernels = kernels_;
    work.settings = settings_;
    work.folds = folds_;
    work.is_search = true;
    return work;
  }

  void run_folds(Index kernel, ClassPair pair, Index first_fold, Index last_fold) {
    Indices spare;
    const IndexSpan rows = pairs_.rows(pair, spare);
    BinaryTrainer trainer(*matrices_[kernel], pairs_.formulation(), rows, data_.plan().solver,
                          *context_);
    Indices positions(builders_.empty() ? rows.size() : 0);
    for (Place k = 0; k < std::ssize(positions); ++k) positions[rows[k]] = k;
    for (Index fold = first_fold; fold < last_fold; ++fold) {
      run_settings(trainer, kernel, pair, rows, fold, positions);
    }
  }

  void run_settings(BinaryTrainer& trainer, Index kernel, ClassPair pair, IndexSpan rows,
                    Index fold, IndexSpan positions) {
    const Fold& split = request_->folds[fold];
    Values spare;
    const Examples examples = pairs_.examples(pair, rows, split.weights, spare);
    const Index number = pair.number(pairs_.classes());
    const std::optional<double> walkover = pairs_.walkover(examples);
    std::optional<BinaryFit> fit;
    for (Index s = 0; s < settings_; ++s, ++context_->progress.problems_done) {
      const Index trial = (kernel * settings_ + s) * folds_ + fold;
      if (walkover && builders_.empty()) {
        trials_[trial].predictions.assign(split.test_rows.size(), real(binary_winner(*walkover)));
      } else if (walkover) {
        builders_[trial].set_walkover(pair, *walkover);
      } else {
        const auto start = Context::Clock::now();
        BinaryFit& done = fit.emplace(next_fit(trainer, std::exchange(fit, {}), s, examples));
        seconds_[trial * pairs_.size() + number] =
            std::chrono::duration<double>(Context::Clock::now() - start).count();
        if (builders_.empty()) {
          read_predictions(trainer, done, take(positions, split.test_rows), trials_[trial]);
          continue;
        }
        builders_[trial].set_fit(pair, done);
        if (const auto seed = request_->calibration_seed) {
          const auto [sigmoid, status] = calibrate(
              trainer, done, request_->settings[s], examples, request_->options,
              Calibration{*seed, split.sample_weights}.for_problem(number), context_->team);
          builders_[trial].set_sigmoid(pair, sigmoid, status);
        }
      }
    }
  }

  BinaryFit next_fit(BinaryTrainer& trainer, std::optional<BinaryFit> last, Index s,
                     const Examples& examples) const {
    const Setting& setting = request_->settings[s];
    // Going on from a fit that max_iter cut short would give this one more steps than that.
    if (last && last->summary.status != Status::step_limit) {
      const double growth = setting.C / request_->settings[s - 1].C;
      if (growth >= 1) {
        return trainer.refit(std::move(last->iterate), growth, setting, examples,
                             request_->options);
      }
    }
    return trainer.fit(setting, examples, request_->options);
  }

  void read_predictions(const BinaryTrainer& trainer, BinaryFit& fit, IndexSpan positions,
                        Trial& trial) const {
    const bool classifies = pairs_.formulation().traits().classifies;
    if (classifies) trainer.settle_signs(fit, positions);
    trial.worst = fit.summary;
    trial.predictions.reserve(positions.size());
    for (const Index position : positions) {
      const double decision = fit.decision(position);
      trial.predictions.push_back(classifies ? real(binary_winner(decision)) : decision);
    }
  }

  void finish(Index number) {
    Trial& trial = trials_[number];
    trial.seconds = total(ValueSpan(seconds_).subspan(number * pairs_.size(), pairs_.size()));
    if (builders_.empty()) return;

    const Kernel& kernel = request_->kernels[number / folds_ / settings_];
    Model model = builders_[number].finish(kernel, data_, context_->team);
    const auto rank = [](const Summary& s) {
      return std::pair(s.status != Status::converged, s.gap);
    };
    for (Index pair = 0; pair < pairs_.size(); ++pair) {
      if (rank(model.summary(pair)) > rank(trial.worst)) trial.worst = model.summary(pair);
    }
    if (request_->keep_models) {
      trial.model = std::move(model);
      return;
    }
    const Indices& test_rows = request_->folds[number % folds_].test_rows;
    trial.predictions.resize(test_rows.size());
    Predictor(kernel, data_.matrix().select(model.expansion.support), model.expansion,
              context_->team)
        .predict(data_.matrix().select(test_rows), model.intercepts, {}, Output::label,
                 trial.predictions.data(), context_->team);
  }

  const SearchRequest* request_;
  Context* context_;
  Index kernels_;
  Index settings_;
  Index folds_;
  OneVsOne pairs_;
  TrainingSet data_;
  Vec<std::unique_ptr<KernelOperator>> matrices_;
  Vec<Trial> trials_;
  Vec<ModelBuilder> builders_;  // one for each trial, or none
  Values seconds_;              // for each trial, for each pair
};

}  // namespace

Vec<Trial> search(const Matrix& matrix, double nonzeros, const Task& task,
                  const SearchRequest& request, Context& context) {
  return Search(matrix, nonzeros, task, request, context).run();
}

}  // namespace pysvm
