// The thresholds by which SpMM's candidates judge a product.
#pragma once

#include "platform/device.hpp"

namespace sparse::spmm {

/// The defaults are measured on Hopper.
struct Policy {
  int most_spmv_columns = 2;    ///< Up to this many consecutive columns, SpMV is faster.
  int64_t busy_threads = 1024;  ///< Those that keep a multiprocessor busy.

  /// The lanes across a slab of B's columns. With C in column order, fewer lanes give a wave more consecutive rows to
  /// write: 4 if the mean row is shorter than short_row, 8 if it is shorter than twice that, and otherwise 16.
  int most_lanes = 32;
  int short_row = 10;
  /// For a C in column order, loading B's columns one by one beats whole vectors up to this many columns.
  int most_spare_columns = 40;
  /// A team takes up to this many segments in turn, as long as that leaves blocks to fill the device so many times.
  int most_tasks_each = 8;
  int rounds_of_blocks = 4;
  /// For each group of a team; twice this where that still leaves the device busy.
  int shortest_chunk = 32;
  /// Adding up pieces takes another kernel, so rows stay whole if none is longer than this many chunks.
  int tolerable_chunks = 3;
  /// Wide blocks pay from this density on, and where the next row has less than this share of a row's columns.
  double wide_density = 0.02;
  double neighbour_share = 0.2;

  /// A block row is long if it has more entries than this in each row. Where the rows keep a quarter of busy_threads
  /// at work, it must also be long_unevenness times the mean.
  int long_entries = 1024;
  int long_unevenness = 4;

  /// The shared memory for a tile of entries that are added to C atomically. The rest is left to L1, for B.
  int run_list_bytes = 48 << 10;

  /// A B in column order is copied to row order if A has an entry for so many of its rows, and the product has more
  /// terms than this for each multiprocessor.
  int rows_per_entry_to_pack = 4;
  int few_terms = 2048;

  /// From this density and this many columns on, a matrix with constant values is multiplied as a dense one.
  double dense_density = 0.15;
  int dense_columns = 32;
};

/// Only Hopper is measured. The others follow from their threads, their waves and the size of their L1.
inline Policy policy_for(const Device& device) {
  Policy policy{.busy_threads = device.scaled_by_threads(Policy{}.busy_threads), .most_lanes = device.wave_size};
  policy.run_list_bytes = std::min(policy.run_list_bytes, device.shared_bytes_per_multiprocessor * 3 / 8);
  // An L1 of 16 or 32 KiB cannot keep rows of B for rows of A that lie hundreds apart.
  if (device.is_amd()) policy.neighbour_share = 0;
  return policy;
}

}  // namespace sparse::spmm
