// Gathers the loops into a Target. Compiled once for each instruction set.
#include "simd/boxes.hpp"
#include "simd/dots.hpp"
#include "simd/linear.hpp"
#include "simd/moments.hpp"
#include "simd/pairs.hpp"
#include "simd/rows.hpp"
#include "simd/scores.hpp"
#include "simd/smo_passes.hpp"
#include "simd/sums.hpp"
#include "simd/tiles.hpp"

namespace pysvm::simd::PYSVM_TARGET {
namespace {

template <class T>
constexpr Ops<T> typed_loops{
    .load_rows = load_rows<T>,
    .load_sparse_rows = load_sparse_rows<T>,
    .copy_rows = copy_rows<T>,
    .transpose = transpose<T>,
    .dense_dots = dense_dots<Products, T>,
    .dense_differences = dense_dots<Differences, T>,
    .list_features = list_features<T>,
    .listed_dots = listed_dots<T>,
    .sparse_dots = sparse_dots<Products, T>,
    .by_inner_product = {{dense_dots<Products, T>, sparse_dots<Products, T>},
                         {dense_dots<Overlaps, T>, sparse_dots<Overlaps, T>},
                         {dense_dots<Minima, T>, sparse_dots<Minima, T>},
                         {dense_dots<HarmonicMeans, T>, sparse_dots<HarmonicMeans, T>}},
    .largest_exponent = largest_exponent<T>,
    .accumulate = accumulate<T>,
    .accumulate_two = accumulate_two<T>,
    .accumulate_down = accumulate_down<T>,
    .collect = collect<T>,
    .subtract_rows = subtract_rows<T>,
    .update_and_scan = update_and_scan<T>,
    .best_partner = best_partner<T>,
};

}  // namespace

// A constant, so that no code of this instruction set runs before it has been chosen.
extern constexpr Target loops{
    .name = PYSVM_TARGET_NAME,
    .number = PYSVM_TARGET_NUMBER,
    .float32 = typed_loops<float>,
    .float64 = typed_loops<double>,
    .moments = moments,
    .extremes = extremes,
    .select = select,
    .squared_norms = squared_norms,
    .project = project,
    .add_rows = add_rows,
    .widen_box = widen_box,
    .box_distance = box_distance,
    .dot = dot,
    .add_multiple = add_multiple,
    .rotate = rotate,
};

}  // namespace pysvm::simd::PYSVM_TARGET
