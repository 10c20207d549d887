// The sweep kernel, for interleaved systems so many that each can have a thread. It reads them twice, but has no tree
// to wait for and few operations a row.
//
// A thread eliminates down its system, and keeps only a checkpoint every few rows: the equations that are still open
// there. On the way back it repeats each stretch from its checkpoint, with the pivot equations in registers.
//
// On the way down it equilibrates the rows and weighs the evidence against that (evidence.cuh). If the evidence wins,
// it starts again.
#include "banded/kernels/scaling.cuh"
#include "banded/kernels/segment.cuh"

namespace sparse::banded {
namespace {

template <class S>
struct SweepKernel {
  using T = typename S::T;
  using Row = typename S::Row;
  using Separator = typename S::Separator;
  using Scaling = banded::Scaling<S>;
  static constexpr int kThreads = 64;
  static constexpr int kBlocksPerMultiprocessor = (sizeof(T) == 4 ? 512 : 256) / kThreads;
  static constexpr int kHalf = S::kHalf;
  static constexpr int kSep = S::kSep;
  static constexpr int kRows = stretch_rows(kHalf, sizeof(T), kIsComplex<T>);

  /// Columns for the next kSep unknowns and the right-hand side.
  using Open = Registers<Registers<T, kHalf>, kSep + 1>;
  using Pivot = Registers<T, kSep + 1>;

  Operands operands;
  int64_t rows;
  int64_t systems;
  int64_t stretches;
  T* checkpoints;
  uint8_t* singular;

  /// Rows past the end are those of the identity.
  template <int kCount>
  SPARSE_DEVICE Registers<Row, kCount> fetch(int64_t member, int64_t column, int64_t first) const {
    Registers<Row, kCount> result;
    const auto left = static_cast<int>(std::min<int64_t>(rows - first, kCount + kHalf));
    SPARSE_UNROLL
    for (int input = 0; input < kSep + 2; ++input) {
      const int diagonal = input <= kSep ? input - kHalf : 0;
      const T* next = operands.inputs[input].template at<T>(member, first, column);
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i, next = pin(next + operands.inputs[input].row_stride)) {
        const bool exists = i + std::max(diagonal, 0) < left && (i + diagonal >= 0 || first > 0);
        result[i][input] = exists ? load(next) : input == kHalf ? one<T>() : T{};
      }
    }
    return result;
  }

  /// Returns whether they are worth weighing, which even rows are not. Those past the end do not count.
  template <int kCount>
  SPARSE_DEVICE bool scale_rows(Registers<Row, kCount>& given, int64_t first, bool equilibrates) const {
    const auto left = static_cast<int>(std::min<int64_t>(rows - first, kCount + kHalf));
    typename Scaling::SizeRange sizes;
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (i == 0 || i < left) sizes.add(given[i]);
    }
    if (sizes.is_even()) {
      given = times(sizes.common_scale(equilibrates), given);
      return false;
    }
    SPARSE_UNROLL
    for (Row& row : given.item) row = Scaling::scaled(row, equilibrates);
    return Scaling::kMatters;
  }

  SPARSE_DEVICE Evidence evidence_of(int64_t member, int64_t column, int64_t first, int count) const {
    // The pins keep addresses for this rare work from being held in registers all the time.
    const System<S> system{operands, pin(member), pin(column), rows, false};
    return Weighing<S>::evidence(system, first, static_cast<int>(std::min<int64_t>(count, rows - first)),
                                 [&](int r, int offset) { return system.size_at(first + r, offset); });
  }

  /// Takes in a row, and eliminates the first unknown. Returns whether that broke down.
  static SPARSE_DEVICE bool extend(Open& open, const Row& row, Pivot& pivot) {
    const auto stack = [](const Registers<T, kHalf>& old, T added) {
      return generate<kHalf + 1>([&](int i) { return i < kHalf ? old[i] : added; });
    };
    const auto leading = stack(open[0], row[0]);
    const auto columns = generate<kSep + 1>(
        [&](int j) { return j == kSep - 1 ? stack({}, row[kSep]) : stack(open[std::min(j + 1, +kSep)], row[j + 1]); });
    return eliminate<S::kMethod>(
        leading, columns, [](int) { return false; }, pivot, open);
  }

  template <class Visit>
  SPARSE_DEVICE void for_checkpoint(int64_t stretch, int64_t system, Open& open, Visit visit) const {
    T* next = checkpoints + stretch * (kSep + 1) * kHalf * systems + system;
    SPARSE_UNROLL
    for (int k = 0; k < (kSep + 1) * kHalf; ++k, next += systems) visit(next, open[k / kHalf][k % kHalf]);
  }

  static SPARSE_DEVICE Open first_equations(const Registers<Row, kHalf>& first_rows) {
    Open open{};
    SPARSE_UNROLL
    for (int r = 0; r < kHalf; ++r) {
      const Row& row = first_rows[r];
      SPARSE_UNROLL
      for (int j = 0; j <= kHalf + r; ++j) open[j][r] = row[j + kHalf - r];
      open[kSep][r] = row[kSep + 1];
    }
    return open;
  }

  /// Goes up a stretch from its last `row`, whose unknown belongs at x. `later` has the kSep unknowns found last.
  SPARSE_DEVICE void substitute(const Pivot* pivots, Separator& later, T* x, int64_t row) const {
    SPARSE_UNROLL
    for (int r = kRows - 1; r >= 0; --r, --row, x -= operands.x.row_stride) {
      T value = pivots[r][kSep];
      SPARSE_UNROLL
      for (int j = kSep - 1; j >= 0; --j) value = value - pivots[r][j] * later[j];
      later = generate<kSep>([&](int j) { return j == 0 ? value : later[j - 1]; });
      if (row < rows) store(x, later[kHalf]);
    }
  }

  /// Returns false, with x untouched, if it equilibrates rows that should not be.
  SPARSE_DEVICE bool solve(int64_t system, bool equilibrates) const {
    const int64_t member = divide(system, operands.x.cols);
    const int64_t column = system - member * operands.x.cols;
    auto first_rows = fetch<kHalf>(member, column, 0);
    Evidence evidence = scale_rows(first_rows, 0, equilibrates) ? evidence_of(member, column, 0, kHalf) : Evidence{};
    Open open = first_equations(first_rows);

    // A stretch reads kHalf rows into the next, which has by then written its x. So x is written that many rows late.
    Separator later{};
    bool broke_down = false;
    SPARSE_NO_UNROLL
    for (int64_t turn = 1 - stretches; turn < stretches; ++turn) {
      const int64_t stretch = stretches - 1 - (turn < 0 ? -turn : turn);
      const int64_t first = stretch * kRows + kHalf;
      auto input = fetch<kRows>(member, column, first);
      if (turn < 0) for_checkpoint(stretch, system, open, [](T* place, T& value) { store(place, value); });
      if (turn > 0) for_checkpoint(stretch, system, open, [](T* place, T& value) { value = load(place); });
      const bool is_worth_weighing = scale_rows(input, first, equilibrates) && equilibrates && turn <= 0;
      Pivot pivots[kRows];
      SPARSE_UNROLL
      for (int r = 0; r < kRows; ++r) broke_down = extend(open, input[r], pivots[r]) || broke_down;
      if (is_worth_weighing) evidence = evidence + evidence_of(member, column, first, kRows);
      if (turn < 0) continue;
      if (equilibrates && !evidence.equilibrates(rows)) return false;
      substitute(pivots, later, operands.x.at<T>(member, first + kRows - 1, column), first + kRows - 1);
    }
    SPARSE_UNROLL
    for (int r = 0; r < kHalf; ++r) {
      if (r < rows) store(operands.x.at<T>(member, r, column), later[r]);
    }
    if (singular) singular[system] = broke_down;
    return true;
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t system = block * kThreads + thread_index();
    if (system >= systems) return;
    // The pins keep the compiler from copying the code for each attempt, or from holding what both have in common.
    int attempt = 0;
    while (!solve(pin(system), pin(attempt) == 0)) ++attempt;
  }
};

struct Sweep final : Executor {
  Sweep(Context& context, const Problem& given)
      : p(given),
        stretches(ceil_div(p.rows, stretch_rows(p.half, info(p.type).bytes, info(p.type).complex))),
        checkpoints(context, (stretches - 1) * p.systems * (2 * p.half + 1) * p.half * info(p.type).bytes) {}

  void run(const Queue& queue, const Operands& operands, uint8_t* const& singular) const override {
    with_scheme(p, [&]<class S>(S) {
      auto* saved = reinterpret_cast<typename S::T*>(checkpoints.data());
      launch(queue, ceil_div(p.systems, SweepKernel<S>::kThreads), 0,
             SweepKernel<S>{operands, p.rows, p.systems, stretches, saved, singular});
    });
  }

  Problem p;
  int64_t stretches;
  Bytes checkpoints;
};

std::optional<Estimate> estimate(const Problem& p) {
  if (p.periodic) return {};
  const int64_t systems = p.systems / p.device.multiprocessors;
  if (!p.interleaved || systems < p.policy.sweep_systems) return kUnsuited;
  const bool beats_one_pass =
      p.half == 2 || (p.method != Method::no_pivoting && systems >= p.policy.sweep_systems_for_one_pass);
  return Estimate{beats_one_pass ? 0.5 : 1.5};
}

}  // namespace

Candidate sweep() { return {"sweep", Serves::both, estimate, Candidate::construct<Sweep>}; }

}  // namespace sparse::banded
