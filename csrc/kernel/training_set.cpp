#include "kernel/training_set.hpp"

#include <stdexcept>

#include "data/layouts.hpp"
#include "data/table.hpp"
#include "kernel/given_operator.hpp"
#include "kernel/linear_operator.hpp"

namespace pysvm {

TrainingSet::TrainingSet(const Matrix& matrix, double nonzeros, const KernelTraits& kernel,
                         const Workload& work, const Resources& resources, Context& context)
    : survey_(kernel.is_given ? shape_of(matrix) : survey(matrix, nonzeros, context.team)),
      plan_(plan_fit(survey_.profile, kernel, work, resources)),
      space_(matrix, survey_, plan_.points, plan_.centred, context.team),
      points_(make_points(matrix, space_, context.team)) {
  if (plan_.form == Form::tabulated && !tabulate(context)) {
    plan_ = plan_fit(survey_.profile, kernel, work, resources, false);
  }
  if (Trace* trace = Trace::current()) trace->add_choices(describe(plan_));
}

/// Replaces the points by their table, unless that takes too much of the time that is left.
bool TrainingSet::tabulate(Context& context) {
  const auto now = Context::Clock::now();
  const auto cut_off = context.has_deadline()
                           ? now + (context.deadline - now) / tuning.stopping.table_time_divisor
                           : context.deadline;
  return context.team.run_until(cut_off, [&] {
    points_ = std::make_unique<TablePoints>(as<Vectors>(*points_), context.team);
  });
}

std::unique_ptr<KernelOperator> TrainingSet::operator_of(const Kernel& kernel) const {
  switch (plan_.form) {
    case Form::tiled:
    case Form::tabulated:
      return std::make_unique<TiledOperator>(kernel, *points_, space_);
    case Form::linear:
      return std::make_unique<LinearOperator>(kernel, as<Vectors>(*points_));
    case Form::given:
      return std::make_unique<GivenOperator>(kernel, *points_, space_);
  }
  throw std::logic_error("unknown form");
}

}  // namespace pysvm
