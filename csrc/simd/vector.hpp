// The vector type of the instruction set that this unit is compiled for.
//
// The loops in this folder are compiled once for each set, in a namespace named by PYSVM_TARGET.
// The linker keeps one copy of a shared inline function, and it could be the AVX one. So what they
// call from outside that namespace must carry the set in its type, as xsimd's functions do, or take
// one of their lambdas.
#pragma once

#include <xsimd/xsimd.hpp>

#include "simd/ops.hpp"

/// Inlines all that a function calls. Left alone, compilers keep some of the unrolled lambdas as
/// calls, which puts their vectors in memory and makes the loop several times slower.
#ifdef __GNUC__
#define PYSVM_FLATTEN [[gnu::flatten]]
#define PYSVM_PREFETCH(address) __builtin_prefetch(address)
#else
#define PYSVM_FLATTEN
#define PYSVM_PREFETCH(address) static_cast<void>(address)
#endif

namespace pysvm::simd::PYSVM_TARGET {

template <class T>
using Vector = xsimd::batch<T>;

template <class T>
inline constexpr Index lanes = Vector<T>::size;

template <class T>
inline constexpr T infinite = std::numeric_limits<T>::infinity();

#if XSIMD_WITH_AVX512F || XSIMD_WITH_NEON64
inline constexpr int registers = 32;
#else
inline constexpr int registers = 16;
#endif

template <class T>
Vector<T> load(const T* source) {
  return Vector<T>::load_aligned(source);
}

template <class Source>
Vector<double> load_as_doubles(const Source* source) {
  if constexpr (std::is_floating_point_v<Source>) {
    return Vector<double>::load_unaligned(source);
  } else {
    double converted[lanes<double>];
    for (Index k = 0; k < lanes<double>; ++k) converted[k] = source[k];
    return Vector<double>::load_unaligned(converted);
  }
}

inline Index stored_row(const Matrix& matrix, Index row) {
  return matrix.selection != nullptr ? matrix.selection[row] : row;
}

/// Kahan's method: `lost` carries the rounding error of each addition to the next.
template <class X>
void add_compensated(X term, X& sum, X& lost) {
  const X before = sum;
  term += lost;
  sum += term;
  lost = term - (sum - before);
}

inline Index smaller(Index a, Index b) { return a < b ? a : b; }

/// Calls body(size) with `count` as a compile-time constant, for 1 <= count <= Most.
template <int Most, class Body>
XSIMD_INLINE void with_constant(Index count, Body body) {
  if constexpr (Most > 1) {
    if (count < Most) return with_constant<Most - 1>(count, body);
  }
  body(std::integral_constant<int, Most>{});
}

/// Calls body(0) ... body(Count - 1) with no loop, so that small arrays stay in registers.
template <int Count, class Body>
XSIMD_INLINE void unrolled(Body body) {
  if constexpr (Count > 1) unrolled<Count - 1>(body);
  body(Count - 1);
}

}  // namespace pysvm::simd::PYSVM_TARGET
