#include "bindings/arrays.hpp"
#include "bindings/register.hpp"
#include "bindings/unlocked.hpp"
#include "linear/scores.hpp"
#include "plan/prediction_plan.hpp"

namespace pysvm::bindings {
namespace {

/// A model's intercepts: an array with one for each output, or one number for all. Empty otherwise.
Values intercepts_of(const py::handle& given, Index outputs) {
  if (py::isinstance<py::float_>(given)) return Values(outputs, given.cast<double>());
  if (!py::isinstance<Array<double>>(given)) return {};
  const auto array = py::reinterpret_borrow<Array<double>>(given);
  if (array.ndim() != 1 || array.size() != outputs) return {};
  return {array.data(), array.data() + outputs};
}

/// rows @ coefficients.T + intercepts, as a vector if there is one output. It returns None if the
/// model has another form than a fit gives it, or if a score is not finite.
py::object linear_scores(const py::handle& source, bool is_transposed, const py::array& given,
                         const py::handle& given_intercepts, Index threads) {
  const HeldMatrix matrix(source);
  const Index rows = is_transposed ? matrix->columns : matrix->rows;
  const Index width = is_transposed ? matrix->rows : matrix->columns;
  require(rows > 0 && !(is_transposed && matrix->is_csr()), "The rows are empty or malformed.");
  const Index outputs = given.ndim() == 2 ? given.shape(0) : 1;
  const Values intercepts = intercepts_of(given_intercepts, outputs);
  if (intercepts.empty() || given.ndim() > 2 || given.size() != outputs * width ||
      given.dtype().kind() != 'f') {
    return py::none();
  }
  // Sparse rows want a feature's coefficients together, and dense rows an output's.
  const py::object laid_out = matrix->is_csr() && outputs > 1 ? given.attr("T") : py::object(given);
  const bool is_ready = py::isinstance<Array<double>>(laid_out);
  if (!is_ready && !matrix->is_csr() && !repays_transposing(rows, given.size())) return py::none();
  const auto coefficients =
      is_ready ? py::reinterpret_borrow<Array<double>>(laid_out) : laid_out.cast<Array<double>>();

  auto scores = outputs > 1 ? py::array_t<double>({rows, outputs}) : py::array_t<double>(rows);
  double* out = scores.mutable_data();
  bool all_finite = false;
  run_unlocked(threads, [&](Context& context) {
    all_finite = linear::write_scores(*matrix, is_transposed, {coefficients.data(), outputs, width},
                                      intercepts.data(), out, context.team);
  });
  return all_finite ? py::object(scores) : py::none();
}

}  // namespace

void register_linear_scores(py::module_& module) { module.def("linear_scores", &linear_scores); }

}  // namespace pysvm::bindings
