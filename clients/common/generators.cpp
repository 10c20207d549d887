#include "common/generators.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>
#include <vector>

#include "common/pattern_builder.hpp"
#include "common/random.hpp"

namespace client {
namespace {

using Edge = std::array<int64_t, 2>;

/// The symmetric pattern, with a full diagonal, of the graph whose edges are edge(0) to edge(count - 1).
template <class MakeEdge>
Pattern from_edges(int64_t nodes, int64_t count, MakeEdge edge) {
  Array<Edge> edges(count);
  std::vector<std::atomic<int64_t>> degree(nodes);
#pragma omp parallel for
  for (int64_t i = 0; i < count; ++i) {
    edges[i] = edge(i);
    for (const int64_t node : edges[i]) ++degree[node];
  }
  Pattern a = from_rows(nodes, nodes, [&](int64_t row, auto emit) {
    for (int64_t k = degree[row]; k >= 0; --k) emit(row);  // The edges replace all of these but one.
  });
#pragma omp parallel for
  for (int64_t i = 0; i < count; ++i) {
    const auto [u, v] = edges[i];
    a.columns[a.offsets[u] + --degree[u]] = v;
    a.columns[a.offsets[v] + --degree[v]] = u;
  }
  return sorted_without_duplicates(std::move(a));
}

/// Points of the unit cube in Morton order, binned into cells that hold a few each.
class PointCloud {
 public:
  explicit PointCloud(int64_t count) : points_(count) {
    while ((int64_t{8} << (3 * bits_)) <= count) ++bits_;
    std::vector<std::pair<uint64_t, int64_t>> order(count);
#pragma omp parallel for
    for (int64_t i = 0; i < count; ++i) order[i] = {morton(cell_of(random_point(i), kFineBits)), i};
    std::ranges::sort(order);
    cell_begin_.resize((size_t{1} << (3 * bits_)) + 1);
    for (int64_t i = 0; i < count; ++i) {
      points_[i] = random_point(order[i].second);
      ++cell_begin_[(order[i].first >> (3 * (kFineBits - bits_))) + 1];
    }
    std::partial_sum(cell_begin_.begin(), cell_begin_.end(), cell_begin_.begin());
  }

  /// Fills `result` with the points nearest to point i, padded with i itself if there are too few.
  void nearest(int64_t i, std::span<int64_t> result) const {
    const double expected = std::cbrt(static_cast<double>(result.size()) / static_cast<double>(4 * points_.size()));
    thread_local std::vector<std::pair<double, int64_t>> found;
    found.clear();
    for (double radius = expected; found.size() < result.size() && radius < 4;) {
      radius *= 1.2;
      found.clear();
      collect_within(i, radius, found);
    }
    std::ranges::sort(found);
    for (size_t k = 0; k < result.size(); ++k) result[k] = k < found.size() ? found[k].second : i;
  }

 private:
  using Point = std::array<double, 3>;
  using Cell = std::array<int, 3>;
  static constexpr int kFineBits = 16;

  static Point random_point(int64_t i) {
    Random random(1, i);
    return {random.unit(), random.unit(), random.unit()};
  }

  static Cell cell_of(const Point& p, int bits, double shift = 0) {
    const auto index = [&](double x) {
      return std::clamp(static_cast<int>((x + shift) * (1 << bits)), 0, (1 << bits) - 1);
    };
    return {index(p[0]), index(p[1]), index(p[2])};
  }

  static uint64_t morton(const Cell& cell) {
    const auto spread = [](uint64_t v) {
      v = (v | v << 16) & 0x0000ff0000ff;
      v = (v | v << 8) & 0x00f00f00f00f;
      v = (v | v << 4) & 0x0c30c30c30c3;
      return (v | v << 2) & 0x249249249249;
    };
    return spread(cell[0]) | spread(cell[1]) << 1 | spread(cell[2]) << 2;
  }

  void collect_within(int64_t i, double radius, std::vector<std::pair<double, int64_t>>& found) const {
    const Point& p = points_[i];
    const Cell low = cell_of(p, bits_, -radius);
    const Cell high = cell_of(p, bits_, radius);
    for (int z = low[2]; z <= high[2]; ++z) {
      for (int y = low[1]; y <= high[1]; ++y) {
        for (int x = low[0]; x <= high[0]; ++x) {
          const uint64_t cell = morton({x, y, z});
          for (int64_t j = cell_begin_[cell]; j < cell_begin_[cell + 1]; ++j) {
            const Point d = {p[0] - points_[j][0], p[1] - points_[j][1], p[2] - points_[j][2]};
            const double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
            if (j != i && square <= radius * radius) found.emplace_back(square, j);
          }
        }
      }
    }
  }

  int bits_ = 0;
  std::vector<Point> points_;
  std::vector<int64_t> cell_begin_;
};

/// A finite-element matrix, with a few unknowns fixed by boundary conditions.
Pattern elements(int64_t nodes, int unknowns) {
  return with_holes(with_unknowns(in_rcm_order(mesh(nodes)), unknowns), 0.02);
}

}  // namespace

Pattern stencil(Stencil shape, int64_t nx, int64_t ny, int64_t nz, int unknowns) {
  const int64_t rows = nx * ny * nz * unknowns;
  return from_rows(rows, rows, [=](int64_t row, auto emit) {
    const int64_t point = row / unknowns;
    const int64_t x = point % nx;
    const int64_t y = point / nx % ny;
    const int64_t z = point / nx / ny;
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const int dx = neighbour % 3 - 1;
      const int dy = neighbour / 3 % 3 - 1;
      const int dz = neighbour / 9 - 1;
      if (shape == Stencil::star && std::abs(dx) + std::abs(dy) + std::abs(dz) > 1) continue;
      if (std::min({x + dx, y + dy, z + dz}) < 0 || x + dx == nx || y + dy == ny || z + dz == nz) continue;
      for (int u = 0; u < unknowns; ++u) emit((point + dx + nx * (dy + ny * dz)) * unknowns + u);
    }
  });
}

Pattern mesh(int64_t points) {
  constexpr int64_t kNeighbours = 12;
  const PointCloud cloud(points);
  Array<int64_t> nearest(points * kNeighbours);
#pragma omp parallel for
  for (int64_t i = 0; i < points; ++i) cloud.nearest(i, {&nearest[i * kNeighbours], kNeighbours});
  return from_edges(points, points * kNeighbours, [&](int64_t i) { return Edge{i / kNeighbours, nearest[i]}; });
}

Pattern road(int64_t side) {
  return from_rows(side * side, side * side, [=](int64_t node, auto emit) {
    const auto kept = [](int64_t lower_end, int axis) { return Random(2, 2 * lower_end + axis).unit() < 0.6; };
    if (node >= side && kept(node - side, 1)) emit(node - side);
    if (node % side > 0 && kept(node - 1, 0)) emit(node - 1);
    if (node % side < side - 1 && kept(node, 0)) emit(node + 1);
    if (node / side < side - 1 && kept(node, 1)) emit(node + side);
  });
}

Pattern circuit(int64_t nodes) {
  constexpr int64_t kReach = 1000;
  return from_edges(nodes, 4 * nodes, [=](int64_t i) {
    Random random(3, i);
    if (i >= 3 * nodes) return Edge{Random(4, (i - 3 * nodes) * 16 / nodes).below(nodes), random.below(nodes)};
    const int64_t node = i / 3;
    return Edge{node, std::clamp<int64_t>(node - kReach + random.below(2 * kReach + 1), 0, nodes - 1)};
  });
}

Pattern rmat(int scale, int edges_per_node) {
  const int64_t nodes = int64_t{1} << scale;
  std::vector<int64_t> label(nodes);
  std::iota(label.begin(), label.end(), 0);
  Random shuffle(5);
  for (int64_t i = nodes - 1; i > 0; --i) std::swap(label[i], label[shuffle.below(i + 1)]);
  return from_edges(nodes, nodes * edges_per_node, [&](int64_t i) {
    Random random(6, i);
    int64_t u = 0;
    int64_t v = 0;
    for (int level = 0; level < scale; ++level) {
      const double p = random.unit();
      const int quadrant = (p >= 0.57) + (p >= 0.76) + (p >= 0.95);
      u = 2 * u + quadrant / 2;
      v = 2 * v + quadrant % 2;
    }
    return Edge{label[u], label[v]};
  });
}

Pattern community(int64_t nodes) {
  constexpr int64_t kGroup = 256;
  return from_edges(nodes, 16 * nodes, [=](int64_t i) {
    Random random(7, i);
    const int64_t node = i / 16;
    const int64_t first = node / kGroup * kGroup;
    const bool inside = random.unit() < 0.9;
    return Edge{node, inside ? first + random.below(std::min(kGroup, nodes - first)) : random.below(nodes)};
  });
}

Pattern uniform(int64_t rows, int64_t cols, int64_t per_row) {
  return sorted_without_duplicates(from_rows(rows, cols, [=](int64_t row, auto emit) {
    Random random(8, row);
    for (int64_t k = 0; k < per_row && cols > 0; ++k) emit(random.below(cols));
  }));
}

Pattern band(int64_t rows, int64_t cols, std::span<const int64_t> offsets) {
  return sorted_without_duplicates(from_rows(rows, cols, [&](int64_t row, auto emit) {
    if (row < cols) emit(row);
    for (const int64_t offset : offsets) {
      if (row + offset >= 0 && row + offset < cols) emit(row + offset);
    }
  }));
}

Pattern pruned(int64_t rows, int64_t cols, double density) {
  return from_rows(rows, cols, [=](int64_t row, auto emit) {
    Random random(9, row);
    for (int64_t column = 0; column < cols; ++column) {
      if (random.unit() < density) emit(column);
    }
  });
}

Pattern pruned_blocks(int64_t blocks, int64_t size, double density) {
  return from_rows(blocks * size, blocks * size, [=](int64_t row, auto emit) {
    Random random(10, row / size);
    int64_t wanted = std::lround(density * static_cast<double>(blocks));
    for (int64_t block = 0; block < blocks; ++block) {
      if (random.below(blocks - block) >= wanted) continue;
      --wanted;
      for (int64_t j = 0; j < size; ++j) emit(block * size + j);
    }
  });
}

Pattern two_levels(int64_t nodes, int64_t per_row) {
  const int64_t half = nodes / 2;
  return from_edges(nodes, half > 0 ? (nodes - half) * per_row : 0, [=](int64_t i) {
    return Edge{half + i / per_row, Random(11, i).below(half)};
  });
}

std::span<const NamedPattern> named_patterns() {
  static constexpr NamedPattern kPatterns[] = {
      {"poisson2d", MatrixSet::grid, [] { return stencil(Stencil::star, 3000, 3000, 1); }},
      {"poisson3d", MatrixSet::grid, [] { return stencil(Stencil::star, 200, 200, 200); }},
      {"box27", MatrixSet::grid, [] { return stencil(Stencil::box, 128, 128, 128); }},
      {"elasticity", MatrixSet::grid, [] { return stencil(Stencil::box, 60, 60, 60, 3); }},
      {"mesh", MatrixSet::large, [] { return mesh(3'000'000); }},
      {"road", MatrixSet::large, [] { return road(4000); }},
      {"circuit", MatrixSet::large, [] { return circuit(5'000'000); }},
      {"rmat", MatrixSet::large, [] { return rmat(21, 12); }},
      {"uniform", MatrixSet::large, [] { return uniform(2'000'000, 2'000'000, 20); }},
      {"wide", MatrixSet::large, [] { return uniform(8000, 1'000'000, 4000); }},
      {"mesh-rcm", MatrixSet::irregular, [] { return in_rcm_order(mesh(3'000'000)); }},
      {"fem3", MatrixSet::irregular, [] { return elements(350'000, 3); }},
      {"fem5", MatrixSet::irregular, [] { return elements(125'000, 5); }},
      {"holes", MatrixSet::irregular, [] { return with_holes(stencil(Stencil::box, 128, 128, 128), 0.1); }},
      {"coarse", MatrixSet::irregular, [] { return coarsened(mesh(4'000'000)); }},
      {"mesh-rcm-s", MatrixSet::irregular_small, [] { return in_rcm_order(mesh(470'000)); }},
      {"fem3-s", MatrixSet::irregular_small, [] { return elements(55'000, 3); }},
      {"fem5-s", MatrixSet::irregular_small, [] { return elements(20'000, 5); }},
      {"holes-s", MatrixSet::irregular_small, [] { return with_holes(stencil(Stencil::box, 69, 69, 69), 0.1); }},
      {"coarse-s", MatrixSet::irregular_small, [] { return coarsened(mesh(630'000)); }},
      {"poisson2d-s", MatrixSet::medium, [] { return stencil(Stencil::star, 1000, 1000, 1); }},
      {"poisson3d-s", MatrixSet::medium, [] { return stencil(Stencil::star, 100, 100, 100); }},
      {"box27-s", MatrixSet::product, [] { return stencil(Stencil::box, 64, 64, 64); }},
      {"elasticity-s", MatrixSet::product, [] { return stencil(Stencil::box, 32, 32, 32, 3); }},
      {"mesh-s", MatrixSet::product, [] { return mesh(500'000); }},
      {"rmat-s", MatrixSet::medium, [] { return rmat(16, 8); }},
      {"social", MatrixSet::product, [] { return rmat(18, 32); }},
      {"community", MatrixSet::product, [] { return community(500'000); }},
      {"pruned90", MatrixSet::pruned, [] { return pruned(4096, 0.1); }},
      {"pruned70", MatrixSet::pruned, [] { return pruned(4096, 0.3); }},
      {"layer95", MatrixSet::layer, [] { return pruned(11008, 4096, 0.05); }},
      {"blocks2", MatrixSet::blocked, [] { return stencil(Stencil::box, 78, 78, 78, 2); }, 2},
      {"blocks3", MatrixSet::blocked, [] { return stencil(Stencil::box, 60, 60, 60, 3); }, 3},
      {"blocks4", MatrixSet::blocked, [] { return stencil(Stencil::box, 49, 49, 49, 4); }, 4},
      {"blocks5", MatrixSet::blocked, [] { return stencil(Stencil::box, 42, 42, 42, 5); }, 5},
      {"blocks8", MatrixSet::blocked, [] { return stencil(Stencil::box, 31, 31, 31, 8); }, 8},
      {"blocks16", MatrixSet::blocked, [] { return stencil(Stencil::box, 20, 20, 20, 16); }, 16},
      {"tiles16", MatrixSet::tiled, [] { return pruned_blocks(256, 16, 0.1); }, 16},
      {"tiles32", MatrixSet::tiled, [] { return pruned_blocks(128, 32, 0.1); }, 32},
      {"chain", MatrixSet::named, [] { return stencil(Stencil::star, 1'000'000, 1, 1); }},
      {"two-levels", MatrixSet::named, [] { return two_levels(2'000'000, 8); }},
      {"dense1", MatrixSet::dense, [] { return pruned(16384, 0.01); }},
      {"dense30", MatrixSet::dense, [] { return pruned(16384, 0.3); }},
  };
  return kPatterns;
}

}  // namespace client
