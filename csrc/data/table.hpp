// The table layout: points whose dot products are looked up.
#pragma once

#include "data/points.hpp"

namespace pysvm {

class TablePoints final : public Points {
 public:
  /// Borrows a dense matrix, whose row i has the products of point i.
  explicit TablePoints(const Matrix& table);
  /// Computes all the dot products of `vectors`, in float64. Borrows their matrix's data.
  TablePoints(const Vectors& vectors, Team& team);

  const Matrix& table() const { return table_; }
  Index float32_additions(Index /*i*/) const override { return 0; }

 private:
  std::unique_ptr<Columns<float>> pack_as(float type, IndexSpan chosen, Packing packing,
                                          Team& team) const override;
  std::unique_ptr<Columns<double>> pack_as(double type, IndexSpan chosen, Packing packing,
                                           Team& team) const override;

  Buffer<double> dots_;
  Matrix table_;
};

}  // namespace pysvm
