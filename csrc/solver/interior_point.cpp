#include "solver/interior_point.hpp"

#include "kernel/outer_products.hpp"
#include "solver/cholesky.hpp"

namespace pysvm {
namespace {

using Vector = std::vector<double>;

constexpr int usual_iterations = 25;
constexpr int most_iterations = 100;
/// Steps stop this share of the way to the boundary.
constexpr double boundary_share = 0.995;
/// The relative complementarity at which it is clear which variables are at their bounds.
constexpr double accuracy = 1e-11;
/// Enough to share among threads. Partial sums of the normal equations have this much memory.
constexpr Index most_chunks = 64;
constexpr Index partial_sum_bytes = 16 * megabyte;
/// Keeps the normal equations positive definite in spite of their rounding error.
constexpr double ridge = 64 * roundoff<double>;

/// Whether there is memory for the normal equations: two matrices of width * width. Beyond a
/// fixed allowance, they must be smaller than the data, and few pairs of classes may need them.
bool has_room(const Points& points, Index variables) {
  constexpr Index always_narrow_enough = 1024;
  const FeatureSpace& space = points.space();
  return space.width <= always_narrow_enough ||
         (space.layout == Layout::dense && 2 * space.width <= points.size() &&
          2 * variables > points.size());
}

/// A variable with a smooth cost: all of beta[v], or one side of zero if epsilon puts a kink there.
struct Piece {
  Index variable;
  double lower;
  double above;        ///< x - lower
  double below;        ///< upper - x
  double lower_price;  ///< The multipliers of the two bounds.
  double upper_price;
  double score;  ///< The piece's target, less B y.
  // The step, and the products of slack and price that it aims for.
  double step = 0;
  double score_step = 0;
  double lower_aim = 0;
  double upper_aim = 0;

  /// 1 / D
  double flexibility() const { return above * below / (lower_price * below + upper_price * above); }
  /// g
  double pull() const { return score + (lower_aim * below - upper_aim * above) / (above * below); }
  double lower_price_step() const { return (lower_aim - lower_price * step) / above - lower_price; }
  double upper_price_step() const { return (upper_aim + upper_price * step) / below - upper_price; }
};

/// What a pass over a chunk of the pieces adds up. Chunks are fixed, so sums have a fixed order.
struct Chunk {
  std::span<Piece> pieces;
  Indices points;
  Buffer<double> vectors;  // Z' D^-1 times each group's indicator, then the right-hand side
  PerGroup group_weights{};
  PerGroup group_sides{};
  double crowding = 0;          // the inverse of the longest step that stays inside
  double complementarity[3]{};  // after a step of length a: the coefficients of 1, a and a^2
  double largest = 0;
};

class InteriorPoint {
 public:
  InteriorPoint(const KernelMatrix& matrix, IndexSpan points, const Problem& problem)
      : matrix_(&matrix),
        data_(&matrix.points()),
        problem_(&problem),
        width_(data_->space().width),
        stride_(data_->vector_length()),
        system_(width_ + problem.groups),
        w_(width_),
        step_(stride_ + most_groups, 0.0) {
    for (Index v = 0; v < problem.size(); ++v) {
      const bool kinked = problem.epsilon > 0;
      add_piece(v, kinked ? 0 : problem.lower[v], problem.upper[v],
                problem.target[v] - problem.epsilon);
      if (kinked) add_piece(v, problem.lower[v], 0, problem.target[v] + problem.epsilon);
    }
    const Index n = std::ssize(pieces_);
    const Index length = std::max<Index>(1024, ceil_div(n, most_chunks));
    for (Index first = 0; first < n; first += length) {
      Chunk& chunk = chunks_.emplace_back();
      chunk.pieces = std::span(pieces_).subspan(first, std::min(length, n - first));
      for (const Piece& piece : chunk.pieces) chunk.points.push_back(points[piece.variable]);
      chunk.vectors = Buffer<double>((most_groups + 1) * stride_);
    }
    const Index fitting =
        std::max<Index>(1, partial_sum_bytes / (width_ * stride_ * size_of<double>));
    partial_sums_.resize(std::min(fitting, std::ssize(chunks_)));
  }

  /// Takes one step, and tells whether another would help.
  bool iterate() {
    if (!factor()) return false;
    const Step guess = find_step();
    const double before = guess.complementarity_before;
    const auto count = static_cast<double>(2 * pieces_.size());
    const double aim = before / count * std::pow(guess.complementarity_after / before, 3);
    for_chunks(0, [&](Chunk& chunk) {
      for (Piece& piece : chunk.pieces) {
        const double lower_error = piece.step * piece.lower_price_step();
        const double upper_error = -piece.step * piece.upper_price_step();
        // After a short guess the second-order term is not to be trusted in full.
        piece.lower_aim = aim - guess.length * lower_error;
        piece.upper_aim = aim - guess.length * upper_error;
      }
    });
    const auto [length, unused, after] = find_step();
    if (!(length > 1e-8 && after < infinity)) return false;
    take_step(length);
    infeasibility_ *= 1 - length;
    return after / count > accuracy * largest_ * problem_->scale || infeasibility_ > accuracy;
  }

  Vector snapped() const {
    Vector beta(problem_->size());
    for (const Piece& piece : pieces_) {
      // Of a slack and its price, the one that is relatively smaller tends to zero.
      const double ratio = largest_ / problem_->scale;
      const bool at_lower = piece.above < ratio * piece.lower_price && piece.above < piece.below;
      const bool at_upper = !at_lower && piece.below < ratio * piece.upper_price;
      const double top =
          piece.lower < 0 && problem_->epsilon > 0 ? 0 : problem_->upper[piece.variable];
      if (at_lower || at_upper) {
        beta[piece.variable] += at_lower ? piece.lower : top;
      } else {
        beta[piece.variable] +=
            piece.above < piece.below ? piece.lower + piece.above : top - piece.below;
      }
    }
    return beta;
  }

 private:
  struct Step {
    double length;
    double complementarity_before;
    double complementarity_after;
  };

  void add_piece(Index v, double lower, double upper, double target) {
    if (!(lower < upper)) return;
    const double half = (upper - lower) / 2;
    const double price = problem_->scale;
    pieces_.push_back({v, lower, half, half, price + std::max(0.0, -target),
                       price + std::max(0.0, target), target});
  }

  int group(const Piece& piece) const { return problem_->group[piece.variable]; }

  /// x, from whichever bound is at zero, so that a small x keeps its digits.
  double value(const Piece& piece) const {
    const bool ends_at_zero =
        piece.lower < 0 && (problem_->epsilon > 0 || problem_->upper[piece.variable] == 0);
    return ends_at_zero ? -piece.below : piece.lower + piece.above;
  }

  template <class Pass>
  void for_chunks(double cycles_each, Pass pass) {
    matrix_->team().for_each(std::ssize(chunks_),
                             (30 + cycles_each) * static_cast<double>(pieces_.size()),
                             [&](Index c) { pass(chunks_[c]); });
  }

  /// Adds a chunk's share of Z' D^-1 Z to `sum`, and sets its share of the groups' columns.
  void add_chunk(Chunk& chunk, double* sum) {
    Vector weights;
    for (const Piece& piece : chunk.pieces) weights.push_back(piece.flexibility());
    add_outer_products(*data_, chunk.points, weights, sum, matrix_->team());
    std::fill_n(chunk.vectors.data(), problem_->groups * stride_, 0.0);
    for (int g = 0; g < problem_->groups; ++g) {
      Vector own = weights;
      for (Index k = 0; k < std::ssize(own); ++k) own[k] *= group(chunk.pieces[k]) == g ? 1 : 0;
      data_->add_to(&chunk.vectors[g * stride_], chunk.points, own);
      chunk.group_weights[g] = std::accumulate(own.begin(), own.end(), 0.0);
    }
  }

  /// Threads take a partial sum each, or share the products of a wide one.
  void add_up_chunks() {
    const Index parts = std::ssize(partial_sums_);
    const double cycles = outer_product_cycles(*data_) * static_cast<double>(pieces_.size());
    matrix_->team().for_each(parts, cycles, [&](Index part) {
      double* sum = partial_sums_[part].reserve(width_ * stride_);
      std::fill_n(sum, width_ * stride_, 0.0);
      for (Index c = part; c < std::ssize(chunks_); c += parts) {
        add_chunk(chunks_[c], sum);
      }
    });
  }

  bool factor() {
    const int groups = problem_->groups;
    add_up_chunks();
    for (Index i = 0; i < width_ + groups; ++i) {
      double* row = system_.row(i);
      std::fill(row + i, row + width_ + groups, 0.0);
      for (const Buffer<double>& sum : partial_sums_) {
        for (Index j = i; j < width_; ++j) row[j] += sum[i * stride_ + j];
      }
      for (const Chunk& chunk : chunks_) {
        if (i >= width_) row[i] += chunk.group_weights[i - width_];
        for (int g = 0; g < groups && i < width_; ++g) {
          row[width_ + g] += chunk.vectors[g * stride_ + i];
        }
      }
      row[i] = row[i] * (1 + ridge) + (i < width_ ? 1 : 0);
    }
    return system_.factor(matrix_->team());
  }

  /// Solves for dy, and leaves it in `step_`: w's part padded as a vector, then the levels.
  void solve_for_weights() {
    const int groups = problem_->groups;
    for_chunks(data_->pass_cycles(), [&](Chunk& chunk) {
      Vector weights;
      chunk.group_sides = {};
      for (const Piece& piece : chunk.pieces) {
        weights.push_back(value(piece) + piece.flexibility() * piece.pull());
        chunk.group_sides[group(piece)] += weights.back();
      }
      std::fill_n(&chunk.vectors[most_groups * stride_], stride_, 0.0);
      data_->add_to(&chunk.vectors[most_groups * stride_], chunk.points, weights);
    });
    Vector side(width_ + groups);
    for (const Chunk& chunk : chunks_) {
      for (Index i = 0; i < width_; ++i) side[i] += chunk.vectors[most_groups * stride_ + i];
      for (int g = 0; g < groups; ++g) side[width_ + g] += chunk.group_sides[g];
    }
    for (Index i = 0; i < width_; ++i) side[i] -= w_[i];
    for (int g = 0; g < groups; ++g) side[width_ + g] -= problem_->sums[g];
    system_.solve(side.data());
    std::copy_n(side.begin(), width_, step_.data());
    std::copy_n(side.begin() + width_, groups, &step_[stride_]);
  }

  Step find_step() {
    solve_for_weights();
    for_chunks(data_->pass_cycles(), [&](Chunk& chunk) {
      Vector change(chunk.points.size());
      data_->project(chunk.points, step_.data(), change.data());
      double crowding = 0;
      double terms[3] = {};
      for (Index k = 0; k < std::ssize(change); ++k) {
        Piece& p = chunk.pieces[k];
        p.score_step = -(change[k] + step_[stride_ + group(p)]);
        p.step = p.flexibility() * (p.pull() + p.score_step);
        const double lower = p.lower_price_step();
        const double upper = p.upper_price_step();
        crowding = std::max({crowding, -p.step / p.above, p.step / p.below, -lower / p.lower_price,
                             -upper / p.upper_price});
        terms[0] += p.above * p.lower_price + p.below * p.upper_price;
        terms[1] += p.above * lower + p.below * upper + p.step * (p.lower_price - p.upper_price);
        terms[2] += p.step * (lower - upper);
      }
      chunk.crowding = crowding;
      std::copy_n(terms, 3, chunk.complementarity);
    });
    double crowding = boundary_share;
    double terms[3] = {};
    for (const Chunk& chunk : chunks_) {
      crowding = std::max(crowding, chunk.crowding);
      for (int k = 0; k < 3; ++k) terms[k] += chunk.complementarity[k];
    }
    const double length = boundary_share / crowding;
    return {length, terms[0], std::max(0.0, terms[0] + length * (terms[1] + length * terms[2]))};
  }

  void take_step(double length) {
    for_chunks(0, [&](Chunk& chunk) {
      double largest = 0;
      for (Piece& piece : chunk.pieces) {
        piece.lower_price += length * piece.lower_price_step();
        piece.upper_price += length * piece.upper_price_step();
        piece.above += length * piece.step;
        piece.below -= length * piece.step;
        piece.score += length * piece.score_step;
        piece.lower_aim = piece.upper_aim = 0;
        largest = std::max(largest, std::abs(value(piece)));
      }
      chunk.largest = largest;
    });
    for (Index i = 0; i < width_; ++i) w_[i] += length * step_[i];
    largest_ = 0;
    for (const Chunk& chunk : chunks_) largest_ = std::max(largest_, chunk.largest);
  }

  const KernelMatrix* matrix_;
  const Points* data_;
  const Problem* problem_;
  Index width_;
  Index stride_;
  std::vector<Piece> pieces_;
  std::vector<Chunk> chunks_;
  std::vector<Buffer<double>> partial_sums_;
  Cholesky system_;
  Vector w_;
  Buffer<double> step_;
  double largest_ = 0;        // the largest |x|
  double infeasibility_ = 1;  // the share that remains of the start's
};

}  // namespace

double interior_point_cycles(const KernelMatrix& matrix, const Problem& problem) {
  const Points& points = matrix.points();
  if (!matrix.has_explicit_weights() || !has_room(points, problem.size())) return infinity;
  const auto pieces = static_cast<double>(problem.size() * (problem.epsilon > 0 ? 2 : 1));
  const double each = 200 + 150 * points.space().dot_cycles + outer_product_cycles(points);
  return usual_iterations * (pieces * each + std::pow(points.space().width, 3) / 30);
}

std::optional<std::vector<double>> interior_point_start(const KernelMatrix& matrix,
                                                        IndexSpan points, const Problem& problem,
                                                        Team::Clock::time_point deadline) {
  InteriorPoint method(matrix, points, problem);
  for (int iteration = 0; iteration < most_iterations && method.iterate(); ++iteration) {
    matrix.team().check_in();
    if (Team::Clock::now() > deadline) return {};
  }
  std::vector<double> beta = method.snapped();
  make_feasible(problem, beta);
  return beta;
}

}  // namespace pysvm
