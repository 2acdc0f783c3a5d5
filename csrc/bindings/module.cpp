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

  std::vector<std::string> kernel_names;
  for (const KernelFunction& function : kernel_functions()) {
    kernel_names.emplace_back(function.name);
  }
  module.attr("kernel_names") = kernel_names;
  py::class_<Kernel>(module, "Kernel")
      .def(py::init([](const std::string& name, double gamma, double coef0, Index degree) {
        return Kernel(name, {gamma, coef0, degree});
      }))
      .def_property_readonly("has_gamma",
                             [](const Kernel& kernel) { return kernel.traits().has_gamma; })
      .def_property_readonly(
          "allows_negatives",
          [](const Kernel& kernel) { return allows_negatives(kernel.traits().inner); })
      .def_property_readonly("is_convex", &Kernel::is_convex);

  bindings::register_training(module);
  bindings::register_prediction(module);
  bindings::register_linear_training(module);
  bindings::register_linear_scores(module);
  bindings::register_helpers(module);
  bindings::register_tracing(module);
}
