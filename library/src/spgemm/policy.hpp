// The thresholds by which SpGEMM bins its rows, and by which its candidates judge a bin.
#pragma once

#include <algorithm>
#include <cstdint>

#include "platform/device.hpp"

namespace sparse::spgemm {

/// The defaults are measured on an H200. A row's terms are its entries of A, and a word is 32 columns.
struct Policy {
  /// A row with more products is deep: it gets a whole block, however short its result.
  int deep_products = 16384;
  /// A row with few terms, and at most this many products, is tiny: it gets one thread.
  int tiny_products = 64;
  /// A product is small if it has at most so many rows for each multiprocessor, and words of columns. Launches and the
  /// slowest row bound its time, so its rows are counted before they are binned, and this share of the work is deep.
  int64_t small_rows = 64;
  int small_words = 2048;
  int small_deep_share = 8;
  /// A bin joins the next heavier if it has under this share of that one's rows, or few for each multiprocessor.
  int join_share = 4;
  int64_t few_rows = 16;

  /// A row with more terms, or about this many products, is huge: one block would take longer over it than a sort of
  /// its products takes. These are estimates of where the two meet.
  int huge_terms = 1 << 15;
  int huge_products = 1 << 21;
  /// The same for BSR, whose terms wait for each other. The products are of blocks, and must pass both limits.
  int huge_block_terms = 512;
  int huge_block_products = 1024;
  int huge_block_values = 1 << 17;
  /// Huge rows are listed if there are at most so many for each multiprocessor, or if they have very many terms and C
  /// has more than huge_columns, so that several pieces would each walk those terms.
  int few_huge_rows = 2;
  int huge_columns = 4096;
  /// The list's bounds: products for each entry of the operands, and the device's bytes for each product.
  int listed_per_entry = 4;
  int device_bytes_per_listed = 256;
  /// An entry with more listed products is summed in pieces.
  int long_listed_run = 128;

  /// B's columns are packed into runs if there are about this many products a multiprocessor, this many for each entry
  /// of B, and rows this long. The runs are kept if they are at most this share of the entries.
  int64_t packed_products = 150'000;
  int packed_reuse = 4;
  int packed_length = 8;
  double packed_share = 0.6;
  /// Their limit where B has more rows than C, and so may well be the larger.
  int64_t packed_bytes = 32 << 20;

  /// The words that a bitmap covers at a time. It beats a hash table for rows of many words, if those are this share
  /// of all the words, or if a bound on them is the second share.
  int window_words = 16384;
  int many_words = 128;
  int bitmap_share = 8;
  int bitmap_bound_share = 2;
  /// The runs and the hash slots that a lane takes, and the sums that it holds, before its row gets more lanes.
  int runs_per_lane = 20;
  int slots_per_lane = 16;
  int entries_per_lane = 16;
  /// Lanes follow their columns from one row of B to the next if this share of those rows are like the one before.
  int follow_share = 3;
  /// A deep row's block grows only while each of its lane groups keeps this many terms.
  int terms_per_split = 4;
  /// The bytes of sums and columns in one piece of a long row.
  int piece_bytes = 48 << 10;
};

/// Only Hopper is measured. The others follow from the threads and the shared memory of their multiprocessors.
inline Policy policy_for(const Device& device) {
  Policy policy;
  policy.small_rows = device.scaled_by_threads(policy.small_rows);
  policy.few_rows = device.scaled_by_threads(policy.few_rows);
  policy.packed_products = device.scaled_by_threads(policy.packed_products);
  // A window leaves 1 KiB for its block's other needs, and a multiprocessor holds at least two pieces.
  policy.window_words = std::min(policy.window_words, (device.shared_bytes - 1024) / 4);
  policy.piece_bytes = std::min(policy.piece_bytes, device.shared_bytes_per_multiprocessor * 3 / 8);
  return policy;
}

}  // namespace sparse::spgemm
