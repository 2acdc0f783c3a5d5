// Small rules of the core that Python needs too, so that each stands once.
#include "bindings/arrays.hpp"
#include "bindings/register.hpp"
#include "io/model_text.hpp"
#include "svm/coupling.hpp"
#include "svm/folds.hpp"
#include "svm/formulation.hpp"
#include "svm/support_vectors.hpp"

namespace pysvm::bindings {
namespace {

std::string model_lines(const Array<double>& coefficients, const py::handle& source) {
  const HeldMatrix vectors(source);
  require(coefficients.ndim() == 2 && coefficients.shape(0) == vectors->rows,
          "the support vectors and their coefficients disagree");
  return vector_lines(view(coefficients), coefficients.shape(1), *vectors);
}

py::array_t<Place> deal_folds(const Array<Index>& labels, Index folds, std::uint64_t seed) {
  require(folds > 0, "There must be at least one fold.");
  return to_array(
      stratified_folds(to_places(labels, labels.size(), "A label is out of range."), folds, seed));
}

/// A row for each pair: its two classes, and the row of coefficients that each has in it.
py::array pair_layout(Index classes) {
  require(classes > 0, "There must be at least one class.");
  Vec<Index> rows;
  for_each_pair(classes, 1, [&](Index, ClassPair pair) {
    rows.insert(rows.end(), {pair.first, pair.second, pair.coefficient_row(pair.first),
                             pair.coefficient_row(pair.second)});
  });
  return to_array(std::move(rows)).reshape({pair_count(classes, 1), Index{4}});
}

}  // namespace

void register_helpers(py::module_& module) {
  module.attr("zero_sum_slack") = zero_sum_slack;
  module.attr("least_pair_probability") = Coupling::least_probability;
  module.attr("coupling_tolerance") = Coupling::tolerance;
  module.attr("least_coupling_sweeps") = Coupling::least_sweeps;
  module.def("check_compressed", &check_compressed);
  module.def("largest_nu", &largest_nu);
  module.def("pair_layout", &pair_layout);
  module.def("stratified_folds", &deal_folds);
  module.def("vector_lines", &model_lines);
}

}  // namespace pysvm::bindings
