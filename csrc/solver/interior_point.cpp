#include "solver/interior_point.hpp"

#include "linalg/cholesky.hpp"
#include "solver/barrier.hpp"

namespace pysvm {
namespace {

/// Steps stop this share of the way to the boundary.
constexpr double boundary_share = 0.995;
/// A step this short has jammed against the boundary.
constexpr double least_length = 1e-8;
/// The relative complementarity at which it is clear which variables are at their bounds.
constexpr double accuracy = 1e-11;
/// A smaller margin is lost in rounding.
constexpr double least_margin = 1e-10;
/// Keeps the normal equations positive definite in spite of their rounding error.
constexpr double ridge = 64 * roundoff<double>;

/// What a pass over a range of the variables adds up. Chunks are fixed, so sums have a fixed order.
struct Chunk {
  Index first = 0;
  Index last = 0;
  Buffer<double> vectors;  // Z' D^-1 times each group's indicator, then the right-hand side
  PerGroup group_flexibilities{};
  PerGroup group_sides{};
  double crowding = 0;          // the inverse of the longest step that stays inside
  double complementarity[3]{};  // after a step of length a: the coefficients of 1, a and a^2
  double largest = 0;
};

/// The variables of a chunk that can move, their rows of Z, and a number for each.
struct Batch {
  Indices variables;
  Indices points;
  Values numbers;
};

class InteriorPoint {
 public:
  InteriorPoint(const RowMatrix& z, IndexSpan points, const Problem& problem,
                const SolverPlan& plan, Team& team)
      : z_(&z),
        points_(points),
        problem_(&problem),
        plan_(&plan),
        team_(&team),
        width_(z.width()),
        stride_(z.stride()),
        sides_(problem.epsilon > 0 ? 2 : 1),
        pieces_(piece_count(problem)),
        guesses_(pieces_.size()),
        scores_(problem.target.first(problem.size())),
        score_steps_(problem.size()),
        system_(width_ + problem.groups),
        w_(width_),
        step_(stride_ + most_groups, 0.0) {
    const Index n = problem.size();
    for (Index v = 0; v < n; ++v) {
      for (int side = 0; side < sides_ && problem.limit[v] > 0; ++side, ++piece_count_) {
        start_piece(v, side);
      }
    }
    const Index length = std::max(tuning.algorithm.least_interior_chunk,
                                  ceil_div(n, tuning.algorithm.most_interior_chunks));
    for (Index first = 0; first < n; first += length) {
      chunks_.push_back({first, std::min(n, first + length), z.zero_vectors(most_groups + 1)});
    }
    const Index fitting = tuning.memory.partial_system_bytes / (width_ * stride_ * size_of<double>);
    partial_sums_.resize(std::clamp<Index>(fitting, 1, std::ssize(chunks_)));
  }

  /// Takes one step, and tells whether another would help.
  bool iterate() {
    aim_.reset();
    if (!factor()) return false;
    const Step guess = find_step();
    const double count = real(2 * piece_count_);
    aim_ = Aim{guess.before / count * std::pow(guess.after / guess.before, 3), guess.length};
    for_chunks(plan_->pass_cycles, [&](Chunk& chunk, Batch& batch) { set_side(chunk, batch); });
    const Step step = find_step();
    if (!(step.length > least_length && step.after < infinity)) return false;
    take_step(step.length);
    infeasibility_ *= 1 - step.length;
    return step.after / count > accuracy * largest_ * scale() || infeasibility_ > accuracy;
  }

  /// Ends the method.
  Values snapped() {
    Values beta = std::move(score_steps_);
    for (Index v = 0; v < problem_->size(); ++v) {
      beta[v] = 0;
      for (int side = 0; side < sides_ && problem_->limit[v] > 0; ++side) {
        beta[v] += piece(v, side).snapped(largest_ / scale());
      }
    }
    return beta;
  }

 private:
  struct Step {
    double length;
    double before;  ///< The complementarity.
    double after;
  };

  /// The size of the scores that matter.
  double scale() const {
    if (!problem_->scale_is_margin) return problem_->scale;
    return std::clamp(std::abs(margin_between(biases_)), least_margin, 1.0);
  }

  /// Side 0 is the whole variable, or its positive side. It has the corrector's aims, once known.
  Piece piece(Index v, int side) const {
    const double lower = sides_ == 2 && side == 0 ? 0 : problem_->lower(v);
    const double upper = side == 1 ? 0 : problem_->upper(v);
    const double score = scores_[v] + (side == 0 ? -problem_->epsilon : problem_->epsilon);
    Piece piece = Piece::load(pieces_[v * sides_ + side], lower, upper, score, problem_->scale);
    if (aim_) piece.correct(*aim_, guesses_[v * sides_ + side] * piece.slack());
    return piece;
  }

  void start_piece(Index v, int side) {
    pieces_[v * sides_ + side].nearest = problem_->limit[v] / 2;
    Piece start = piece(v, side);
    start.above = start.below = (start.upper - start.lower) / 2;
    start.lower_multiplier = problem_->scale + std::max(0.0, -start.score);
    start.upper_multiplier = problem_->scale + std::max(0.0, start.score);
    pieces_[v * sides_ + side] = start.store(problem_->scale);
  }

  Batch batch_of(const Chunk& chunk) const {
    Batch batch;
    batch.variables = indices_where(chunk.last - chunk.first,
                                    [&](Index k) { return problem_->limit[chunk.first + k] > 0; });
    for (Place& v : batch.variables) v += static_cast<Place>(chunk.first);
    batch.points = take(points_, batch.variables);
    batch.numbers.resize(batch.variables.size());
    return batch;
  }

  template <class Pass>
  void for_chunks(double cycles_each, Pass pass) {
    const double cycles = (tuning.costs.interior_pass + cycles_each) * real(piece_count_);
    team_->for_each(std::ssize(chunks_), cycles, [&](Index c) {
      Batch batch = batch_of(chunks_[c]);
      pass(chunks_[c], batch);
    });
  }

  /// Sets a chunk's share of B' (x + D^-1 g). If asked, it lists the variables' flexibilities.
  void set_side(Chunk& chunk, Batch& batch, double* flexibilities = nullptr) {
    PerGroup sums{};
    for (Index k = 0; k < std::ssize(batch.variables); ++k) {
      const Index v = batch.variables[k];
      double term = 0;
      for (int side = 0; side < sides_; ++side) {
        const Piece p = piece(v, side);
        term += p.value() + p.step(0);
        if (flexibilities != nullptr) flexibilities[k] += p.flexibility();
      }
      batch.numbers[k] = term;
      sums[problem_->group(v)] += term;
    }
    chunk.group_sides = sums;
    std::fill_n(&chunk.vectors[most_groups * stride_], stride_, 0.0);
    z_->add_to(&chunk.vectors[most_groups * stride_], batch.points, batch.numbers);
  }

  /// Adds a chunk's share of Z' D^-1 Z to `sum`, and sets its share of the rest of the system.
  void add_chunk(Chunk& chunk, double* sum) {
    Batch batch = batch_of(chunk);
    Values flexibilities(batch.variables.size());
    set_side(chunk, batch, flexibilities.data());
    z_->add_outer_products(batch.points, flexibilities, sum, *team_);
    std::fill_n(chunk.vectors.data(), problem_->groups * stride_, 0.0);
    for (int g = 0; g < problem_->groups; ++g) {
      for (Index k = 0; k < std::ssize(flexibilities); ++k) {
        batch.numbers[k] = problem_->group(batch.variables[k]) == g ? flexibilities[k] : 0;
      }
      z_->add_to(&chunk.vectors[g * stride_], batch.points, batch.numbers);
      chunk.group_flexibilities[g] = total(batch.numbers);
    }
  }

  /// Threads take a partial sum each, or share the products of a wide one.
  void add_up_chunks() {
    const Index parts = std::ssize(partial_sums_);
    team_->for_each(parts, (tuning.costs.interior_pass + plan_->outer_cycles) * real(piece_count_),
                    [&](Index part) {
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
        if (i >= width_) row[i] += chunk.group_flexibilities[i - width_];
        for (int g = 0; g < groups && i < width_; ++g) {
          row[width_ + g] += chunk.vectors[g * stride_ + i];
        }
      }
      row[i] = row[i] * (1 + ridge) + (i < width_ ? 1 : 0);
    }
    return system_.factor(*team_);
  }

  /// Solves for dy, and leaves it in `step_`: w's part padded as a vector, then the biases.
  void solve_for_normal() {
    const int groups = problem_->groups;
    Values side(width_ + groups);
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

  void measure_step(Chunk& chunk, Batch& batch) {
    z_->project(batch.points, step_.data(), batch.numbers.data());
    double crowding = 0;
    double terms[3] = {};
    for (Index k = 0; k < std::ssize(batch.variables); ++k) {
      const Index v = batch.variables[k];
      score_steps_[v] = -(batch.numbers[k] + step_[stride_ + problem_->group(v)]);
      for (int side = 0; side < sides_; ++side) {
        const Piece p = piece(v, side);
        const double step = p.step(score_steps_[v]);
        const double lower = p.lower_step(step);
        const double upper = p.upper_step(step);
        crowding = std::max({crowding, -step * p.per_above, step * p.per_below,
                             -lower / p.lower_multiplier, -upper / p.upper_multiplier});
        terms[0] += p.above * p.lower_multiplier + p.below * p.upper_multiplier;
        terms[1] +=
            p.above * lower + p.below * upper + step * (p.lower_multiplier - p.upper_multiplier);
        terms[2] += step * (lower - upper);
        if (!aim_) {
          guesses_[v * sides_ + side] =
              static_cast<float>(step * std::max(p.per_above, p.per_below));
        }
      }
    }
    chunk.crowding = crowding;
    std::copy_n(terms, 3, chunk.complementarity);
  }

  Step find_step() {
    solve_for_normal();
    for_chunks(plan_->pass_cycles, [&](Chunk& chunk, Batch& batch) { measure_step(chunk, batch); });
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
    for_chunks(0, [&](Chunk& chunk, const Batch& batch) {
      double largest = 0;
      for (const Index v : batch.variables) {
        for (int side = 0; side < sides_; ++side) {
          Piece p = piece(v, side);
          p.advance(p.step(score_steps_[v]), length);
          pieces_[v * sides_ + side] = p.store(problem_->scale);
          largest = std::max(largest, std::abs(p.value()));
        }
        scores_[v] += length * score_steps_[v];
      }
      chunk.largest = largest;
    });
    for (Index i = 0; i < width_; ++i) w_[i] += length * step_[i];
    for (int g = 0; g < problem_->groups; ++g) biases_[g] += length * step_[stride_ + g];
    largest_ = 0;
    for (const Chunk& chunk : chunks_) largest_ = std::max(largest_, chunk.largest);
  }

  const RowMatrix* z_;
  IndexSpan points_;
  const Problem* problem_;
  const SolverPlan* plan_;
  Team* team_;
  Index width_;
  Index stride_;
  int sides_;
  Index piece_count_ = 0;  // of those that can move
  Vec<StoredPiece> pieces_;
  Vec<float> guesses_;  // the predictor's steps, in units of the smaller slack
  Values scores_;
  Values score_steps_;
  std::optional<Aim> aim_;  // the corrector's
  Vec<Chunk> chunks_;
  Vec<Buffer<double>> partial_sums_;
  Cholesky system_;
  Values w_;
  PerGroup biases_{};
  Buffer<double> step_;
  double largest_ = 0;        // the largest |x|
  double infeasibility_ = 1;  // the share that remains of the start's
};

}  // namespace

std::optional<Values> interior_point_start(const RowMatrix& z, IndexSpan points,
                                           const Problem& problem, const SolverPlan& plan,
                                           Context& context) {
  note("interior point");
  InteriorPoint method(z, points, problem, plan, context.team);
  for (int iteration = 0; iteration < tuning.algorithm.most_interior_iterations && method.iterate();
       ++iteration) {
    context.team.check_in();
    if (context.is_late()) return {};
  }
  Values beta = method.snapped();
  make_feasible(problem, problem.sums, beta);
  return beta;
}

}  // namespace pysvm
