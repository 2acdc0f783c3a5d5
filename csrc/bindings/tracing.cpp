#include <pybind11/stl.h>

#include "base/trace.hpp"
#include "bindings/register.hpp"

namespace pysvm::bindings {
namespace {

namespace py = pybind11;

std::map<std::string, Index> paths_taken(const Trace& trace) {
  std::map<std::string, Index> taken;
  for (Index k = 0; k < std::ssize(path_names); ++k) {
    if (trace.paths[k] > 0) taken.emplace(path_names[k], trace.paths[k]);
  }
  return taken;
}

/// The trace is installed only while the call runs, so no thread is ever left with a dead one.
py::object record(Trace& trace, const py::function& call) {
  const Trace::Scope scope(&trace);
  return call();
}

}  // namespace

void register_tracing(py::module_& module) {
  module.attr("path_names") = path_names;
  py::class_<Trace>(module, "Trace")
      .def(py::init<>())
      .def("record", &record)
      .def_property_readonly("plan", &Trace::choices)
      .def_property_readonly("paths", &paths_taken)
      .def_property_readonly("kernel_values",
                             [](const Trace& trace) { return trace.kernel_values.load(); })
      .def_property_readonly("steps", [](const Trace& trace) { return trace.steps.load(); })
      .def_readwrite("times_jobs", &Trace::times_jobs)
      .def_property_readonly("shared_seconds",
                             [](const Trace& trace) { return trace.chain.shared_seconds(); })
      .def_property_readonly("spared_seconds",
                             [](const Trace& trace) { return trace.chain.spared_seconds(); })
      .def_property_readonly("peak_bytes", &Trace::peak_bytes);
}

}  // namespace pysvm::bindings
