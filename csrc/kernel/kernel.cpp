#include "kernel/kernel.hpp"

#include <stdexcept>

#include "kernel/functions/all.hpp"
#include "kernel/maps.hpp"

namespace pysvm {
namespace {

#define PYSVM_ADDRESS(set) &simd::set::maps,
const std::array maps_of_targets{PYSVM_EACH_TARGET(PYSVM_ADDRESS)};

template <std::size_t Number>
using FunctionAt = std::tuple_element_t<Number, functions::All>;

template <std::size_t Number, class T>
void apply(const KernelTile<T>& tile) {
  const Maps& maps = (*maps_of_targets[simd::target().number]).of_function[Number];
  const MapConstants<double> exact = FunctionAt<Number>::constants(tile.parameters);
  const auto map = [&] {
    const MapConstants<T> constants{static_cast<T>(exact.scale), static_cast<T>(exact.offset),
                                    exact.degree};
    maps.for_type(T{})(tile.values, constants, tile.row_terms, tile.column_terms);
  };
  FunctionAt<Number>::apply(tile, map);
}

template <class Function>
void make_terms(const KernelParameters& given, std::span<double> squared_norms) {
  const KernelParameters parameters = given;  // which the stores cannot touch
  for (double& value : squared_norms) value = Function::term(parameters, value);
}

template <std::size_t Number>
constexpr KernelFunction describe() {
  using Function = FunctionAt<Number>;
  return {.name = Function::name,
          .traits = Function::traits,
          .uses_norms = Function::uses_norms,
          .error_floor = Function::error_floor,
          .largest_error_scale = Function::largest_error_scale,
          .is_convex = Function::is_convex,
          .squared_reach = Function::squared_reach,
          .squared_radius = Function::squared_radius,
          .diagonal = Function::diagonal,
          .error_scale = Function::error_scale,
          .squared_factor = Function::squared_factor,
          .precise = Function::precise,
          .make_terms = make_terms<Function>,
          .apply_float32 = apply<Number, float>,
          .apply_float64 = apply<Number, double>};
}

template <std::size_t... Numbers>
constexpr auto describe_all(std::index_sequence<Numbers...> /*numbers*/) {
  return std::array{describe<Numbers>()...};
}

constexpr auto described = describe_all(std::make_index_sequence<functions::count>());

}  // namespace

std::span<const KernelFunction> kernel_functions() { return described; }

Kernel::Kernel(std::string_view name, const KernelParameters& parameters)
    : parameters_(parameters) {
  const auto is_named = [&](const KernelFunction& function) { return function.name == name; };
  const auto found = std::find_if(described.begin(), described.end(), is_named);
  if (found == described.end()) throw std::invalid_argument("there is no such kernel");
  function_ = &*found;
}

}  // namespace pysvm
