#include "solver/descent.hpp"

#include "solver/decomposition.hpp"

namespace pysvm {
namespace {

template <class T>
class TypedDescent final : public Descent {
 public:
  TypedDescent(const KernelOperator& matrix, IndexSpan points, const SolverPlan& plan,
               Context& context)
      : block_(matrix, points, plan.blocks(precision_of<T>), context.team),
        most_copies_(plan.most_copies),
        context_(&context) {}

  Precision precision() const override { return precision_of<T>; }

  Status minimise(Variables& variables, double tolerance, const Options& options,
                  Effort& effort) override {
    return Decomposition<T>(options, effort, *context_)
        .minimise(variables, block_, tolerance, most_copies_);
  }

  void minimise_part(Variables& variables, IndexSpan part, double tolerance, const Options& options,
                     Effort& effort) override {
    Decomposition<T>(options, effort, *context_)
        .minimise_part(variables, block_, part, tolerance, most_copies_);
  }

  void polish(Variables& variables, double tolerance) override {
    DirectMethod<T>::polish(variables, block_, tolerance);
  }

  void apply(const Move& move, BoundedSums& residuals) override {
    if (block_.plan().caches_starts(block_.size())) {
      block_.subtract_cached(move.variables, move.steps, residuals);
    } else {
      block_.subtract_afresh(move.variables, move.steps, {}, residuals);
    }
  }

 private:
  Block<T> block_;
  Index most_copies_;
  Context* context_;
};

}  // namespace

std::unique_ptr<Descent> make_descent(Precision precision, const KernelOperator& matrix,
                                      IndexSpan points, const SolverPlan& plan, Context& context) {
  if (precision == Precision::float32) {
    note("float32");
    return std::make_unique<TypedDescent<float>>(matrix, points, plan, context);
  }
  note("float64");
  return std::make_unique<TypedDescent<double>>(matrix, points, plan, context);
}

}  // namespace pysvm
