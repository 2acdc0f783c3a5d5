// For each feature of some sparse points, the list of those that have it.
#pragma once

#include "data/sparse.hpp"

namespace pysvm {

template <class T>
class InvertedIndex {
 public:
  struct Posting {
    std::int32_t column;
    T value;
  };

  /// Column j is points[chosen[j]]. The features that the space keeps in panels are left out.
  InvertedIndex(const SparsePoints& points, IndexSpan chosen, Team& team);

  /// out[i][j] += row i . column j
  void add_dots(simd::SparseTile<T> rows, simd::Tile<T> out) const;

 private:
  template <InnerProduct Inner>
  void add_terms(simd::SparseTile<T> rows, simd::Tile<T> out) const;

  InnerProduct inner_;
  Vec<Index> offsets_;  // feature f's postings are [offsets_[f], offsets_[f + 1])
  Buffer<Posting> postings_;
};

}  // namespace pysvm
