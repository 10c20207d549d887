// The thresholds by which SpMV's candidates judge a matrix.
#pragma once

#include <algorithm>
#include <cstdint>

#include "platform/device.hpp"

namespace sparse::spmv {

/// The defaults are measured on an H200.
struct Policy {
  /// With fewer entries than this for each multiprocessor, a product is small: bound by latency, not bandwidth.
  int64_t small_entries = 8192;
  /// A small product may use this many threads on each multiprocessor.
  int64_t small_threads = 1536;

  // Rows

  /// Rows count as even if the longest is at most this many times the mean.
  int unevenness = 4;
  /// A small product with even rows goes by rows if the longest takes at most this many rounds of loads.
  int small_rounds = 3;
  /// A row gets more than 32 lanes only if it is longer than this.
  int long_row = 512;
  /// In a large matrix, a row gets as few lanes as keep each to about this many entries.
  int entries_per_lane = 10;
  /// Without stencils, rows beat tiles on a large matrix only up to this mean and this greatest length.
  int short_row_mean = 8;
  int short_row_most = 32;
  int longest_stencil = 512;
  /// The words of all the stencils together, which should stay in L1. At most 65,536.
  int stencil_words = 16384;

  // Tiles

  /// A small matrix is spread over this many tiles a multiprocessor, but none of fewer items than the second.
  int tiles_per_multiprocessor = 2;
  int smallest_tile = 256;
  /// A block takes about as long to walk a row of this length as the tile kernel's two extra launches take.
  int64_t longest_whole_row = 16384;

  // Matrices whose gathers of x miss L1

  /// From this many entries a multiprocessor, it pays to copy the hot part of x into each one's shared memory.
  int64_t hot_entries = 32768;
  /// The share of the entries that the hot columns must hold.
  double hot_share = 0.25;
  /// More shared memory than this leaves L1 too small for the other gathers in flight.
  int hot_shared_bytes = 163 << 10;
  int panel_bytes = 192 << 10;
  /// The least mean, and the greatest number, of entries that a row may have in one panel.
  int panel_run_mean = 24;
  int panel_run_most = 2048;
  /// A transposed product is staged if more than this share of its values would be fetched from memory one at a time.
  double lone_value_share = 0.18;
  /// Or if the stored rows are at least this long, and their neighbouring values go to rows that are far apart.
  int staged_row = 1024;

  // Products that add to y atomically

  /// From this many entries a multiprocessor, and this mean length of a row, blocks sum their terms in a window of y.
  int64_t window_entries = 16384;
  int window_row = 8;
  /// The rows of y that such a block's columns should span.
  int window_span = 2048;
  /// A block first sums its own terms of each row if there are at most so many rows, of at least this mean length.
  int few_rows = 16384;
  int crowded_row = 256;

  // Other formats, and batches

  int direct_entries_per_lane = 64;
  /// A row is summed in pieces of piece_entries or more if it is longer than a piece, and has more than
  /// long_lane_entries for each of its lanes. Where the rows fill the device, it must also be long_unevenness times the
  /// mean.
  int piece_entries = 1024;
  int long_lane_entries = 256;
  int long_unevenness = 4;
  /// With no plan, looking for long rows takes a launch. It is left out if the sizes show that none is longer than
  /// this.
  int longest_unsplit_row = 4096;
  /// From this many entries on, each member of a batch gets launches of its own.
  int64_t one_by_one_entries = 1 << 17;
};

/// Only Hopper is measured. The others follow from the threads and the shared memory of their multiprocessors.
inline Policy policy_for(const Device& device) {
  Policy policy;
  policy.small_entries = device.scaled_by_threads(policy.small_entries);
  policy.small_threads = device.scaled_by_threads(policy.small_threads);
  if (device.is_amd()) {
    // Shared memory takes nothing from L1 here, but L1 has only 16 or 32 KiB.
    policy.hot_shared_bytes = policy.panel_bytes = device.shared_bytes;
    policy.stencil_words = 2048;
  } else {
    // L1 and shared memory are one array, of which L1 keeps the same share as it does of Hopper's.
    const auto in_proportion = [&](int of_228_kib) {
      return std::min(of_228_kib / 1024 * device.shared_bytes_per_multiprocessor / 228, device.shared_bytes);
    };
    policy.hot_shared_bytes = in_proportion(policy.hot_shared_bytes);
    policy.panel_bytes = in_proportion(policy.panel_bytes);
  }
  return policy;
}

}  // namespace sparse::spmv
