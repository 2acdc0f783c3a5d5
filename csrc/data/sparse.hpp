// The sparse layout: a centred copy of the nonzero entries, against dense panels.
#pragma once

#include "data/points.hpp"

namespace pysvm {

class SparsePoints : public Vectors {
 public:
  SparsePoints(const Matrix& matrix, const FeatureSpace& space, Team& team);

  /// Their features are places of the space.
  const SparseRows& rows() const { return rows_; }

  /// Puts some rows in `tile.sparse`.
  template <class T>
  void load(IndexSpan rows, PointTile<T>& tile) const;

  /// Panels of the plan's number of features. `features` gives each place its own there, or a
  /// negative number to leave it out. If it is empty, each place is its own.
  template <class T>
  Buffer<T> panels(IndexSpan chosen, std::span<const Feature> features, Team& team) const;

  void request(IndexSpan rows) const override;
  Index float32_additions(Index i) const override;
  void multiply(IndexSpan rows, simd::Panels<double> panels, simd::Tile<double> out) const override;
  void add_outer_products(IndexSpan rows, ValueSpan factors, double* sum,
                          Team& team) const override;

 private:
  std::unique_ptr<Columns<float>> pack_as(float type, IndexSpan chosen, Packing packing,
                                          Team& team) const override;
  std::unique_ptr<Columns<double>> pack_as(double type, IndexSpan chosen, Packing packing,
                                           Team& team) const override;
  void for_each_run(IndexSpan rows, const RunVisitor& visit) const override;

  SparseRows rows_;
};

}  // namespace pysvm
