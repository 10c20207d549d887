// Whether it is the columns of a system that are in different units, or its rows.
//
// A number's size is its binary logarithm in fixed point, and an octave is a factor of two. These are the signs of
// scaled columns, counted in octaves; scaled rows give the opposite of each:
//
//   - Scaled columns make the largest entry of row i exceed that of column i, on the whole, since a row takes the
//     largest of several scales and a column has only its own.
//   - A strong diagonal hides that. But scaled columns also make a(i, i + 1) / a(i + 1, i) rise and fall with
//     a(i + 1, i + 1) / a(i, i). Where the diagonal is too weak to go by, they make the rows lean to the side on which
//     rows are larger. These count for less, because a matrix need not be symmetric in its own units.
//   - Scales that change smoothly may fit either reading of the matrix. But scaled columns leave b alone, so it does
//     not follow the size of the rows. Comparing distant rows shows even a slow drift.
#pragma once

#include "banded/kernels/elimination.cuh"

namespace sparse::banded {

/// Entries of one scale often differ by so many factors of two.
inline constexpr int kChanceOctaves = 3;
/// The evidence of a factor of two: between the largest entries of a row and of its column, in a row's lean, and in
/// steps along and across the diagonal that agree to one part in kCloseAgreement.
inline constexpr int kWeightOfLargest = 16;
inline constexpr int kWeightOfLean = 3;
inline constexpr int kWeightOfCloseAgreement = 8;
inline constexpr int kCloseAgreement = 16;
/// What a factor of two by which b misses a reading takes from the evidence for it.
inline constexpr int kWeightOfMisfit = 3;
/// Random entries of one scale seldom give more evidence than 1 a row, or than this for a tile.
inline constexpr int kChanceEvidence = 128;
/// Enough to outweigh chance and a lopsided matrix, but not a jump in the scale of the rows.
inline constexpr int kMostEvidenceOfB = 5 * kChanceEvidence / 2;

/// Whether two sizes differ by more than entries of one scale often do.
template <class Real>
SPARSE_DEVICE bool is_beyond_chance(int difference) {
  return std::abs(difference) > kChanceOctaves * Sizes<Real>::kOctave;
}

/// The threads of a block that sums their evidence.
inline constexpr int kBlockThreads = 256;

/// Positive for scaled columns, and negative for scaled rows.
struct Evidence {
  int of_matrix = 0;
  int of_b = 0;

  /// The sum is capped, so that a block can sum it again.
  SPARSE_DEVICE Evidence operator+(Evidence other) const {
    constexpr int kMost = INT32_MAX / kBlockThreads;
    const auto capped = [](int sum) { return std::max(std::min(sum, +kMost), -kMost); };
    return {capped(of_matrix + other.of_matrix), capped(of_b + other.of_b)};
  }

  /// If b clearly follows the rows, the unknowns are of one size, and equilibrating is right whatever the matrix says.
  /// That b does not follow them proves less, so it settles only what the matrix leaves open.
  SPARSE_DEVICE bool equilibrates(int64_t rows) const {
    return of_b < -kChanceOctaves ||
           of_matrix + std::min(of_b, +kMostEvidenceOfB) <= std::min<int64_t>(rows, +kChanceEvidence);
  }
};

/// One system in device memory.
template <class S>
struct System {
  const Operands& operands;
  int64_t member;
  int64_t column;
  int64_t rows;
  bool periodic;

  SPARSE_DEVICE int size_in(int input, int64_t row) const {
    return size_of(load(operands.inputs[input].template at<typename S::T>(member, row, column)));
  }

  /// Of a coefficient, and 0 outside the matrix.
  SPARSE_DEVICE int size_at(int64_t row, int offset) const {
    if (periodic) {
      row += row < 0 ? rows : row >= rows ? -rows : 0;
    } else if (std::min(row, row + offset) < 0 || std::max(row, row + offset) >= rows) {
      return 0;
    }
    return size_in(S::kHalf + offset, row);
  }

  SPARSE_DEVICE int size_of_row(int64_t row) const {
    int size = 0;
    SPARSE_NO_UNROLL
    for (int offset = -S::kHalf; offset <= S::kHalf; ++offset) size = std::max(size, size_at(row, offset));
    return size;
  }

  SPARSE_DEVICE int size_of_b(int64_t row) const { return size_in(S::kSep + 1, row); }
};

template <class S>
class Weighing {
 public:
  /// The evidence of `count` rows from `first`. size_at(i, offset) is a faster system.size_at(first + i, offset), and
  /// is also asked about kHalf rows on either side.
  template <class SizeAt>
  static SPARSE_DEVICE Evidence evidence(const System<S>& system, int64_t first, int count, SizeAt size_at) {
    const Sample middle = sample(system, system.rows / 2);
    const Sample last = sample(system, system.rows - 1);
    Evidence sum;
    SPARSE_NO_UNROLL
    for (int i = 0; i < count; ++i) {
      const Line row = generate<S::kSep + 1>([&](int j) { return size_at(i, j - kHalf); });
      const Line column = generate<S::kSep + 1>([&](int j) { return size_at(i + j - kHalf, kHalf - j); });
      const int size = greatest(row);
      sum.of_matrix += excess(size - greatest(column)) + agreement(row, column, size_at(i + 1, 0));
      if (!differ(size, middle.row) && !differ(size, last.row)) continue;

      const Sample own{size, system.size_of_b(first + i)};
      const Sample earlier = sample(system, (first + i) / 2);
      sum.of_b += flatness(own, earlier) + flatness(own, middle) + flatness(own, last);
      if (row[kHalf] < size && differ(size, earlier.row))
        sum.of_matrix += (size > earlier.row ? 1 : -1) * lean(row, column);
    }
    return sum;
  }

 private:
  using Real = RealOf<typename S::T>;
  using Line = Registers<int, S::kSep + 1>;  ///< The sizes along a row, or down a column.
  static constexpr int kHalf = S::kHalf;
  static constexpr int kOctave = Sizes<Real>::kOctave;

  /// The sizes of a row and of its element of b.
  struct Sample {
    int row;
    int b;
  };

  /// The larger of a row and the one before, since an entry is often small by chance and two seldom are.
  static SPARSE_DEVICE Sample sample(const System<S>& system, int64_t row) {
    Sample sizes{};
    SPARSE_NO_UNROLL
    for (int64_t i = std::max<int64_t>(row - 1, 0); i <= row; ++i)
      sizes = {std::max(sizes.row, system.size_of_row(i)), std::max(sizes.b, system.size_of_b(i))};
    return sizes;
  }

  static SPARSE_DEVICE bool differ(int size, int other) { return is_beyond_chance<Real>(size - other); }

  static SPARSE_DEVICE int excess(int of_row) {
    return is_beyond_chance<Real>(of_row) ? of_row / (kOctave / kWeightOfLargest) : 0;
  }

  /// Positive as far as the step along the diagonal equals that across it, and negative as far as they are opposite.
  static SPARSE_DEVICE int agreement(const Line& row, const Line& column, int next_diagonal) {
    if (row[kHalf] == 0 || next_diagonal == 0 || row[kHalf + 1] == 0 || column[kHalf + 1] == 0) return 0;
    constexpr int kParts = 256;  // Of an octave.
    const int along = (next_diagonal - row[kHalf]) / (kOctave / kParts);
    const int across = (row[kHalf + 1] - column[kHalf + 1]) / (kOctave / kParts);
    const int apart = std::abs(along - across);
    const int together = std::abs(along + across);
    const bool is_close = kCloseAgreement * std::min(apart, together) < std::abs(along);
    return (together - apart) * (is_close ? kWeightOfCloseAgreement : 1) / kParts;
  }

  /// How far the upper diagonals exceed the lower, with outliers capped.
  static SPARSE_DEVICE int lean(const Line& row, const Line& column) {
    constexpr int kMost = 2 * kChanceOctaves * kOctave;
    int sum = 0;
    SPARSE_UNROLL
    for (int j = kHalf + 1; j <= S::kSep; ++j) {
      if (row[j] != 0 && column[j] != 0) sum += std::max(std::min(row[j] - column[j], +kMost), -kMost);
    }
    return sum * kWeightOfLean / kOctave;
  }

  /// For two rows that differ: positive if their b do not, negative if they differ alike, and 0 if neither fits.
  static SPARSE_DEVICE int flatness(Sample one, Sample other) {
    if (!differ(one.row, other.row) || one.b == 0 || other.b == 0) return 0;
    const int of_rows = (one.row - other.row) / kOctave;
    const int of_b = (one.b - other.b) / kOctave;
    const auto fit = [=](int error) { return std::max(std::abs(of_rows) - kWeightOfMisfit * std::abs(error), 0); };
    return fit(of_b) - fit(of_b - of_rows);
  }
};

}  // namespace sparse::banded
