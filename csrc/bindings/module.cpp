// The extension module pysvm._core. pysvm/_core.pyi describes it.
#include <pybind11/stl.h>

#include "bindings/arrays.hpp"
#include "bindings/register.hpp"
#include "kernel/kernel.hpp"
#include "simd/ops.hpp"

/// threadpoolctl recognises a library by a symbol that it exports.
extern "C" PYBIND11_EXPORT int pysvm_core_marker() { return 1; }

PYBIND11_MODULE(_core, module) {
  using namespace pysvm;
  namespace py = pybind11;

  module.attr("simd_target") = simd::target().name;
  module.attr("simd_targets") = simd::available_targets();
  module.def("check_compressed", &bindings::check_compressed);

  py::enum_<KernelKind>(module, "KernelKind")
      .value("linear", KernelKind::linear)
      .value("poly", KernelKind::poly)
      .value("rbf", KernelKind::rbf)
      .value("sigmoid", KernelKind::sigmoid)
      .value("precomputed", KernelKind::precomputed);
  py::class_<Kernel>(module, "Kernel").def(py::init<KernelKind, double, double, Index>());

  bindings::register_training(module);
  bindings::register_prediction(module);
  bindings::register_model_text(module);
}
