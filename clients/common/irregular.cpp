// The generators of matrices that are as irregular as most solvers' input.
#include <vector>

#include "common/generators.hpp"
#include "common/pattern_builder.hpp"
#include "common/random.hpp"

namespace client {
namespace {

std::span<const int64_t> row_of(const Pattern& a, int64_t row) {
  return {a.columns.data() + a.offsets[row], a.columns.data() + a.offsets[row + 1]};
}

/// The rows and columns that `order` lists, in that order.
Pattern renumbered(const Pattern& a, const std::vector<int64_t>& order) {
  std::vector<int64_t> place(a.rows, -1);
  for (int64_t i = 0; i < std::ssize(order); ++i) place[order[i]] = i;
  return sorted_without_duplicates(from_rows(std::ssize(order), std::ssize(order), [&](int64_t row, auto emit) {
    for (const int64_t column : row_of(a, order[row])) {
      if (place[column] >= 0) emit(place[column]);
    }
  }));
}

Pattern product(const Pattern& a, const Pattern& b) {
  return from_rows(a.rows, b.cols, [&](int64_t row, auto emit) {
    thread_local std::vector<int64_t> found;
    thread_local std::vector<bool> is_found;
    is_found.resize(b.cols);
    found.clear();
    for (const int64_t k : row_of(a, row)) {
      for (const int64_t column : row_of(b, k)) {
        if (!is_found[column]) found.push_back(column);
        is_found[column] = true;
      }
    }
    std::ranges::sort(found);
    for (const int64_t column : found) {
      is_found[column] = false;
      emit(column);
    }
  });
}

}  // namespace

Pattern in_rcm_order(const Pattern& a) {
  std::vector<int64_t> order;
  std::vector<bool> is_listed(a.rows);
  const auto list = [&](int64_t node) {
    if (!is_listed[node]) order.push_back(node);
    is_listed[node] = true;
  };
  // The search starts again in each part that is not connected to the others.
  for (int64_t start = 0, next = 0; start < a.rows; ++start) {
    for (list(start); next < std::ssize(order); ++next) {
      const auto first = std::ssize(order);
      std::ranges::for_each(row_of(a, order[next]), list);
      std::ranges::sort(order.begin() + first, order.end(), {},
                        [&](int64_t node) { return std::pair(row_of(a, node).size(), node); });
    }
  }
  std::ranges::reverse(order);
  return renumbered(a, order);
}

Pattern with_unknowns(const Pattern& a, int unknowns) {
  return from_rows(a.rows * unknowns, a.cols * unknowns, [&](int64_t row, auto emit) {
    for (const int64_t node : row_of(a, row / unknowns)) {
      for (int u = 0; u < unknowns; ++u) emit(node * unknowns + u);
    }
  });
}

Pattern with_holes(const Pattern& a, double share) {
  std::vector<int64_t> kept;
  for (int64_t row = 0; row < a.rows; ++row) {
    if (Random(12, row).unit() >= share) kept.push_back(row);
  }
  return renumbered(a, kept);
}

Pattern coarsened(const Pattern& a) {
  constexpr int64_t kNodes = 8;
  const int64_t aggregates = (a.rows + kNodes - 1) / kNodes;
  const Pattern indicator = from_rows(a.rows, aggregates, [](int64_t node, auto emit) { emit(node / kNodes); });
  const Pattern members = from_rows(aggregates, a.rows, [&](int64_t aggregate, auto emit) {
    for (int64_t node = aggregate * kNodes; node < std::min(a.rows, (aggregate + 1) * kNodes); ++node) emit(node);
  });
  return product(product(members, a), product(a, product(a, indicator)));
}

}  // namespace client
