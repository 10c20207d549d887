// matrix_cores.cuh for the host target, by exchanges, so that the kernels built on it are tested without a GPU.
#pragma once

#include <algorithm>
#include <array>

namespace sparse {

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

namespace simulator {

using Piece = std::array<uint32_t, 32>;

/// The word that each lane holds.
inline Piece whole(uint32_t word) {
  Piece piece{};
  std::copy_n(wave_exchange(word, Site::here()), 32, piece.begin());
  return piece;
}

constexpr int line_items(CoreInput input) { return input <= CoreInput::bf16 ? 8 : 16; }

template <CoreInput kInput, class T>
T item_of(const Piece& piece, int line, int k) {
  const uint32_t bits = piece[4 * line + k * 4 / line_items(kInput)] >> (k * 128 / line_items(kInput) % 32);
  if constexpr (kInput == CoreInput::i8) {
    return static_cast<T>(static_cast<int8_t>(bits));
  } else if constexpr (kInput == CoreInput::e4m3) {
    return (bits & 0x7f) == 0x7f ? NAN : 256 * half_to_float((bits & 0x80) << 8 | (bits & 0x7f) << 7);
  } else {
    return kInput == CoreInput::f16 ? half_to_float(bits) : bit_cast<float>(bits << 16);
  }
}

}  // namespace simulator

template <CoreInput kInput, class T>
void multiply_add(CoreSums<T>& sums, const CorePieces& left, uint32_t first, uint32_t second) {
  using simulator::Piece, simulator::whole;
  constexpr int kLine = simulator::line_items(kInput);
  constexpr auto element = simulator::item_of<kInput, T>;
  for (int half = 0; half < 16 / kLine; ++half) {
    const Piece rows[] = {whole(left.word[2 * half]), whole(left.word[2 * half + 1])};
    const Piece columns = whole(half == 0 ? first : second);
    for (int i = 0; i < 4; ++i) {
      for (int k = 0; k < kLine; ++k)
        sums.item[i] += element(rows[i / 2], lane_index() / 4, k) * element(columns, lane_index() % 4 * 2 + i % 2, k);
    }
  }
}

template <CoreInput kInput, int kHalf, class T>
void multiply_add_sparse(CoreSums<T>& sums, const CorePieces& left, uint32_t positions, const CorePieces& right) {
  using simulator::Piece, simulator::whole;
  constexpr int kLine = simulator::line_items(kInput);
  constexpr auto element = simulator::item_of<kInput, T>;
  const Piece all_positions = whole(positions);
  const int g = lane_index() / 4;
  for (int half = 0; half < 2; ++half) {
    const Piece rows[] = {whole(left.word[2 * half]), whole(left.word[2 * half + 1])};
    const Piece columns[] = {whole(right.word[2 * half]), whole(right.word[2 * half + 1])};
    for (int i = 0; i < 4; ++i) {
      const uint32_t bits = kLine == 8 ? all_positions[4 * g + 2 * kHalf + half] >> (i / 2 * 16)
                                       : all_positions[4 * g + 2 * half + i / 2];
      for (int entry = 0; entry < kLine; ++entry) {
        const int k = entry / 2 * 4 + static_cast<int>(bits >> 2 * entry & 3);
        sums.item[i] +=
            element(rows[i / 2], g, entry) * element(columns[k / kLine], lane_index() % 4 * 2 + i % 2, k % kLine);
      }
    }
  }
}

}  // namespace sparse
