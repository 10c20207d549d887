// The two candidates that run dissection.cuh: the levels of a batch, and the launches that go up and down them.
#include "banded/kernels/dissection.cuh"

namespace sparse::banded {
namespace {

int rows_each(const Problem& p) { return segment_rows(p.half, info(p.type).bytes, info(p.type).complex); }

int tree_bytes(const Problem& p, int slots) {
  return padded_slot(slots) * slot_stride(2 * p.half) * info(p.type).bytes;
}

/// The room for a tile's rows in shared memory, in whole words of 16 bytes.
int tile_pitch(const Problem& p, const Level& level) {
  const int word = 16 / info(p.type).bytes;
  return static_cast<int>(ceil_div(level.length * rows_each(p), word)) * word;
}

/// The first level stages its rows in the same room as its tree.
int staged_bytes(const Problem& p, const Level& level) {
  return level.width * tile_pitch(p, level) * (2 * p.half + 2) * info(p.type).bytes;
}

/// After either of those, a block sums the evidence of each of its tiles.
int evidence_bytes(const Problem& p, int tiles) {
  return p.method == Method::no_pivoting ? 0 : tiles * int{sizeof(Evidence)};
}

/// For blocks that use `slots` of their threads, and tiles of at most `longest` units.
Level level_of(const Device& device, int64_t units, int slots, int longest) {
  const auto length = static_cast<int>(std::min<int64_t>(units, longest));
  const int width = slots / length;
  int gap = 1;
  while (gap < length && width * ceil_div(length - gap, 2 * gap) > device.wave_size) gap *= 2;
  return {units, ceil_div(units, length), length, width, gap};
}

/// The first level, and the most slots with which every level fits in shared memory.
std::pair<Level, int> first_level(const Problem& p, int passes) {
  for (int slots = kBlockThreads;; slots -= 32) {
    const Level level =
        level_of(p.device, ceil_div(p.rows, rows_each(p)), slots, passes == 1 ? slots : p.policy.tile_segments);
    if (std::max(staged_bytes(p, level), tree_bytes(p, slots)) + evidence_bytes(p, slots) <= p.device.shared_bytes)
      return {level, slots};
  }
}

template <int kPasses>
std::optional<Estimate> estimate(const Problem& p) {
  const Level level = first_level(p, kPasses).first;
  if ((level.tiles == 1) != (kPasses == 1)) return {};
  const bool is_narrow = p.interleaved && level.width * info(p.type).bytes < p.policy.narrowest_bytes;
  return kPasses == 1 && is_narrow ? kUnsuited : Estimate{kPasses};
}

struct Dissection final : Executor {
  Dissection(Context& context, const Problem& given, int passes) : p(given) {
    const auto [first, slots] = first_level(p, passes);
    const int record_bytes = 2 * p.half * (4 * p.half + 1) * info(p.type).bytes + int{sizeof(Balance)};
    for (levels = {first}; levels.back().tiles > 1;) {
      relations.emplace_back(context, p.systems * levels.back().tiles * record_bytes);
      levels.push_back(level_of(p.device, levels.back().tiles, slots, slots));
    }
  }

  template <class S>
  // NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes there.
  void run_level(const Queue& queue, const Operands& operands, uint8_t* singular, size_t k, bool expands) const {
    using T = typename S::T;
    const auto records = [&](size_t i) {
      return i < relations.size() ? reinterpret_cast<T*>(relations[i].data()) : nullptr;
    };
    const auto balances = [&](size_t i) {
      const int64_t values = p.systems * levels[i].tiles * Pass<S>::kRecord;
      return records(i) ? reinterpret_cast<Balance*>(records(i) + values) : nullptr;
    };
    const Level& level = levels[k];
    const int evidence_at = std::max(tree_bytes(p, level.length * level.width), k == 0 ? staged_bytes(p, level) : 0);
    const int bytes = evidence_at + evidence_bytes(p, level.width);
    const bool across = k == 0 && p.interleaved;
    const Divisor length(level.length);
    const Divisor width(level.width);
    const Pass<S> pass{level, p.systems, across, length, width, records(k), balances(k), singular, evidence_at};
    const int64_t blocks = ceil_div(p.systems * level.tiles, level.width);
    if (k > 0) return launch(queue, blocks, bytes, RelationKernel<S>{pass, records(k - 1), balances(k - 1), expands});

    const auto launch_rows = [&]<int kResident>(std::integral_constant<int, kResident>) {
      launch(queue, blocks, bytes,
             RowKernel<S, kResident>{pass, operands, p.rows, p.periodic, expands, blocks, tile_pitch(p, level)});
    };
    if constexpr (S::kMethod == Method::no_pivoting && sizeof(T) <= 8) {
      if (!p.interleaved) return launch_rows(std::integral_constant<int, kLeanResidentBlocks>{});
    }
    launch_rows(std::integral_constant<int, resident_blocks(S::kHalf, sizeof(T))>{});
  }

  void run(const Queue& queue, const Operands& operands, uint8_t* const& singular) const override {
    with_scheme(p, [&]<class S>(S) {
      for (size_t k = 0; k < relations.size(); ++k) run_level<S>(queue, operands, singular, k, false);
      for (size_t k = levels.size(); k-- > 0;) run_level<S>(queue, operands, singular, k, true);
    });
  }

  Problem p;
  std::vector<Level> levels;     ///< The last has one tile for each system.
  std::vector<Bytes> relations;  ///< For each level but the last, what its tiles reduce to; then their Balances.
};

template <int kPasses>
Candidate::Built build(Context& context, const Problem& p) {
  return std::make_unique<Dissection>(context, p, kPasses);
}

}  // namespace

Candidate one_pass() { return {"one-pass", Serves::both, estimate<1>, build<1>}; }
Candidate two_pass() { return {"two-pass", Serves::both, estimate<2>, build<2>}; }

}  // namespace sparse::banded
