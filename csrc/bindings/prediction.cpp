#include "bindings/arrays.hpp"
#include "bindings/register.hpp"
#include "bindings/unlocked.hpp"
#include "plan/tuning.hpp"
#include "svm/predictor.hpp"

namespace pysvm::bindings {
namespace {

/// A predictor, with the arrays that it borrows.
class HeldPredictor {
 public:
  /// `columns` is the width of the rows to come: for a precomputed kernel, the training rows.
  HeldPredictor(const Kernel& kernel, const py::handle& support_vectors,
                const Array<Index>& support, const Array<Index>& counts,
                const Array<double>& coefficients, const Array<Index>& precedence, Index columns,
                Index threads, bool single_use)
      : support_vectors_(support_vectors), columns_(columns), given_(kernel.traits().is_given) {
    Expansion expansion = make_expansion(support, counts, coefficients,
                                         given_ ? columns : std::numeric_limits<Index>::max());
    expansion.precedence =
        to_places(precedence, counts.size(), "the order of ties does not fit the classes");
    require(precedence.size() == 0 || precedence.size() == counts.size(),
            "the order of ties does not fit the classes");
    require(given_ || (support_vectors_->rows == expansion.size() &&
                       support_vectors_->columns == columns && columns > 0),
            "the support vectors have the wrong shape");
    run_unlocked(threads, [&](Context& context) {
      predictor_ =
          std::make_unique<Predictor>(kernel, *support_vectors_, std::move(expansion), context.team,
                                      single_use ? Packing::at_each_use : Packing::now);
    });
  }

  /// Returns None if the rows are not finite, so that Python can say what is wrong with them.
  py::object predict(const py::handle& source, Output output, const Array<double>& intercepts,
                     double sign, const Array<double>& slopes, const Array<double>& offsets,
                     Index threads) const {
    const HeldMatrix rows(source);
    const Index pairs = predictor_->output_width(Output::pair_values);
    require(rows->columns == columns_ && !(given_ && rows->is_csr()),
            "the rows do not fit the model");
    require(intercepts.size() == pairs, "there must be one intercept for each pair of classes");
    Values signed_intercepts = to_vector(intercepts);
    for (double& intercept : signed_intercepts) intercept *= sign;
    std::vector<Sigmoid> sigmoids;
    if (output == Output::probabilities) {
      require(slopes.size() == pairs && offsets.size() == pairs &&
                  predictor_->expansion().classes() > 1,
              "there must be one sigmoid for each pair of classes");
      for (Index p = 0; p < pairs; ++p) sigmoids.push_back({slopes.data()[p], offsets.data()[p]});
    }

    const Index width = predictor_->output_width(output);
    py::array_t<double> result =
        width == 1 ? py::array_t<double>(rows->rows) : py::array_t<double>({rows->rows, width});
    double* out = result.mutable_data();
    bool finite = false;
    run_unlocked(threads, [&](Context& context) {
      finite = predictor_->predict(*rows, signed_intercepts, sigmoids, output, out, context.team);
    });
    return finite ? py::object(result) : py::none();
  }

  /// As the three arrays of a CSR matrix.
  py::tuple normals() const {
    const Vectors& vectors = linear_vectors();
    SparseRows rows;
    run_unlocked(1, [&](Context& context) {
      rows = sparse_normals(predictor_->expansion(), vectors, context.team);
    });
    return py::make_tuple(to_array(std::move(rows.values)), to_array(std::move(rows.features)),
                          to_array(std::move(rows.offsets)));
  }

  py::array_t<double> dense_normals(Index threads) const {
    const Vectors& vectors = linear_vectors();
    const py::tuple shape = py::make_tuple(predictor_->output_width(Output::pair_values), columns_);
    auto rows = py::module_::import("numpy").attr("zeros")(shape).cast<py::array_t<double>>();
    double* out = rows.mutable_data();
    run_unlocked(threads, [&](Context& context) {
      write_normals(predictor_->expansion(), vectors, out, context.team);
    });
    return rows;
  }

 private:
  const Vectors& linear_vectors() const {
    require(predictor_->support_vectors().kernel().traits().is_dot_product,
            "only a linear model has normals");
    return as<Vectors>(predictor_->support_vectors().points());
  }

  HeldMatrix support_vectors_;
  Index columns_;
  bool given_;
  std::unique_ptr<Predictor> predictor_;
};

}  // namespace

void register_prediction(py::module_& module) {
  module.attr("dense_tile_size") = tuning.hardware.tile_rows;
  py::enum_<Output>(module, "Output")
      .value("pair_values", Output::pair_values)
      .value("label", Output::label)
      .value("class_scores", Output::class_scores)
      .value("probabilities", Output::probabilities)
      .value("signs", Output::signs);

  py::class_<HeldPredictor>(module, "Predictor")
      .def(py::init<const Kernel&, const py::handle&, const Array<Index>&, const Array<Index>&,
                    const Array<double>&, const Array<Index>&, Index, Index, bool>())
      .def("predict", &HeldPredictor::predict)
      .def("normals", &HeldPredictor::normals)
      .def("dense_normals", &HeldPredictor::dense_normals);
}

}  // namespace pysvm::bindings
