// Passes over the scores of all the variables, in float64.
#pragma once

#include "simd/rows.hpp"

namespace pysvm::simd::PYSVM_TARGET {

using Lanes = xsimd::batch_bool<double>;

struct ScoreVector {
  Vector<double> up;
  Vector<double> down;
  Lanes can_rise;
  Lanes can_fall;
  Lanes second_group;
};

inline ScoreVector scores_at(const double* residuals, const std::uint8_t* states,
                             const float* errors, const VariableList& list) {
  using Doubles = Vector<double>;
#if XSIMD_WITH_AVX512F
  const Vector<std::int64_t> bits = _mm512_cvtepu8_epi64(_mm_loadu_si64(states));
#else
  const auto bits = Vector<std::int64_t>::load_unaligned(states);
#endif
  const auto lacks = [&](std::int64_t bit) {
    return xsimd::batch_bool_cast<double>((bits & bit) == 0);
  };
  const auto residual = Doubles::load_unaligned(residuals);
  const Doubles above_zero = residual - list.epsilon;
  const Doubles below_zero = residual + list.epsilon;
  ScoreVector scores{xsimd::select(lacks(state::rises_below_zero), above_zero, below_zero),
                     xsimd::select(lacks(state::falls_below_zero), above_zero, below_zero),
                     lacks(state::cannot_rise), lacks(state::cannot_fall),
                     !lacks(state::second_group)};
  if (errors != nullptr) {
    const Doubles error = load_as_doubles(errors) * list.error_factor;
    const Lanes is_known = xsimd::abs(residual) + error < infinite<double>;
    scores.up = xsimd::select(is_known, scores.up + error, Doubles(infinite<double>));
    scores.down = xsimd::select(is_known, scores.down - error, Doubles(-infinite<double>));
  }
  return scores;
}

/// Calls visit(scores, the first one's variable). Lanes past the end can neither rise nor fall.
template <class Visitor>
void for_each_score_vector(const VariableList& variables, Index first, Index last, Visitor visit) {
  const VariableList list = variables;  // the visitor's stores may alias anything else
  for (; first + lanes<double> <= last; first += lanes<double>) {
    visit(scores_at(list.residuals + first, list.states + first,
                    list.errors != nullptr ? list.errors + first : nullptr, list),
          first);
  }
  if (first == last) return;
  double residuals[lanes<double>];
  std::uint8_t states[lanes<double>];
  float errors[lanes<double>];
  for (Index k = 0; k < lanes<double>; ++k) {
    const Index v = smaller(first + k, last - 1);
    residuals[k] = list.residuals[v];
    states[k] = first + k < last ? list.states[v] : state::cannot_rise | state::cannot_fall;
    errors[k] = list.errors != nullptr ? list.errors[v] : 0;
  }
  visit(scores_at(residuals, states, list.errors != nullptr ? errors : nullptr, list), first);
}

PYSVM_FLATTEN inline ScoreLimits extremes(const VariableList& variables) {
  Vector<double> up[2] = {-infinite<double>, -infinite<double>};
  Vector<double> down[2] = {infinite<double>, infinite<double>};
  for_each_score_vector(
      variables, 0, variables.size, [&](const ScoreVector& scores, Index /*first*/) {
        unrolled<2>([&](int g) {
          const Lanes members = g == 0 ? !scores.second_group : scores.second_group;
          up[g] = xsimd::select(members & scores.can_rise & (scores.up > up[g]), scores.up, up[g]);
          down[g] = xsimd::select(members & scores.can_fall & (scores.down < down[g]), scores.down,
                                  down[g]);
        });
      });
  return {{xsimd::reduce_max(up[0]), xsimd::reduce_max(up[1])},
          {xsimd::reduce_min(down[0]), xsimd::reduce_min(down[1])}};
}

PYSVM_FLATTEN inline Index select(const VariableList& variables, const ScoreLimits& limits,
                                  Index first, Index last, Place* out) {
  using Doubles = Vector<double>;
  const Doubles up[2] = {limits.up[0], limits.up[1]};
  const Doubles down[2] = {limits.down[0], limits.down[1]};
  const auto passes = [&](const ScoreVector& scores) {
    return (scores.can_rise & (scores.up >= xsimd::select(scores.second_group, up[1], up[0]))) |
           (scores.can_fall &
            (scores.down <= xsimd::select(scores.second_group, down[1], down[0])));
  };
  if (out == nullptr) {
    Doubles counts(0.0);
    for_each_score_vector(variables, first, last, [&](const ScoreVector& scores, Index /*start*/) {
      counts += xsimd::select(passes(scores), Doubles(1.0), Doubles(0.0));
    });
    return static_cast<Index>(xsimd::reduce_add(counts));
  }
  Index count = 0;
  for_each_score_vector(variables, first, last, [&](const ScoreVector& scores, Index start) {
    const auto mask = passes(scores).mask();
    if (mask == 0) return;
    unrolled<lanes<double>>([&](int k) {
      out[count] = static_cast<Place>(start + k);
      count += static_cast<Index>(mask >> k & 1U);
    });
  });
  return count;
}

}  // namespace pysvm::simd::PYSVM_TARGET
