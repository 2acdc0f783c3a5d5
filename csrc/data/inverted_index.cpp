#include "data/inverted_index.hpp"

#include "base/prefetch.hpp"
#include "plan/tuning.hpp"

namespace pysvm {

template <class T>
InvertedIndex<T>::InvertedIndex(const SparsePoints& points, IndexSpan chosen, Team& team)
    : inner_(points.plan().inner), offsets_(points.width() + 2) {
  const auto for_each_listed = [&, &rows = points.rows(), &space = points.space()](auto visit) {
    for (Index j = 0; j < std::ssize(chosen); ++j) {
      if ((j + 1) % tuning.stopping.rows_between_check_ins == 0) team.check_in();
      for (Index at = rows.offsets[chosen[j]], end = rows.offsets[chosen[j] + 1]; at < end; ++at) {
        const Feature f = rows.features[at];
        if (space.common_feature(f) == FeatureSpace::listed) visit(j, f, rows.values[at]);
      }
    }
  };
  // A counting sort. Filling list f moves entry f + 1 from the list's start to its end.
  for_each_listed([&](Index, Feature f, double) { ++offsets_[f + 2]; });
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  postings_ = Buffer<Posting>(offsets_.back());
  for_each_listed([&](Index j, Feature f, double value) {
    postings_[offsets_[f + 1]++] = {static_cast<std::int32_t>(j), static_cast<T>(value)};
  });
}

template <class T>
void InvertedIndex<T>::add_dots(simd::SparseTile<T> rows, simd::Tile<T> out) const {
  switch (inner_) {
    case InnerProduct::plain:
      return add_terms<InnerProduct::plain>(rows, out);
    case InnerProduct::overlap:
      return add_terms<InnerProduct::overlap>(rows, out);
    case InnerProduct::minimum:
      return add_terms<InnerProduct::minimum>(rows, out);
    case InnerProduct::harmonic:
      return add_terms<InnerProduct::harmonic>(rows, out);
  }
}

template <class T>
template <InnerProduct Inner>
void InvertedIndex<T>::add_terms(simd::SparseTile<T> rows, simd::Tile<T> out) const {
  const bool looks_ahead = offsets_.back() * size_of<Posting> > tuning.hardware.cached_index_bytes;
  constexpr Index lookahead = tuning.hardware.lists_ahead;
  const Index last = rows.offsets[out.rows] - 1;
  for (Index k = 0; k < out.rows; ++k) {
    T* target = out.values + k * out.stride;
    for (Index at = rows.offsets[k]; at < rows.offsets[k + 1]; ++at) {
      if (looks_ahead) {
        const Index* later = &offsets_[rows.features[std::min(at + lookahead, last)]];
        request_memory(postings_.data() + later[0], postings_.data() + later[1]);
      }
      const auto term = [value = rows.values[at]](const Posting& posting) {
        return product_term(Inner, value, posting.value);
      };
      const Index* list = &offsets_[rows.features[at]];
      const Posting* next = postings_.data() + list[0];
      const Posting* const end = postings_.data() + list[1];
      // A list's columns all differ, so these sums can be read before any is written.
      for (; end - next >= 4; next += 4) {
        T sums[4];
        for (int p = 0; p < 4; ++p) sums[p] = target[next[p].column] + term(next[p]);
        for (int p = 0; p < 4; ++p) target[next[p].column] = sums[p];
      }
      for (; next < end; ++next) target[next->column] += term(*next);
    }
  }
}

template class InvertedIndex<float>;
template class InvertedIndex<double>;

}  // namespace pysvm
