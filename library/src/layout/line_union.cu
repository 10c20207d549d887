// A wave takes one line of the result, and goes through it in windows of 32 block columns a lane. It marks the columns
// that the terms have there in a bitmap, whose set bits are the result's blocks in order. Each window starts at the
// first column that is still to come. The terms need not be sorted, but a long line that is not is read whole for each
// window.
//
// Where the result has few lines, each of several rows, a whole block takes a line, and its waves share the rows out.
#include "core/entry.hpp"
#include "layout/exact_add.cuh"
#include "layout/result.hpp"
#include "primitives/algorithms.hpp"
#include "primitives/for_each.cuh"
#include "primitives/pattern_view.cuh"

namespace sparse {
namespace {

/// Block columns of the result, from `low` up to `high`.
struct Window {
  int64_t low;
  int64_t high;
};

/// One column of one of a term's blocks.
struct Strip {
  int64_t line;
  int64_t entry;
  int j;
  int64_t column;  ///< In single elements.
};

constexpr int kUnionThreads = 256;

/// The threads that take one line: a wave, or a block.
struct Team {
  bool is_block;

  SPARSE_DEVICE int size() const { return is_block ? kUnionThreads : wave_size(); }
  SPARSE_DEVICE int rank() const { return is_block ? thread_index() : lane_index(); }
  SPARSE_DEVICE int waves() const { return size() / wave_size(); }
  SPARSE_DEVICE int wave() const { return rank() / wave_size(); }
  SPARSE_DEVICE void sync() const { is_block ? sync_block() : sync_wave(); }

  /// `scratch` holds a value for each wave.
  SPARSE_DEVICE int64_t least(int64_t value, int64_t* scratch) const {
    for (int mask = 1; mask < wave_size(); mask *= 2) value = std::min(value, shuffle_xor(value, mask));
    if (!is_block) return value;
    if (lane_index() == 0) scratch[wave()] = value;
    sync_block();
    for (int i = 0; i < waves(); ++i) value = std::min(value, scratch[i]);
    sync_block();
    return value;
  }
};

template <class T>
struct UnionKernel {
  static constexpr int kThreads = kUnionThreads;
  static constexpr int kBlocksPerMultiprocessor = 2;
  static constexpr int kSearchedLength = 64;
  static constexpr int64_t kNone = INT64_MAX;

  /// A word of the bitmap, and the set bits in those before it.
  struct Marks {
    uint32_t bits;
    int before;
  };

  struct Shared {
    Marks marks[kThreads];
    int64_t scratch[kThreads / 32];
  };

  Team team;
  BlockRows terms[2];
  int term_count;
  ScalarPair<T> scalars;
  bool scales;
  BlockRows c;
  int64_t rows;  ///< In single elements.
  int64_t cols;
  int64_t* counts;  ///< If not null, gets the blocks of each line, and nothing else is written.
  bool writes_columns;

  SPARSE_DEVICE int64_t least(int64_t value) const { return team.least(value, shared_memory<Shared>()->scratch); }

  /// The lines of a term that have rows in a line of the result.
  SPARSE_DEVICE Range<int64_t> lines_in(const BlockRows& a, int64_t line) const {
    return {divide(line * c.rows, a.rows), divide(std::min((line + 1) * c.rows, rows) - 1, a.rows) + 1};
  }

  /// Gives the first block column of a line, and finds whether all that goes into it is sorted.
  SPARSE_DEVICE int64_t survey(int64_t line, bool& sorted) const {
    int64_t first = kNone;
    bool falls = false;
    for (int t = 0; t < term_count; ++t) {
      const CsrPattern& a = terms[t].pattern;
      const Range<int64_t> lines = lines_in(terms[t], line);
      for (int64_t i = lines.begin + team.wave(); i < lines.end; i += team.waves()) {
        const int64_t begin = row_begin(a, i);
        for (int64_t k = begin + lane_index(); k < row_begin(a, i + 1); k += wave_size()) {
          falls |= column_of(a, k) < column_of(a, k - (k > begin));
          if (column_of(a, k) >= 0) first = std::min(first, column_of(a, k) * terms[t].cols);
        }
      }
    }
    sorted = (team.is_block ? least(!falls) : ballot(falls) == 0) != 0;
    first = least(first);
    return first == kNone ? kNone : divide(first, c.cols);
  }

  /// Calls visit(block column, strip) for a term's strips in a line: all that are in the window, the first after it,
  /// and perhaps others.
  template <class Visit>
  SPARSE_DEVICE void for_each_strip(const BlockRows& a, int64_t line, bool sorted, Window window, Visit visit) const {
    const Range<int64_t> lines = lines_in(a, line);
    for (int64_t i = lines.begin + team.wave(); i < lines.end; i += team.waves()) {
      int64_t begin = row_begin(a.pattern, i);
      int64_t end = row_begin(a.pattern, i + 1);
      if (sorted && end - begin > kSearchedLength) {
        begin = binary_search(begin, end,
                              [&](int64_t k) { return (column_of(a.pattern, k) + 1) * a.cols > window.low * c.cols; });
        end = binary_search(begin, end - 1,
                            [&](int64_t k) { return column_of(a.pattern, k) * a.cols >= window.high * c.cols; }) +
              1;
        end = std::min(end, row_begin(a.pattern, i + 1));
      }
      for (int64_t p = lane_index(); p < (end - begin) * a.cols; p += wave_size()) {
        const int64_t block = a.cols == 1 ? p : divide(p, a.cols);
        const auto j = static_cast<int>(p - block * a.cols);
        const int64_t column = column_of(a.pattern, begin + block) * a.cols + j;
        if (column >= 0 && column < cols)
          visit(c.cols == 1 ? column : divide(column, c.cols), Strip{i, begin + block, j, column});
      }
    }
  }

  /// Fills the team's marks for a window, and gives the first block column after it.
  SPARSE_DEVICE int64_t mark(Marks* marks, int64_t line, bool sorted, Window window) const {
    if (team.wave() == 0) marks[lane_index()].bits = 0;
    team.sync();
    int64_t next = kNone;
    for (int t = 0; t < term_count; ++t) {
      for_each_strip(terms[t], line, sorted, window, [&](int64_t column, const Strip&) {
        if (column >= window.high) next = std::min(next, column);
        const int64_t bit = column - window.low;
        if (bit >= 0 && column < window.high) atomic_or(&marks[bit / 32].bits, 1U << bit % 32);
      });
    }
    team.sync();
    const int own = lane_count(marks[lane_index()].bits);
    int up_to = own;
    for (int step = 1; step < wave_size(); step *= 2) {
      const int earlier = shuffle(up_to, lane_index() - step);
      if (lane_index() >= step) up_to += earlier;
    }
    if (team.wave() == 0) marks[lane_index()].before = up_to - own;
    team.sync();
    return least(next);
  }

  SPARSE_DEVICE T scaled(int term, T value) const {
    if (!scales) return value;
    const T scalar = choose(term == 0, scalars.get().first, scalars.get().second);
    return is_zero(scalar) ? T{} : scalar * value;
  }

  /// Writes a window's `count` blocks, from the result's block `first` on.
  SPARSE_DEVICE void write(const Marks* marks, int64_t line, bool sorted, Window window, int64_t first,
                           int count) const {
    int64_t place = first + marks[lane_index()].before;
    for (uint32_t bits = writes_columns && team.wave() == 0 ? marks[lane_index()].bits : 0; bits != 0; bits &= bits - 1)
      store(c.pattern.columns, place++, window.low + 32 * lane_index() + first_lane(bits) + c.pattern.base);

    // A term that has the result's array is scaled where it lies.
    auto* values = static_cast<T*>(c.values);
    for (int64_t slot = first * c.area() + team.rank(); slot < (first + count) * c.area(); slot += team.size()) {
      T sum{};
      for (int t = 0; t < term_count; ++t) {
        if (terms[t].values == values) sum = sum + scaled(t, values[slot]);
      }
      values[slot] = sum;
    }
    const int64_t end_row = std::min((line + 1) * c.rows, rows);
    for (int t = 0; t < term_count; ++t) {
      const BlockRows& a = terms[t];
      team.sync();
      if (a.values == values) continue;
      for_each_strip(a, line, sorted, window, [&](int64_t column, const Strip& strip) {
        const int64_t bit = column - window.low;
        if (bit < 0 || column >= window.high) return;
        const int64_t block =
            first + marks[bit / 32].before + lane_count(marks[bit / 32].bits & ((1U << bit % 32) - 1));
        const int64_t top = strip.line * a.rows;
        const int64_t end = std::min(top + a.rows, end_row);
        for (int64_t row = std::max(top, line * c.rows); row < end; ++row)
          add_exactly(
              values + c.place(block, static_cast<int>(row - line * c.rows),
                               static_cast<int>(strip.column - column * c.cols)),
              scaled(t, static_cast<const T*>(a.values)[a.place(strip.entry, static_cast<int>(row - top), strip.j)]));
      });
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t line = team.is_block ? block : (block * kThreads + thread_index()) / wave_size();
    if (line >= c.pattern.rows) return;
    Marks* marks = shared_memory<Shared>()->marks + (thread_index() - team.rank());
    bool sorted = false;
    int64_t done = 0;
    for (int64_t low = survey(line, sorted); low != kNone;) {
      const Window window{low, low + 32 * wave_size()};
      low = mark(marks, line, sorted, window);
      const int count = marks[wave_size() - 1].before + lane_count(marks[wave_size() - 1].bits);
      if (counts == nullptr) write(marks, line, sorted, window, row_begin(c.pattern, line) + done, count);
      done += count;
      team.sync();
    }
    if (counts != nullptr && team.rank() == 0) counts[line] = done;
  }
};

}  // namespace

BlockRows block_rows_of(const sparse_matrix_s& a) {
  return {Argument{"", a, SPARSE_OP_NONE, a.layout.format == Format::bsr}, a.layout.lines(), a.values};
}

void unite_lines(Context& context, std::array<const sparse_matrix_s*, 2> terms, const Scalars& scalars,
                 const sparse_matrix_s& c, bool entries, const int32_t* condition) {
  for (const sparse_matrix_s* a : {terms[0], terms[1], &c})
    require(a == nullptr || a->layout.offsets.data != nullptr || a->layout.rows == 0, "a matrix has no offsets");
  const BlockRows first = block_rows_of(*terms[0]);
  const BlockRows second = terms[1] ? block_rows_of(*terms[1]) : first;
  const BlockRows result = block_rows_of(c);
  const CsrPattern& pattern = result.pattern;
  const bool writes_columns = pattern.columns != first.pattern.columns && pattern.columns != second.pattern.columns;
  const auto counts = Buffer<int64_t>(context, entries ? 0 : pattern.rows + 1).filled(0);
  const int waves = kUnionThreads / context.device.wave_size;
  const Team team{result.rows >= 4 * first.rows && pattern.rows < context.device.multiprocessors * waves};
  const int64_t blocks = team.is_block ? pattern.rows : ceil_div(pattern.rows, waves);
  with_types<kUniformTypes>(find_types(kUniformTypes, uniform(entries ? c.type : SPARSE_F32)), [&]<class Types>(Types) {
    using Kernel = UnionKernel<typename Types::Matrix>;
    launch_if(condition, context, blocks, sizeof(typename Kernel::Shared),
              Kernel{team,
                     {first, second},
                     terms[1] ? 2 : 1,
                     entries ? scalars : Scalars{},
                     scalars.alpha != nullptr,
                     result,
                     c.layout.rows,
                     c.layout.cols,
                     counts.data(),
                     writes_columns});
  });
  if (entries || pattern.offsets.data == nullptr) return;
  exclusive_scan(context, counts);
  for_each_if(condition, context, pattern.rows + 1, [pattern, starts = counts.data()] SPARSE_LAMBDA(int64_t line) {
    store(pattern.offsets, line, starts[line] + pattern.base);
  });
}

}  // namespace sparse
