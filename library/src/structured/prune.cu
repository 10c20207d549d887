// Pruning. A thread takes 16 bytes from each of four rows, which hold whole groups in both directions, and whole tiles.
// The matrix is first turned so that those rows lie along memory.
#include <cfloat>

#include "structured/rows.cuh"

namespace sparse::structured {
namespace {

using Four = Registers<uint32_t, 4>;

/// Each word has one element from each of several groups. An element stays if it beats two of the other three.
template <class T>
SPARSE_DEVICE Four prune_strips(const Four& words) {
  using P = Packing<T>;
  const Four magnitudes = map(words, [](uint32_t word) { return P::magnitudes(word); });
  return generate<4>([&](int i) {
    const auto wins = generate<3>([&](int other) {
      const int j = (i + 1 + other) % 4;
      return i < j ? P::are_at_least(magnitudes[i], magnitudes[j]) : ~P::are_at_least(magnitudes[j], magnitudes[i]);
    });
    const uint32_t stays = (wins[0] & wins[1]) | (wins[2] & (wins[0] | wins[1]));
    return words[i] & (stays >> (P::kBits - 1) & P::kOnes) * P::kElement;
  });
}

/// Transposes the words' elements, seen as rows of kWidth.
template <class T, int kWidth>
SPARSE_DEVICE Four transposed(const Four& words) {
  constexpr int kCount = 4 * Packing<T>::kCount;
  const auto elements = bit_cast<Registers<Word<sizeof(T)>, kCount>>(words);
  return bit_cast<Four>(
      generate<kCount>([&](int e) { return elements[e % (kCount / kWidth) * kWidth + e / (kCount / kWidth)]; }));
}

// A tile's elements are weighed by keys: the magnitude as an integer of 20 bits, and below it a bit of their own for
// those in the first three rows and columns. A sum of keys thus says which they were, as each line's count gives the
// rest.
constexpr int kPlaceBits = 9;
using Keys = Registers<uint32_t, 16>;

/// The largest sum among the 90 ways to keep two in each row and column. The upper two rows leave each column wanting
/// 0, 1 or 2 from the lower two. That can be in only 19 ways, and for each of them the halves choose independently.
SPARSE_DEVICE uint32_t best_sum(const Keys& keys) {
  const auto pair = [&](int row, int a, int b) {
    return keys[4 * row + std::min(a, b)] + keys[4 * row + std::max(a, b)];
  };
  // Rows `top` and the next take columns a and b in one, and c and d in the other.
  const auto half = [&](int top, int a, int b, int c, int d) {
    return std::max(pair(top, a, b) + pair(top + 1, c, d), pair(top, c, d) + pair(top + 1, a, b));
  };
  const auto one_in_each = [&](int top) {
    const uint32_t two = std::max(half(top, 0, 1, 2, 3), half(top, 0, 2, 1, 3));
    return std::max(two, half(top, 0, 3, 1, 2));
  };
  uint32_t best = one_in_each(0) + one_in_each(2);
  SPARSE_UNROLL
  for (int i = 0; i < 16; ++i) {
    const int a = i / 4;
    const int b = i % 4;
    if (a == b) continue;
    const int c = a != 0 && b != 0 ? 0 : a != 1 && b != 1 ? 1 : 2;
    const int d = 6 - a - b - c;
    // The upper half has both of column a, and either none or both of column b.
    best = std::max(best, half(0, a, c, a, d) + half(2, b, c, b, d));
    if (a < b) best = std::max(best, pair(0, a, b) + pair(1, a, b) + pair(2, c, d) + pair(3, c, d));
  }
  return best;
}

/// From the bits of the magnitudes. Those of 8-bit types are exact, and others are scaled to the tile's largest.
template <class T>
SPARSE_DEVICE Keys weights_of(const Keys& bits) {
  if constexpr (std::is_integral_v<T>) {
    return bits;
  } else if constexpr (sizeof(T) == 1) {
    // In a float's places the bits stand for 2^-120 of the value. Adding 2^14 leaves it as a count of 2^-9.
    return map(bits, [](uint32_t b) {
      return bit_cast<uint32_t>(bit_cast<float>(b << 20) * 0x1p120F + 0x1p14F) - bit_cast<uint32_t>(0x1p14F);
    });
  } else {
    constexpr float kInfinite = std::is_same_v<T, Half> ? 0x1p19F : FLT_MAX;
    const auto magnitudes =
        map(bits, [=](uint32_t b) { return std::fmin(convert<float>(T{static_cast<uint16_t>(b)}), +kInfinite); });
    float largest = FLT_MIN;
    SPARSE_UNROLL
    for (const float magnitude : magnitudes.item) largest = std::fmax(largest, magnitude);
    // The power of two that takes it into [2, 4).
    const auto scale = bit_cast<float>((255 << 23) - (bit_cast<uint32_t>(largest) & 255 << 23));
    // Adding 32 rounds to a multiple of 2^-18. No nonzero may weigh as little as a zero.
    return generate<16>([&](int e) {
      return bit_cast<uint32_t>(magnitudes[e] * scale + 32) - bit_cast<uint32_t>(32.0F) + std::min(bits[e], 1U);
    });
  }
}

template <class T>
SPARSE_DEVICE void prune_tile(Registers<Four, 4>& rows, int first_word) {
  using P = Packing<T>;
  const Keys weights = weights_of<T>(generate<16>([&](int e) {
    return P::magnitudes(rows[e / 4][first_word + e % 4 / P::kCount]) >> e % P::kCount * P::kBits & P::kElement;
  }));
  const uint32_t places = best_sum(generate<16>(
      [&](int e) { return (weights[e] << kPlaceBits) + (e / 4 < 3 && e % 4 < 3 ? 1U << (e / 4 * 3 + e % 4) : 0); }));
  SPARSE_UNROLL
  for (int r = 0; r < 4; ++r) {
    const uint32_t three = (r < 3 ? places >> 3 * r : places ^ places >> 3 ^ places >> 6) & 7;
    const uint32_t four = three | (0x96 >> three & 1) << 3;
    SPARSE_UNROLL
    for (int w = 0; w < 4 / P::kCount; ++w) {
      // The product moves each bit to the bottom of its element.
      constexpr uint32_t kSpread = sizeof(T) == 1 ? 0x00204081 : 0x8001;
      rows[r][first_word + w] &= ((four >> w * P::kCount & ((1 << P::kCount) - 1)) * kSpread & P::kOnes) * P::kElement;
    }
  }
}

template <class T, sparse_prune24_method kMethod>
struct PruneKernel {
  static constexpr int kThreads = 256;
  static constexpr int kBlocksPerMultiprocessor = 4;
  using Parts = RowParts<T, 4>;

  Parts from;
  Parts to;
  int64_t across;
  int64_t down;
  int64_t count;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const int64_t i = block * kThreads + thread_index();
    if (i >= count) return;
    const int64_t line = divide(i, across);
    const int64_t member = divide(line, down);
    const int64_t top = (line - member * down) * 4;
    const int64_t left = (i - line * across) * Parts::kColumns;
    Registers<Four, 4> rows = from.template read<4>(member, top, left);
    SPARSE_UNROLL
    for (int j = 0; j < 4; ++j) {
      if constexpr (kMethod == SPARSE_PRUNE24_ROW_STRIPS) {
        rows[j] = transposed<T, Packing<T>::kCount>(prune_strips<T>(transposed<T, 4>(rows[j])));
      } else if constexpr (kMethod == SPARSE_PRUNE24_COLUMN_STRIPS) {
        const Four column = prune_strips<T>(generate<4>([&](int r) { return rows[r][j]; }));
        SPARSE_UNROLL
        for (int r = 0; r < 4; ++r) rows[r][j] = column[r];
      } else if (j % sizeof(T) == 0) {
        prune_tile<T>(rows, j);
      }
    }
    to.write(member, top, left, rows);
  }
};

template <class T, sparse_prune24_method kMethod>
void prune_as(const Queue& queue, const DenseView& from, const DenseView& to) {
  using Kernel = PruneKernel<T, kMethod>;
  using Parts = typename Kernel::Parts;
  const int64_t across = ceil_div(to.cols, Parts::kColumns);
  const int64_t down = ceil_div(to.rows, 4);
  const int64_t count = to.count * down * across;
  launch(queue, ceil_div(count, Kernel::kThreads), 0, Kernel{Parts(from), Parts(to), across, down, count});
}

}  // namespace
}  // namespace sparse::structured

sparse_status sparse_prune24(sparse_handle handle, sparse_prune24_method method, sparse_dense dense,
                             sparse_dense pruned) {
  using namespace sparse;
  using namespace sparse::structured;
  return guard(__func__, handle, [&](Context& context) {
    require_enum(method, SPARSE_PRUNE24_TILES, "method");
    const sparse_dense_s& from = deref(dense, "dense");
    const sparse_dense_s& to = deref(pruned, "pruned");
    require_output_like(to, "pruned", from.view(), from.type);
    require(to.view() == from.view() || !to.extent().overlaps(from.extent()), "pruned overlaps dense");
    const bool turn = !to.view().has_consecutive_rows();
    with_types<kStructuredInputs>(find_structured_input(from.type), [&]<class Types>(Types) {
      using T = typename Types::Input;
      (method == SPARSE_PRUNE24_TILES ? prune_as<T, SPARSE_PRUNE24_TILES>
       : (method == SPARSE_PRUNE24_ROW_STRIPS) != turn
           ? prune_as<BitsLike<T>, SPARSE_PRUNE24_ROW_STRIPS>
           : prune_as<BitsLike<T>, SPARSE_PRUNE24_COLUMN_STRIPS>)(context, from.view().transposed(turn),
                                                                  to.view().transposed(turn));
    });
  });
}
