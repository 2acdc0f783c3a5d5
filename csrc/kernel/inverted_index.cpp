#include "kernel/inverted_index.hpp"

namespace pysvm {

template <class T>
InvertedIndex<T>::InvertedIndex(const Points& points, IndexSpan chosen)
    : offsets_(points.space().width + 2) {
  const auto for_each_listed = [&, &rows = points.sparse(), &space = points.space()](auto visit) {
    for (Index j = 0; j < std::ssize(chosen); ++j) {
      for (Index at = rows.offsets[chosen[j]], end = rows.offsets[chosen[j] + 1]; at < end; ++at) {
        const Feature f = rows.features[at];
        if (space.panel_feature(f) == FeatureSpace::uncommon) visit(j, f, rows.values[at]);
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
  // Once the index outgrows the second-level cache, each list would start with a miss.
  const bool looks_ahead = offsets_.back() * size_of<Posting> > megabyte;
  constexpr Index lookahead = 6;
  const Index last = rows.offsets[out.rows] - 1;
  for (Index k = 0; k < out.rows; ++k) {
    T* target = out.values + k * out.stride;
    for (Index at = rows.offsets[k]; at < rows.offsets[k + 1]; ++at) {
      if (looks_ahead) {
        const Index* later = &offsets_[rows.features[std::min(at + lookahead, last)]];
        request_memory(postings_.data() + later[0], postings_.data() + later[1]);
      }
      const T value = rows.values[at];
      const Index* list = &offsets_[rows.features[at]];
      const Posting* next = postings_.data() + list[0];
      const Posting* const end = postings_.data() + list[1];
      // A list's columns all differ, so these sums can be read before any is written.
      for (; end - next >= 4; next += 4) {
        T sums[4];
        for (int p = 0; p < 4; ++p) sums[p] = target[next[p].column] + value * next[p].value;
        for (int p = 0; p < 4; ++p) target[next[p].column] = sums[p];
      }
      for (; next < end; ++next) target[next->column] += value * next->value;
    }
  }
}

template class InvertedIndex<float>;
template class InvertedIndex<double>;

}  // namespace pysvm
