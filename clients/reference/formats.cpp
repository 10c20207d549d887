// The operations of convert.hpp that know each format's layout.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "reference/convert.hpp"

namespace client::reference {
namespace {

int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

/// Lays one matrix out.
struct Writer {
  const Pattern& a;
  const Values& values;
  double padding;
  Stored out;

  int64_t length(int64_t row) const { return row < a.rows ? a.offsets[row + 1] - a.offsets[row] : 0; }

  int64_t longest(int64_t first, int64_t last) const {
    int64_t most = 0;
    for (int64_t row = first; row < last; ++row) most = std::max(most, length(row));
    return most;
  }

  void start(int64_t indices, int64_t slots) {
    out.indices.resize(indices);
    out.values = {Array<double>(slots), Array<double>(values.is_complex() ? slots : 0)};
#pragma omp parallel for if (slots > 10000)
    for (int64_t k = 0; k < std::max(indices, slots); ++k) {
      if (k < indices) out.indices[k] = -1;
      if (k < slots) out.values.set(k, padding);
    }
  }

  /// Calls visit(row, p, k) for the pth entry of each row, which is entry k.
  template <class Visit>
  void each_entry(Visit visit) const {
#pragma omp parallel for if (a.nnz() > 10000)
    for (int64_t row = 0; row < a.rows; ++row) {
      for (int64_t p = 0; p < length(row); ++p) visit(row, p, a.offsets[row] + p);
    }
  }

  void put(int64_t slot, int64_t k) {
    out.indices[slot] = a.columns[k];
    out.values.set(slot, values[k]);
  }

  void compressed() {
    start(a.nnz(), a.nnz());
    out.offsets = a.offsets;
    each_entry([&](int64_t, int64_t, int64_t k) { put(k, k); });
  }

  void coo() {
    const bool pairs = out.storage.format == Format::coo_pairs;
    start(pairs ? 2 * a.nnz() : a.nnz(), a.nnz());
    out.row_indices.resize(pairs ? 0 : a.nnz());
    each_entry([&](int64_t line, int64_t, int64_t k) {
      (pairs ? out.indices[2 * k] : out.row_indices[k]) = out.storage.by_column ? a.columns[k] : line;
      out.indices[pairs ? 2 * k + 1 : k] = out.storage.by_column ? line : a.columns[k];
      out.values.set(k, values[k]);
    });
  }

  void hyb(int64_t rule) {
    const int64_t width = rule >= 0                          ? rule
                          : rule == SPARSE_HYB_LONGEST_WIDTH ? longest(0, a.rows)
                                                             : ceil_div(a.nnz(), std::max<int64_t>(a.rows, 1));
    std::vector<int64_t> overflow_start(a.rows);
    for (int64_t row = 0; row < a.rows; ++row) {
      overflow_start[row] = width * a.rows + std::ssize(out.row_indices);
      out.row_indices.insert(out.row_indices.end(), std::max<int64_t>(length(row) - width, 0), row);
    }
    const int64_t slots = width * a.rows + std::ssize(out.row_indices);
    start(slots, slots);
    each_entry([&](int64_t row, int64_t p, int64_t k) {
      put(p < width ? p * a.rows + row : overflow_start[row] + p - width, k);
    });
  }

  void sliced_ell() {
    const int64_t height = out.storage.slice_rows;
    out.offsets = {0};
    for (int64_t row = 0; row < a.rows; row += height)
      out.offsets.push_back(out.offsets.back() + height * longest(row, row + height));
    start(out.offsets.back(), out.offsets.back());
    each_entry(
        [&](int64_t row, int64_t p, int64_t k) { put(out.offsets[row / height] + p * height + row % height, k); });
  }

  std::vector<std::vector<int64_t>> block_columns() const {
    const int64_t height = out.storage.block_rows;
    std::vector<std::vector<int64_t>> lists(ceil_div(a.rows, height));
#pragma omp parallel for if (a.nnz() > 10000)
    for (int64_t i = 0; i < std::ssize(lists); ++i) {
      for (int64_t k = a.offsets[i * height]; k < a.offsets[std::min((i + 1) * height, a.rows)]; ++k)
        lists[i].push_back(a.columns[k] / out.storage.block_cols);
      std::ranges::sort(lists[i]);
      lists[i].erase(std::unique(lists[i].begin(), lists[i].end()), lists[i].end());
    }
    return lists;
  }

  void blocked() {
    const Storage& s = out.storage;
    const bool bsr = s.format == Format::bsr;
    const auto lists = block_columns();
    int64_t width = 0;
    for (const auto& list : lists) width = std::max(width, std::ssize(list));
    Array<int64_t> first = {0};
    for (const auto& list : lists) first.push_back(first.back() + (bsr ? std::ssize(list) : width));
    start(first.back(), (bsr ? first.back() * s.block_rows : a.rows * width) * s.block_cols);
    for (size_t i = 0; i < lists.size(); ++i) std::ranges::copy(lists[i], out.indices.begin() + first[i]);
    const auto slot = [&](int64_t row, int64_t block, int64_t j) {
      if (!bsr) return (row * width + block) * s.block_cols + j;
      const int64_t i = row % s.block_rows;
      return (first[row / s.block_rows] + block) * s.block_rows * s.block_cols +
             (s.order == SPARSE_ORDER_ROW ? i * s.block_cols + j : j * s.block_rows + i);
    };
#pragma omp parallel for if (a.nnz() > 10000)
    for (int64_t row = 0; row < a.rows; ++row) {
      const auto& list = lists[row / s.block_rows];
      for (int64_t block = 0; block < std::ssize(list); ++block) {
        for (int64_t j = 0; j < std::min(s.block_cols, a.cols - list[block] * s.block_cols); ++j)
          out.values.set(slot(row, block, j), 0);
      }
    }
    each_entry([&](int64_t row, int64_t, int64_t k) {
      const auto& list = lists[row / s.block_rows];
      const int64_t place = slot(row, std::ranges::lower_bound(list, a.columns[k] / s.block_cols) - list.begin(),
                                 a.columns[k] % s.block_cols);
      out.values.set(place, out.values[place] + values[k]);
    });
    if (bsr) out.offsets = first;
  }

  void dense() {
    const int64_t ld = out.storage.ld(a.rows, a.cols);
    const bool by_rows = out.storage.order == SPARSE_ORDER_ROW;
    start(0, ld * (by_rows ? a.rows : a.cols));
#pragma omp parallel for if (a.rows * a.cols > 10000)
    for (int64_t row = 0; row < a.rows; ++row) {
      for (int64_t column = 0; column < a.cols; ++column)
        out.values.set(by_rows ? row * ld + column : column * ld + row, 0);
    }
    each_entry([&](int64_t row, int64_t, int64_t k) {
      const int64_t place = by_rows ? row * ld + a.columns[k] : a.columns[k] * ld + row;
      out.values.set(place, out.values[place] + values[k]);
    });
  }
};

/// The row and column of each slot, which for padding are outside the matrix.
std::pair<int64_t, int64_t> position_of(const Stored& a, int64_t slot) {
  const Storage& s = a.storage;
  const auto line = [&](int64_t k) { return std::ranges::upper_bound(a.offsets, k) - a.offsets.begin() - 1; };
  const int64_t in_ell = std::ssize(a.indices) - std::ssize(a.row_indices);
  const int64_t area = s.block_rows * s.block_cols;
  const bool by_rows = s.order == SPARSE_ORDER_ROW;
  switch (s.format) {
    case Format::csr: return {line(slot), a.indices[slot]};
    case Format::csc: return {a.indices[slot], line(slot)};
    case Format::coo_pairs: return {a.indices[2 * slot], a.indices[2 * slot + 1]};
    case Format::sliced_ell:
      return {line(slot) * s.slice_rows + (slot - a.offsets[line(slot)]) % s.slice_rows, a.indices[slot]};
    case Format::bsr:
      return {line(slot / area) * s.block_rows + (by_rows ? slot % area / s.block_cols : slot % s.block_rows),
              a.indices[slot / area] * s.block_cols + (by_rows ? slot % s.block_cols : slot % area / s.block_rows)};
    case Format::blocked_ell: {
      const int64_t across = a.values.size() / a.rows;
      return {slot / across,
              a.indices[slot / across / s.block_rows * (across / s.block_cols) + slot % across / s.block_cols] *
                      s.block_cols +
                  slot % s.block_cols};
    }
    case Format::dense: {
      const int64_t ld = s.ld(a.rows, a.cols);
      return {by_rows ? slot / ld : slot % ld, by_rows ? slot % ld : slot / ld};
    }
    default: return {slot < in_ell ? slot % a.rows : a.row_indices[slot - in_ell], a.indices[slot]};
  }
}

template <class T>
std::string difference(const char* name, const Array<T>& expected, const Array<T>& actual) {
  const int64_t size = std::ssize(expected);
  if (std::ssize(actual) != size) return fmt::format("{} has {} elements, expected {}", name, actual.size(), size);
  int64_t first = size;
#pragma omp parallel for reduction(min : first) if (size > 10000)
  for (int64_t i = 0; i < size; ++i) {
    if (i < first && expected[i] != actual[i] && !(std::isnan(expected[i]) && std::isnan(actual[i]))) first = i;
  }
  return first == size ? "" : fmt::format("{}[{}] is {}, expected {}", name, first, actual[first], expected[first]);
}

}  // namespace

Stored lay_out(const Pattern& a, const Values& values, const Storage& storage, double padding) {
  const bool by_column = storage.format == Format::csc || (storage.is_coo() && storage.by_column);
  const Csr flipped = by_column ? transposed(a, values) : Csr{};
  Writer writer{
      by_column ? flipped.pattern : a, by_column ? flipped.values : values, padding, {storage, a.rows, a.cols}};
  switch (storage.format) {
    case Format::csr:
    case Format::csc: writer.compressed(); break;
    case Format::coo:
    case Format::coo_pairs: writer.coo(); break;
    case Format::ell: writer.hyb(SPARSE_HYB_LONGEST_WIDTH); break;
    case Format::hyb: writer.hyb(storage.hyb_width); break;
    case Format::sliced_ell: writer.sliced_ell(); break;
    case Format::bsr:
    case Format::blocked_ell: writer.blocked(); break;
    case Format::dense: writer.dense(); break;
  }
  return std::move(writer.out);
}

Csr entries_of(const Stored& a) {
  if (a.storage.format == Format::csr) return {{a.rows, a.cols, a.offsets, a.indices}, a.values};
  const auto each_entry = [&](auto visit) {
    for (int64_t slot = 0; slot < a.values.size(); ++slot) {
      const auto [row, column] = position_of(a, slot);
      if (row < a.rows && column >= 0 && column < a.cols) visit(row, column, slot);
    }
  };
  Array<int64_t> next(a.rows + 1, 0);
  each_entry([&](int64_t row, int64_t, int64_t) { ++next[row + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  const int64_t nnz = next.back();
  Csr result{{a.rows, a.cols, next, Array<int64_t>(nnz)},
             {Array<double>(nnz), Array<double>(a.values.is_complex() ? nnz : 0)}};
  each_entry([&](int64_t row, int64_t column, int64_t slot) {
    result.pattern.columns[next[row]] = column;
    result.values.set(next[row]++, a.values[slot]);
  });
  return result;
}

std::string first_difference(const Stored& expected, const Stored& actual) {
  // Without entries, a complex matrix has no imaginary parts to show that it is one.
  const bool has_parts = expected.values.is_complex();
  for (const std::string& text :
       {difference("offsets", expected.offsets, actual.offsets),
        difference("row_indices", expected.row_indices, actual.row_indices),
        difference("indices", expected.indices, actual.indices),
        difference("values", expected.values.real, actual.values.real),
        has_parts ? difference("imaginary parts", expected.values.imag, actual.values.imag) : ""}) {
    if (!text.empty()) return text;
  }
  return "";
}

}  // namespace client::reference
