// matrix_cores.cuh for the host target, by exchanges, so that the kernels built on it are tested without a GPU.
#pragma once

#include <algorithm>
#include <array>

namespace sparse {

inline constexpr bool kHasMatrixCores = true;

template <bool kTransposed>
CorePieces load_pieces(const void* line) {
  const char* memory = shared_memory<char>();
  const uint32_t* lines = simulator::wave_exchange(static_cast<const char*>(line) - memory, Site::here());
  std::array<uint16_t, 8> items{};
  for (int i = 0; i < 8; ++i) {
    const int along = lane_index() % 4 * 2 + i % 2;
    const int down = lane_index() / 4;
    __builtin_memcpy(&items[i],
                     memory + lines[i / 2 * 8 + (kTransposed ? along : down)] + 2 * (kTransposed ? down : along), 2);
  }
  return bit_cast<CorePieces>(items);
}

template <CoreInput kInput, class T>
void multiply_add(CoreSums<T>& sums, const CorePieces& left, uint32_t first, uint32_t second) {
  using Piece = std::array<uint32_t, 32>;
  const auto whole = [](uint32_t word) {
    Piece piece{};
    std::copy_n(simulator::wave_exchange(word, Site::here()), 32, piece.begin());
    return piece;
  };
  constexpr int kLine = kInput == CoreInput::i8 ? 16 : 8;
  const auto element = [](const Piece& piece, int line, int k) -> T {
    const uint32_t bits = piece[4 * line + k * 4 / kLine] >> (k * 128 / kLine % 32);
    if constexpr (kInput == CoreInput::i8) return static_cast<T>(static_cast<int8_t>(bits));
    return static_cast<T>(kInput == CoreInput::f16 ? half_to_float(bits) : bit_cast<float>(bits << 16));
  };
  for (int half = 0; half < 16 / kLine; ++half) {
    const Piece rows[] = {whole(left.word[2 * half]), whole(left.word[2 * half + 1])};
    const Piece columns = whole(half == 0 ? first : second);
    for (int i = 0; i < 4; ++i) {
      for (int k = 0; k < kLine; ++k)
        sums.item[i] += element(rows[i / 2], lane_index() / 4, k) * element(columns, lane_index() % 4 * 2 + i % 2, k);
    }
  }
}

}  // namespace sparse
