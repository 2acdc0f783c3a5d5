// The dense layout: dense rows against dense panels.
//
// The rows are not copied. They are centred and converted a tile at a time, which costs little
// beside the products that a tile takes part in, and lets one object serve both precisions.
//
// By differences, -|u - v|^2 / 2 takes the place of u.v. That gives the same distances, and each
// finite point a norm of zero. So nothing cancels, however far apart the clusters lie.
#pragma once

#include "data/points.hpp"

namespace pysvm {

class DensePoints final : public Vectors {
 public:
  DensePoints(const Matrix& matrix, const FeatureSpace& space, Team& team);

  /// Puts a slice of some rows in `tile.dense`.
  template <class T>
  void load(IndexSpan rows, simd::Slice slice, PointTile<T>& tile) const;

  void request(IndexSpan rows) const override;
  Index float32_additions(Index i) const override;
  void multiply(IndexSpan rows, simd::Panels<double> panels, simd::Tile<double> out) const override;
  void write_dots(simd::Tile<double> table, Team& team) const override;
  void add_outer_products(IndexSpan rows, ValueSpan factors, double* sum,
                          Team& team) const override;

 private:
  std::unique_ptr<Columns<float>> pack_as(float type, IndexSpan chosen, Packing packing,
                                          Team& team) const override;
  std::unique_ptr<Columns<double>> pack_as(double type, IndexSpan chosen, Packing packing,
                                           Team& team) const override;
  template <class T>
  void write(IndexSpan rows, simd::Slice slice, simd::Tile<T> tile) const;
  void for_each_run(IndexSpan rows, const RunVisitor& visit) const override;
  void measure_norms(Index first, Index last);
  void write_some_dots(simd::Slice features, simd::Tile<double> table, Team& team) const;
};

}  // namespace pysvm
