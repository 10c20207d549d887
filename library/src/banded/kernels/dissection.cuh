// Nested dissection, with each system read once if it fits in a block and twice otherwise.
//
// A thread reduces its segment of rows to a relation (segment.cuh), and a tile of threads merges those into one
// (tree.cuh). If that spans the system, it is solved and substituted back down, with the pivot equations still in
// registers and shared memory. If not, only the relation is stored, to be a unit of the next level; when its separators
// come back solved, the tile repeats its elimination, which is cheaper than having stored it.
//
// Each unknown is eliminated from all the equations that hold it at once. So this is Gaussian elimination with partial
// pivoting, or QR, of the matrix with its columns reordered, and a singular block within it does no harm.
//
// A tile decides as a whole how its rows are scaled (scaling.cuh). The next level decides again from the evidence of
// all its units, and converts the relations of those that decided otherwise.
#pragma once

#include "banded/kernels/scaling.cuh"
#include "banded/kernels/tree.cuh"

namespace sparse::banded {

/// The blocks that a multiprocessor should hold, which limits the registers of each thread.
constexpr int resident_blocks(int half, size_t bytes) { return half == 2 && bytes > 4 ? 1 : 2; }
/// Without pivoting there are registers for more. Interleaved systems need the L1 that those would take.
inline constexpr int kLeanResidentBlocks = 3;

struct Tile {
  int index;  ///< In its block.
  int64_t system;
  int64_t number;  ///< In its system.
  int units;       ///< 0 if there is no such tile.
};

/// What the kernels of all levels own.
template <class S>
struct Pass {
  using T = typename S::T;
  static constexpr int kRecord = S::kColumns * S::kSep;

  Level level;
  int64_t systems;
  bool interleaved;
  Divisor by_length;
  Divisor by_width;
  T* records;  ///< For each tile its relation, whose first two columns come back as its separators. Null at the last
               ///< level.
  Balance* balances;  ///< Beside them.
  uint8_t* singular;
  int evidence_at;  ///< The place in shared memory, in bytes, of an Evidence for each of the block's tiles.

  SPARSE_DEVICE Tile tile_at(int64_t block, int index) const {
    const int64_t job = block * level.width + index;
    const int64_t fast = interleaved ? systems : level.tiles;
    const int64_t high = records ? divide(job, fast) : interleaved ? 0 : job;
    const int64_t low = job - high * fast;
    const int64_t number = interleaved ? high : low;
    const bool exists = index < level.width && job < systems * level.tiles;
    return {index, interleaved ? low : high, number,
            exists ? static_cast<int>(std::min<int64_t>(level.length, level.units - number * level.length)) : 0};
  }

  /// The tile and the unit that this thread holds. Neighbouring threads take neighbouring memory.
  SPARSE_DEVICE Tile own_tile(int64_t block, int& unit) const {
    const Divisor fast = interleaved ? by_width : by_length;
    const auto high = static_cast<int>(fast.quotient(thread_index()));
    const auto low = static_cast<int>(thread_index() - high * fast.value);
    unit = interleaved ? high : low;
    return tile_at(block, interleaved ? low : high);
  }

  SPARSE_DEVICE Evidence* evidence_sums() const {
    return reinterpret_cast<Evidence*>(shared_memory<std::byte>() + evidence_at);
  }

  /// A barrier must come between this and sum_evidence.
  SPARSE_DEVICE void clear_evidence() const {
    if (thread_index() < level.width) evidence_sums()[thread_index()] = {};
  }

  /// The sum over a tile's threads. It is a barrier.
  SPARSE_DEVICE Evidence sum_evidence(const Tile& tile, Evidence own) const {
    if (own.of_matrix != 0) atomic_add(&evidence_sums()[tile.index].of_matrix, own.of_matrix);
    if (own.of_b != 0) atomic_add(&evidence_sums()[tile.index].of_b, own.of_b);
    sync_block();
    return tile.units > 0 ? Evidence{} + evidence_sums()[tile.index] : Evidence{};
  }

  /// Whether this thread stores its tile's Balance. The middle one does, while the levels are reduced.
  SPARSE_DEVICE bool reports(const Tile& tile, int unit, bool expands) const {
    return !expands && tile.units > 0 && unit == tile.units / 2;
  }
  SPARSE_DEVICE Balance& balance_of(const Tile& tile) const {
    return balances[tile.system * level.tiles + tile.number];
  }

  /// A thread's part in the tree: it takes merge number `merge` of each round in a tile, and the first finishes it.
  struct Role {
    int tile;
    int units;
    int merge;
    int64_t record;
  };

  SPARSE_DEVICE Role role_in(int64_t block) const {
    const auto merge = static_cast<int>(by_width.quotient(thread_index()));
    const Tile tile = tile_at(block, thread_index() - merge * level.width);
    return {tile.index, tile.units, merge, tile.system * level.tiles + tile.number};
  }

  /// Merges the relations in the tree's slots. Then either stores each tile's, or finds the separators of all its
  /// units.
  SPARSE_DEVICE void merge(const Role& role, const Tree<S>& tree, bool expands) const {
    tree.run(role.tile, role.merge, role.units, expands,
             [&] { finish(role.record, tree.slot(role.tile, 0), expands); });
  }

  SPARSE_DEVICE void finish(int64_t number, const Slot<S>& whole, bool expands) const {
    if (records == nullptr) {
      const bool broke_down = Tree<S>::close(whole);
      if (singular) singular[number] = broke_down;
      return;
    }
    const Slot<S> record(records + number * kRecord);
    expands ? whole.template copy<2>(record) : record.template copy<S::kColumns>(whole);
  }
};

/// The first level. It reduces its tiles, and if it expands them goes on to write x.
template <class S, int kResident>
struct RowKernel {
  using T = typename S::T;
  using Scaling = banded::Scaling<S>;
  static constexpr int kThreads = kBlockThreads;
  static constexpr int kBlocksPerMultiprocessor = kResident;
  static constexpr int kRows = segment_rows(S::kHalf, sizeof(T), kIsComplex<T>);
  static constexpr int kInputs = S::kSep + 2;

  Pass<S> pass;
  Operands operands;
  int64_t rows;
  bool periodic;
  bool expands;
  int64_t blocks;
  int tile_pitch;  ///< In shared memory.

  /// A thread's rows, counted from its tile's place on the grid of whole segments. It moves to and from memory its own
  /// segment if systems are interleaved, and otherwise every so many rows of its tile.
  struct ThreadRows {
    int64_t member;
    int64_t column;
    int64_t origin;
    int remaining;  ///< In the system, or at least more than in a tile.
    int first;      ///< The rows that it moves.
    int step;
    int end;
    int moved_at;  ///< Their place in shared memory, and that of its segment.
    int segment_at;
    int start;   ///< Its segment's first row.
    int length;  ///< Of its segment, or 0.

    SPARSE_DEVICE T* address_in(const DenseView& array) const { return array.at<T>(member, origin + first, column); }
  };

  SPARSE_DEVICE ThreadRows rows_of(const Tile& tile, int unit) const {
    const int length = pass.level.length;
    const int64_t origin = tile.number * (length * kRows);
    const auto remaining = static_cast<int>(std::min<int64_t>(rows - origin, (kThreads + 2) * kRows));
    // The last segment takes rows from the one before if it would be shorter than a separator.
    const int padded = origin == 0 ? std::max(remaining, +S::kSep) : remaining;
    const auto start_of = [=](int u) { return u * kRows < remaining ? std::min(u * kRows, padded - S::kSep) : padded; };
    const int64_t member = operands.x.count == 1 ? 0 : divide(tile.system, operands.x.cols);
    const int at = pass.interleaved ? thread_index() * kRows : tile.index * tile_pitch + unit * kRows;
    ThreadRows own{member,
                   tile.system - member * operands.x.cols,
                   origin,
                   remaining,
                   start_of(unit),
                   1,
                   start_of(unit + 1),
                   at,
                   at,
                   start_of(unit),
                   0};
    if (unit < tile.units) own.length = own.end - own.first;
    if (!pass.interleaved) {
      own.segment_at += own.first - start_of(0) - unit * kRows;
      own.moved_at += unit - unit * kRows;
      own.first = start_of(0) + unit;
      own.step = length;
      own.end = start_of(length);
    }
    if (tile.units == 0 || unit >= length) own.end = own.first;
    return own;
  }

  SPARSE_DEVICE T* staged(int input) const { return shared_memory<T>() + input * pass.level.width * tile_pitch; }

  /// Coefficients outside the matrix, and rows past its end, come as zeros.
  SPARSE_DEVICE void stage(const ThreadRows& own, int unit) const {
    if (own.end <= own.first) return;
    SPARSE_UNROLL
    for (int input = 0; input < kInputs; ++input) {
      const int diagonal = periodic || input == kInputs - 1 ? 0 : input - S::kHalf;
      const int low = own.origin == 0 ? -diagonal - own.first : -unit;
      const int high = std::min(own.end, own.remaining - std::max(diagonal, 0)) - own.first;
      const T* from = own.address_in(operands.inputs[input]);
      T* to = staged(input) + own.moved_at;
      if (!pass.interleaved && operands.inputs[input].row_stride == 1 &&
          reinterpret_cast<uintptr_t>(from - unit) % 16 == 0) {
        stage_words(to - unit, from - unit, low + unit, high + unit, own.end - own.first + unit, unit);
        continue;
      }
      const int64_t step = own.step * operands.inputs[input].row_stride;
      SPARSE_UNROLL
      for (int i = 0; i < kRows; ++i, from = pin(from + step)) {
        const int k = i * own.step;
        copy_element_async(to + k, from, k < high && (i >= S::kHalf - input || k >= low));
      }
    }
  }

  /// The same for a tile's `count` consecutive rows, of which those from `low` to `high` exist. Whole words bypass L1,
  /// which shared memory leaves too small for all that is in flight.
  SPARSE_DEVICE void stage_words(T* to, const T* from, int low, int high, int count, int unit) const {
    constexpr int kWord = 16 / sizeof(T);
    const int length = pass.level.length;
    const int begin = (std::max(low, 0) + kWord - 1) & -kWord;
    const int end = std::max(high & -kWord, begin);
    SPARSE_UNROLL
    for (int i = 0; i < (kRows + kWord - 1) / kWord; ++i) {
      const int k = (unit + i * length) * kWord;
      if (k >= begin && k < end) copy_async<16>(to + k, from + k, true);
    }
    SPARSE_NO_UNROLL
    for (int edge = unit; edge < count - (end - begin); edge += length) {
      const int k = edge < begin ? edge : edge + end - begin;
      copy_element_async(to + k, from + k, k >= low && k < high);
    }
  }

  SPARSE_DEVICE typename S::Row staged_row(const ThreadRows& own, int r) const {
    return generate<kInputs>([&](int input) { return staged(input)[own.segment_at + r]; });
  }

  SPARSE_DEVICE typename S::Row row_at(const ThreadRows& own, int r) const {
    auto row = staged_row(own, r);
    if (r >= S::kSep || rows >= S::kSep) return row;
    // A system shorter than a separator is padded with the identity. A single unknown is its own periodic neighbour.
    if (r >= rows) row[S::kHalf] = one<T>();
    if (S::kHalf == 1) row = {T{}, row[0] + row[1] + row[2], T{}, row[3]};
    return row;
  }

  SPARSE_DEVICE System<S> system_of(const ThreadRows& own) const {
    return {operands, own.member, own.column, rows, periodic};
  }

  SPARSE_DEVICE Evidence evidence_of(const ThreadRows& own) const {
    const System<S> system = system_of(own);
    const int64_t first = own.origin + own.start;
    const int count = std::min(own.length, own.remaining - own.start);
    return Weighing<S>::evidence(system, first, count, [&](int r, int offset) {
      return r >= 0 && r < own.length ? size_of(staged(S::kHalf + offset)[own.segment_at + r])
                                      : system.size_at(first + r, offset);
    });
  }

  /// The second pass repeats the choice of the first. It could not weigh again, since x may be replacing b.
  SPARSE_DEVICE bool is_second_pass() const { return expands && pass.records; }

  /// What scale_rows needs from device memory, which is loaded while the rows are on their way.
  struct Precedent {
    int middle_size = 0;          ///< Of the system's middle diagonal entry, except in the second pass.
    bool is_equilibrated = true;  ///< By the first pass.
  };

  SPARSE_DEVICE Precedent precedent_of(const Tile& tile, const ThreadRows& own) const {
    if (!Scaling::kMatters || own.length == 0) return {};
    if (is_second_pass()) return {.is_equilibrated = pass.balance_of(tile).is_equilibrated};
    return {.middle_size = system_of(own).size_in(S::kHalf, rows / 2)};
  }

  /// Scales a thread's rows where they are staged, or gives the one factor that their relation needs instead. It may be
  /// a barrier.
  SPARSE_DEVICE RealOf<T> scale_rows(const Tile& tile, int unit, const ThreadRows& own, Precedent precedent) const {
    typename Scaling::SizeRange sizes;
    if (own.length > 0) {
      // Places past the end take the last row again, which keeps branches from between the loads.
      SPARSE_UNROLL
      for (int r = 0; r < kRows; ++r) sizes.add(staged_row(own, r < S::kSep ? r : std::min(r, own.length - 1)));
    }
    const bool is_even = own.length == 0 || sizes.is_even();

    bool equilibrates = precedent.is_equilibrated;
    if (Scaling::kMatters && !is_second_pass()) {
      // Rows of one scale give no evidence, unless it differs from that of the system's middle row.
      const bool tells = own.length > 0 && (!is_even || sizes.differs_from(precedent.middle_size));
      const Evidence evidence = pass.sum_evidence(tile, tells ? evidence_of(own) : Evidence{});
      equilibrates = evidence.equilibrates(own.remaining);
      if (pass.reports(tile, unit, expands))
        pass.balance_of(tile) = {evidence, Scaling::size_of_row(row_at(own, own.length / 2)), equilibrates};
    }
    SPARSE_NO_UNROLL
    for (int r = 0; !is_even && r < own.length; ++r) {
      const auto row = Scaling::scaled(row_at(own, r), equilibrates);
      SPARSE_UNROLL
      for (int input = 0; input < kInputs; ++input) staged(input)[own.segment_at + r] = row[input];
    }
    return sizes.common_scale(equilibrates);
  }

  SPARSE_DEVICE void write(const ThreadRows& own, T* result, Registers<T, kRows> x) const {
    const int count = std::min(own.end, own.remaining) - own.first;
    if (!pass.interleaved) {
      sync_block();
      SPARSE_UNROLL
      for (int i = 0; i < kRows; ++i) {
        if (i < own.length) shared_memory<T>()[own.segment_at + i] = x[i];
      }
      sync_block();
      x = fetch_each<kRows>({0, own.step, count},
                            [&](int i) { return shared_memory<T>()[own.moved_at + i * own.step]; });
    }

    SPARSE_UNROLL
    for (int i = 0; i < kRows; ++i, result = pin(result + own.step * operands.x.row_stride)) {
      if (i * own.step < count) store(result, x[i]);
    }
  }

  SPARSE_DEVICE void operator()(int64_t launched) const {
    // Going backwards, the second pass starts with what the first left in the cache.
    const int64_t block = is_second_pass() ? blocks - 1 - launched : launched;
    int unit = 0;
    const Tile tile = pass.own_tile(block, unit);
    const ThreadRows own = rows_of(tile, unit);
    stage(own, unit);
    commit_copies();
    T* result = pin(own.address_in(operands.x));
    const auto role = pass.role_in(block);
    const Precedent precedent = precedent_of(tile, own);
    if (Scaling::kMatters) pass.clear_evidence();
    wait_for_copies<0>();
    if (Scaling::kMatters || !pass.interleaved) sync_block();
    const RealOf<T> scale = scale_rows(tile, unit, own, precedent);

    Segment<S, kRows> segment;
    typename S::Relation relation{};
    if (own.length > 0) relation = segment.reduce([&](int r) { return row_at(own, r); }, own.length);
    sync_block();  // The tree takes the room of the staged rows.
    const Tree<S> tree(pass.level);
    if (own.length > 0) tree.slot(tile.index, unit).set(times(scale, relation));
    pass.merge(role, tree, expands);
    if (!expands) return;

    Registers<T, kRows> x{};
    if (own.length > 0)
      x = segment.solve(tree.separator(tile.index, unit, tile.units), tree.separator(tile.index, unit + 1, tile.units));
    write(own, result, x);
  }
};

/// The later levels, whose units are the records of the level before.
template <class S>
struct RelationKernel {
  static constexpr int kThreads = kBlockThreads;

  Pass<S> pass;
  typename S::T* units;
  const Balance* unit_balances;
  bool expands;

  SPARSE_DEVICE void operator()(int64_t block) const {
    int unit = 0;
    const Tile tile = pass.own_tile(block, unit);
    const bool active = unit < tile.units;
    const int64_t place = active ? tile.system * pass.level.units + tile.number * pass.level.length + unit : 0;
    const Slot<S> record(units + place * Pass<S>::kRecord);
    const Tree<S> tree(pass.level);
    typename S::Relation relation{};
    if (active) relation = generate<S::kColumns>([&](int j) { return record.column(j); });
    if constexpr (Scaling<S>::kMatters) {
      const Balance own = active ? unit_balances[place] : Balance{};
      pass.clear_evidence();
      sync_block();
      const Evidence evidence = pass.sum_evidence(tile, own.evidence);
      const bool equilibrates = evidence.equilibrates(kChanceEvidence);
      if (pass.reports(tile, unit, expands)) pass.balance_of(tile) = {evidence, own.size, equilibrates};
      relation = times(Scaling<S>::conversion(own, equilibrates), relation);
    }
    if (active) tree.slot(tile.index, unit).set(relation);
    pass.merge(pass.role_in(block), tree, expands);
    if (!active || !expands) return;
    record.set_column(0, tree.separator(tile.index, unit, tile.units));
    record.set_column(1, tree.separator(tile.index, unit + 1, tile.units));
  }
};

}  // namespace sparse::banded
