// What the kernels exp(-gamma z) share, where z is the squared distance of their inner product.
// They are evaluated as 2^(2 s u.v - s u.u - s v.v), with s = gamma / ln 2.
#pragma once

#include <numbers>

#include "kernel/functions/base.hpp"

namespace pysvm::functions {

struct Exponential : Base {
  static constexpr bool uses_norms = true;
  static constexpr double error_floor = 0.0017;  // e^-5 / 4: see squared_factor
  static constexpr double largest_error_scale = 640;

  static double term(const KernelParameters& p, double squared_norm) {
    return term_scale(p) * squared_norm;
  }
  static MapConstants<double> constants(const KernelParameters& p) {
    return {2 * term_scale(p), 0, 0};
  }

  template <class Vector, class T>
  static Vector map(Vector dot, const MapConstants<T>& c, Vector row_term, Vector column_term) {
    const Vector exponent = xsimd::fms(dot, Vector(c.scale), column_term + row_term);
    return simd::power_of_two(xsimd::min(exponent, Vector(0)));
  }

  static Precise precise(const KernelParameters& p, const PairSums& pair) {
    const Wide exponent = p.gamma * pair.squared_distance.value;
    const Wide value = std::exp(-exponent);
    const Wide error = p.gamma * pair.squared_distance.error + roundoff<Wide> * exponent;
    return {value, value > 0 ? value * (error + library_error) : 0};
  }

  static double diagonal(const KernelParameters& /*p*/, double /*squared_norm*/) { return 1; }

  /// The exponent's error grows with both norms, but K vanishes unless they are alike.
  static double error_scale(const KernelParameters& p, double squared_norm) {
    return std::sqrt(4 + 3 * remoteness(p, squared_norm));
  }

  /// With a = gamma u.u, b = gamma v.v and z = gamma |u - v|^2, the exponent is off by at most
  /// 2 (dot + norm + 3) sqrt(a b) + (norm + 2) z roundings. And z K <= 4 K + e^-5.
  static double squared_factor(const KernelParameters& p, double squared_norm, const Rounding& r) {
    const double exponent =
        2 * (r.dot + r.norm + 3) * remoteness(p, squared_norm) + 4 * (r.norm + 2);
    return (exponent + simd::function_roundings + r.sum) * r.compounding(exponent);
  }

  /// The exponent cancels for close points that lie far from the centre, so those are redone.
  template <class T, class Map>
  static void apply(const KernelTile<T>& tile, Map map) {
    if (!(tile.parameters.gamma * tile.largest_norms > far_from_centre)) return map();
    const double sure = sure_share(tile);
    if (vanishes(tile, sure)) {
      note("vanishing tile");
      std::fill_n(tile.values.values, tile.values.rows * tile.values.stride, T{0});
      return;
    }
    const Vec<std::pair<T*, double>> redone = far_neighbours(tile, sure);
    map();
    for (const auto& [value, exponent] : redone) {
      *value =
          exponent > simd::PowerOfTwo<T>::lowest_exponent ? static_cast<T>(std::exp2(exponent)) : 0;
    }
  }

 protected:
  /// Where gamma * (u.u + v.v) is beyond this, the exponent would lose more than five of float64's
  /// digits, and is computed from differences instead.
  static constexpr double far_from_centre = 1e5;

 private:
  /// Values below this power of two are too small to be worth that, and within the error floor.
  static constexpr double vanishing_exponent = -72;

  static double term_scale(const KernelParameters& p) { return p.gamma * std::numbers::log2e; }

  static double remoteness(const KernelParameters& p, double squared_norm) {
    return std::min(p.gamma * squared_norm, far_from_centre);
  }

  /// Rounding leaves at least this share of the norms in an exponent. If they overflow, nothing is
  /// sure, and NaN makes every comparison fail.
  template <class T>
  static double sure_share(const KernelTile<T>& tile) {
    if (!(2 * std::max(1.0, term_scale(tile.parameters)) * tile.largest_norms <
          std::numeric_limits<T>::max())) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    double roundings = 0;
    for (const Index row : tile.rows) {
      const Rounding r = rounding_of(precision_of<T>, tile.row_points, row);
      roundings = std::max(roundings, r.dot + r.norm + 8);
    }
    return 1 - 2 * roundoff<T> * roundings;
  }

  /// With a huge gamma, most tiles hold only zeros.
  template <class T>
  static bool vanishes(const KernelTile<T>& tile, double sure) {
    if (!(sure > 0.5)) return false;
    const auto scale = static_cast<T>(constants(tile.parameters).scale / sure);
    const double largest =
        simd::ops<T>().largest_exponent(tile.values, scale, tile.row_terms, tile.column_terms);
    return sure * largest < simd::PowerOfTwo<double>::lowest_exponent;
  }

  /// The places of close pairs far from the centre, and their exponents.
  template <class T>
  static Vec<std::pair<T*, double>> far_neighbours(const KernelTile<T>& tile, double sure) {
    const double scale = term_scale(tile.parameters);
    const Index count = std::ssize(tile.columns);
    const T* column_terms = tile.column_terms;
    Vec<std::pair<T*, double>> found;
    for (Index k = 0; k < tile.values.rows; ++k) {
      T* dots = tile.values.values + k * tile.values.stride;
      const double allowance = -vanishing_exponent - sure * tile.row_terms[k];
      const auto is_apart = [=](Index j) {
        return sure * column_terms[j] - 2 * scale * dots[j] > allowance;
      };
      double close = 0;  // counting, rather than branching, vectorises
      for (Index j = 0; j < count; ++j) close = is_apart(j) ? close : 1;
      for (Index j = 0; j < count && close > 0; ++j) {
        const double norms = tile.row_points.squared_norm(tile.rows[k]) +
                             tile.column_points.squared_norm(tile.columns[j]);
        if (is_apart(j) || tile.parameters.gamma * norms <= far_from_centre) continue;
        found.emplace_back(
            dots + j, -scale * tile.row_points.squared_distance(tile.rows[k], tile.column_points,
                                                                tile.columns[j]));
      }
    }
    if (!found.empty()) note("far points");
    return found;
  }
};

}  // namespace pysvm::functions
