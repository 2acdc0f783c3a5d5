#include "kernel/training_set.hpp"

#include <stdexcept>

#include "data/dimension.hpp"
#include "data/layouts.hpp"
#include "data/table.hpp"
#include "kernel/given_operator.hpp"
#include "kernel/linear_operator.hpp"
#include "kernel/local_operator.hpp"
#include "kernel/reach.hpp"

namespace pysvm {
namespace {

Survey survey_for(std::span<const Kernel> kernels, const Matrix& matrix, double nonzeros,
                  Team& team) {
  const KernelTraits& kernel = kernels[0].traits();
  if (kernel.is_given) return shape_of(matrix);
  Survey found = survey(matrix, nonzeros, team);
  if (needs_dimension(found.profile, kernel)) found.profile.dimension = effective_dimension(matrix);
  return with_far_share(std::move(found), matrix, kernels);
}

}  // namespace

TrainingSet::TrainingSet(const Matrix& matrix, double nonzeros, std::span<const Kernel> kernels,
                         const Workload& work, const Resources& resources, Context& context)
    : survey_(survey_for(kernels, matrix, nonzeros, context.team)),
      plan_(plan_fit(survey_.profile, kernels[0].traits(), work, resources)),
      space_(matrix, survey_, plan_.points, plan_.centred, context.team),
      points_(make_points(matrix, space_, context.team)) {
  if (plan_.form == Form::tabulated && !tabulate(context)) {
    plan_ = plan_fit(survey_.profile, kernels[0].traits(), work, resources, false);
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
    std::unique_ptr<Points> table =
        std::make_unique<TablePoints>(as<Vectors>(*points_), context.team);
    points_.swap(table);
    if (plan_.solver.least_interior_variables < unlimited) factor_ = std::move(table);
  });
}

std::unique_ptr<KernelOperator> TrainingSet::operator_of(const Kernel& kernel, Team& team) const {
  switch (plan_.form) {
    case Form::tabulated:
      if (factor_) {
        return std::make_unique<TabulatedLinearOperator>(kernel, *points_, as<Vectors>(*factor_));
      }
      return std::make_unique<MirroredOperator>(kernel, *points_, space_);
    case Form::tiled:
      if (plan_.allows_locality && is_local(kernel, matrix(), team)) {
        return std::make_unique<LocalOperator>(kernel, *points_, space_, cells_);
      }
      return std::make_unique<MirroredOperator>(kernel, *points_, space_);
    case Form::linear:
      return std::make_unique<LinearOperator>(kernel, as<Vectors>(*points_));
    case Form::given:
      return std::make_unique<GivenOperator>(kernel, *points_, space_);
  }
  throw std::logic_error("unknown form");
}

}  // namespace pysvm
