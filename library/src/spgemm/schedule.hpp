// What SpGEMM's analysis leaves for its kernels: C's offsets, and its rows sorted into bins of similar work.
#pragma once

#include <string>
#include <vector>

#include "layout/result.hpp"
#include "primitives/long_lines.hpp"
#include "sparse/handle.h"

namespace sparse::spgemm {

/// The rows of B and D are sorted and distinct. D's offsets are null if it is absent.
struct Patterns {
  CsrPattern a;
  CsrPattern b;
  CsrPattern d;
};

/// What the analysis needs to know of the values.
struct ValueShape {
  sparse_type type;  ///< That C's are written in.
  bool blocked;      ///< The entries of A or of B are blocks.
  int64_t area;      ///< Of an entry of C.
};

/// B's rows as runs of columns that lie in one word of a bitmap.
struct PackedRows {
  Buffer<int32_t> offsets{};
  Bytes runs{};
};

/// What is known of a row before its sums are taken. The counts stop at their type's limit, and those of a deep row
/// are of its first terms only.
struct alignas(8) RowWork {
  uint16_t terms : 14;  ///< Entries of A.
  uint16_t alike : 1;   ///< Two of them, next to each other, name rows of B that match or are one column apart.
  uint16_t huge : 1;    ///< It is too much for one block, and goes in no bin.
  uint16_t products;
  uint16_t runs;
  uint16_t words;  ///< Those of the row's bitmap that are not empty: a bound until the row is counted.
};

enum class BinKind { long_rows, deep, grouped, tiny };

struct Bin {
  BinKind kind;
  int64_t first;  ///< In the list of rows.
  int64_t rows = 0;
  int size = 0;  ///< The most of any row, unless they are long.
  int words = 0;
  int64_t terms = 0;
  int64_t alike = 0;
  int64_t products = 0;
  int64_t runs = 0;
  int64_t pieces = 0;

  double mean_length() const {
    return static_cast<double>(products) / static_cast<double>(std::max<int64_t>(terms, 1));
  }
};

/// Part of a list of rows.
struct RowList {
  IndexArray list;  ///< Null for all the rows in order.
  int64_t count;
};

/// The heaviest rows come first.
struct Bins {
  std::vector<Bin> bins;
  Indices list;
  int64_t huge_rows = 0;  ///< They end the list.

  RowList rows(int64_t first, int64_t count) const { return {list.view().from(first), count}; }
  RowList rows(const Bin& bin) const { return rows(bin.first, bin.rows); }
};

/// Consecutive entries of a long row of C.
struct alignas(16) Piece {
  int64_t row;
  int64_t first;
};

/// The huge rows of C, each entry of which is the sum of a run of listed products.
struct ListedRows {
  Buffer<int64_t> rows{};
  int64_t entries = 0;
  Buffer<int64_t> first_entries{};  ///< Of each row, counting the listed rows alone.
  Indices columns{};                ///< Of each entry.
  Buffer<int32_t> runs{};           ///< Where each entry's products start.
  Indices left{};                   ///< Each product's entry of A, or -1 if it only stands for an entry of D or a mask.
  Indices right{};                  ///< Its entry of B.
  SplitLines long_runs{};
};

struct Schedule {
  Patterns patterns;
  bool is_small = false;
  int64_t entries = 0;
  IndexArray offsets{};  ///< C's: the plan's own, or the mask's.
  int base = 0;          ///< Of those.
  Buffer<int64_t> own_offsets{};
  PackedRows packed{};
  Bins bins{};
  ListedRows listed{};
  int piece_entries = 0;
  Buffer<Piece> pieces{};
  Buffer<float> block_sums{};  ///< C's values before they are rounded, if they are blocks of 16-bit values.

  bool is_masked() const { return own_offsets.size() == 0; }
};

struct Operands {
  sparse_type type;
  const void* alpha = nullptr;
  const void* beta = nullptr;
  sparse_scalar_mode scalar_mode = SPARSE_SCALARS_HOST;
  BlockRows a{};
  BlockRows b{};
  BlockRows c{};
  BlockRows d{};  ///< Its values are null if it is absent.

  bool is_blocked() const { return a.area() > 1 || b.area() > 1; }
};

// These wait for the stream.

Schedule analyse(Context& context, const Patterns& patterns, const ValueShape& values);
Schedule analyse_masked(Context& context, const Patterns& patterns, const CsrPattern& mask, const ValueShape& values);

// These do not allocate or wait.

/// Sets each row's count of entries, and of words in `work`.
void count_entries(const Queue& queue, const Schedule& schedule, const Bins& bins, RowWork* work);
void write_columns(const Queue& queue, const Schedule& schedule, const CsrPattern& c);
void write_values(const Queue& queue, const Schedule& schedule, const Operands& operands);
/// Sets each of the caller's entries to its sum, which `operands` gives as C, plus beta times itself, given as D.
void distribute_values(const Queue& queue, const Operands& operands, const ValueMap& map);

/// The kernels of each pass, from the heaviest rows to the lightest.
std::vector<std::string> column_kernels(const Device& device, const Schedule& schedule);
std::vector<std::string> value_kernels(const Schedule& schedule, bool blocked);

}  // namespace sparse::spgemm
