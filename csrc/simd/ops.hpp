// The vector loops, as sets of function pointers: one for each instruction set.
//
// Each call covers a tile or a whole pass, so the indirection costs nothing that shows. Unless a
// comment says otherwise, arrays are aligned and lengths are padded as in base/buffer.hpp.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "base/inner_product.hpp"
#include "simd/operands.hpp"

/// Applies a macro to the name of each instruction set that is compiled, from the narrowest.
#ifdef PYSVM_X86
#define PYSVM_EACH_TARGET(apply) apply(baseline) apply(avx2) apply(avx512)
#else
#define PYSVM_EACH_TARGET(apply) apply(baseline)
#endif

namespace pysvm::simd {

template <class T>
struct Ops {
  /// out row k = a slice of (dense matrix row rows[k] - centre), padded with zeros.
  void (*load_rows)(const Matrix& matrix, const Place* rows, const double* centre, Slice slice,
                    Tile<T> out);
  /// Copies rows of a float64 CSR matrix to the arrays of a tile, whose offsets are set.
  void (*load_sparse_rows)(const Matrix& matrix, const Place* rows, Index count,
                           const Index* offsets, Feature* features, T* values);
  /// Copies row k of a tile to out[k] + column.
  void (*copy_rows)(Tile<T> tile, T* const* out, Index column);
  /// Lays up to one padded vector's worth of rows side by side, with zeros for the rest:
  /// out[f * stride + k] = feature f of row k.
  void (*transpose)(Tile<T> rows, T* out, Index stride);
  /// out[i][j] = row i . the used slice of column j, summed run by run. With `add`, the sums are
  /// added to the values in `out`. The rows need no alignment.
  void (*dense_dots)(Tile<T> rows, Panels<T> columns, Tile<T> out, bool add);
  /// The same for -|row i - column j|^2 / 2.
  void (*dense_differences)(Tile<T> rows, Panels<T> columns, Tile<T> out, bool add);
  /// Writes the lists of the rows [first, last), and returns their total length.
  Index (*list_features)(Tile<T> rows, Index first, Index last, FeatureLists lists);
  /// The same bits as dense_dots gives, from just the listed features.
  void (*listed_dots)(Tile<T> rows, FeatureLists lists, Panels<T> columns, Tile<T> out);
  void (*sparse_dots)(SparseTile<T> rows, Panels<T> columns, Tile<T> out);

  /// dense_dots and sparse_dots for each InnerProduct.
  struct Dots {
    decltype(dense_dots) dense;
    decltype(sparse_dots) sparse;
  };
  Dots by_inner_product[inner_products];
  const Dots& dots(InnerProduct inner) const { return by_inner_product[static_cast<int>(inner)]; }

  /// The largest scale * x - row_terms[i] - column_terms[j] of the entries x.
  T (*largest_exponent)(Tile<T> tile, T scale, const T* row_terms, const T* column_terms);

  /// Adds tile row i, times the factors, into vector i of `partial` (vector_bytes apart). Each
  /// panel's width of terms is summed first.
  void (*accumulate)(Tile<T> tile, const T* factors, T* partial);
  /// The same for two sets of factors at once.
  void (*accumulate_two)(Tile<T> tile, const T* factors, T* partial, const T* other_factors,
                         T* other_partial);
  /// Adds the tile's rows, times their factors, to `sums`; and likewise for the other factors.
  void (*accumulate_down)(Tile<T> tile, const T* factors, double* sums, const T* other_factors,
                          double* other_sums);
  /// sums[i] += the lanes of vector i of `partial`, which is then cleared.
  void (*collect)(T* partial, Index rows, double* sums);
  /// target -= factors[k] * rows[k][first + ...], for each k in turn. Needs no padding.
  void (*subtract_rows)(const T* const* rows, const double* factors, Index count, Index first,
                        Index length, double* target);

  /// residual -= step * (row_i - row_j), unless row_i is null; then finds the worst violation.
  Violation<T> (*update_and_scan)(Scores<T> scores, const T* row_i, const T* row_j, T step);
  /// The first j that maximises (up - down score of j)^2 / max(floor, K_ii + K_jj - 2 K_ij).
  Index (*best_partner)(Scores<T> scores, T up, const T* row_i, const T* diagonal, T diagonal_i,
                        T floor);
};

struct Target {
  const char* name;
  Index number;  ///< Its place in PYSVM_EACH_TARGET.
  Ops<float> float32;
  Ops<double> float64;

  /// Adds up the nonzero entries x of some rows: x itself, or if a mean is given, the norm term of
  /// x - *mean.
  Moments (*moments)(const Matrix& matrix, Index first, Index last, const double* mean,
                     InnerProduct inner);

  /// The highest up scores and the lowest down scores.
  ScoreLimits (*extremes)(const VariableList& variables);
  /// Counts the variables in [first, last) whose up score is not below its limit, or whose down
  /// score is not above its own. Lists them too, unless `out` is null. It needs one spare place.
  Index (*select)(const VariableList& variables, const ScoreLimits& limits, Index first, Index last,
                  Place* out);

  /// sums[k] = row k . row k, for dense rows.
  void (*squared_norms)(ChosenRows rows, double* sums);
  /// sums[k] = row k . w
  void (*project)(ChosenRows rows, const double* w, double* sums);
  /// w += factors[k] * row k, for each k in turn. `lost` carries the rounding error between calls.
  void (*add_rows)(ChosenRows rows, const double* factors, double* w, double* lost);

  /// Makes a box hold a point. A box is its lowest corner, followed by its highest.
  void (*widen_box)(double* box, const double* point, Index length);
  /// The least squared distance between a box and the one with these corners.
  double (*box_distance)(const double* box, const double* low, const double* high, Index length);

  // These need no alignment or padding.
  double (*dot)(const double* a, const double* b, Index length);
  /// y += factor * x
  void (*add_multiple)(double factor, const double* x, double* y, Index length);
  /// (x, y) <- (cos * x + sin * y, cos * y - sin * x)
  void (*rotate)(double cos, double sin, double* x, double* y, Index length);
};

/// The instruction sets that this processor can run, from the narrowest.
std::vector<std::string> available_targets();

/// The widest of them, unless the environment variable PYSVM_SIMD names another.
const Target& target();

template <class T>
const Ops<T>& ops() {
  if constexpr (std::is_same_v<T, float>) {
    return target().float32;
  } else {
    return target().float64;
  }
}

}  // namespace pysvm::simd
