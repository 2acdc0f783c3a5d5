// The parts of the extension module.
#pragma once

#include <pybind11/pybind11.h>

namespace pysvm::bindings {

void register_training(pybind11::module_& module);
void register_prediction(pybind11::module_& module);
void register_linear_training(pybind11::module_& module);
void register_linear_scores(pybind11::module_& module);
void register_helpers(pybind11::module_& module);
void register_tracing(pybind11::module_& module);

}  // namespace pysvm::bindings
