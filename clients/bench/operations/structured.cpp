// The 2:4 bench functions. Their matrices are too large for the reference, so it checks a sample of rows and columns.
#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "bench/baselines/structured.hpp"
#include "common/random.hpp"
#include "common/structured.hpp"
#include "reference/structured.hpp"

namespace client::bench {
namespace {

using reference::DenseMatrix;
using Lines = std::vector<int64_t>;

/// Runs of four lines, the first and the last among them, or all the lines if there are at most `most`.
Lines sample(int64_t size, int64_t most = 128) {
  const int64_t groups = (size + 3) / 4;
  const int64_t taken = std::min(groups, most / 4);
  Lines lines;
  for (int64_t i = 0; i < 4 * taken; ++i) {
    const int64_t line = i / 4 * (groups - 1) / std::max<int64_t>(taken - 1, 1) * 4 + i % 4;
    if (line < size) lines.push_back(line);
  }
  return lines;
}

Lines all(int64_t size) { return sample(size, size + 3); }

/// A batch of random matrices, which the host sees only in samples.
class Operand {
 public:
  /// If `transposed`, the descriptor is that of the transpose.
  Operand(sparse_type type, const DenseLayout& layout, uint64_t seed, bool transposed = false)
      : layout_(layout), array_(type, layout.size()) {
    constexpr int64_t kChoices = 1 << 16;
    const int64_t bytes = element_info(type).bytes();
    const Array<std::byte> choices = encode(type, random_values(type, kChoices, seed));
    Array<std::byte> host(array_.bytes());
#pragma omp parallel for if (layout.size() > 10000)
    for (int64_t i = 0; i < layout.size(); ++i)
      std::memcpy(&host[i * bytes], &choices[Random(seed, i).bits() % kChoices * bytes], bytes);
    device::copy(array_.data(), host.data(), host.size());
    sparse_dense raw = nullptr;
    check(sparse_dense_create_matrix(&raw, transposed ? layout.cols : layout.rows,
                                     transposed ? layout.rows : layout.cols, layout.ld(), array_.data(),
                                     static_cast<sparse_order>(layout.order ^ transposed), type));
    descriptor_.reset(raw);
    check(sparse_dense_set_batch(raw, layout.count, layout.stride()));
  }

  sparse_dense get() const { return descriptor_.get(); }
  const DeviceArray& array() const { return array_; }
  PlainMatrix plain() const { return {array_.type(), layout_, array_.data()}; }

  /// From the batch's last matrix.
  DenseMatrix read(const Lines& rows, const Lines& columns) const {
    const int64_t bytes = element_info(array_.type()).bytes();
    const Array<std::byte> host = array_.read_bytes();
    Array<std::byte> picked(rows.size() * columns.size() * bytes);
    std::byte* next = picked.data();
    for (const int64_t j : columns) {
      for (const int64_t i : rows) {
        const int64_t place = layout_.order == SPARSE_ORDER_ROW ? i * layout_.ld() + j : j * layout_.ld() + i;
        next = std::copy_n(&host[((layout_.count - 1) * layout_.stride() + place) * bytes], bytes, next);
      }
    }
    return {std::ssize(rows), std::ssize(columns), decode(array_.type(), picked)};
  }

 private:
  DenseLayout layout_;
  DeviceArray array_;
  Dense descriptor_;
};

std::string tile_mismatch(const DenseMatrix& dense, const DenseMatrix& pruned) {
  for (int64_t top = 0; top < dense.rows; top += 4) {
    for (int64_t left = 0; left < dense.cols; left += 4) {
      double weight = 0;
      for (int64_t j = left; j < std::min(left + 4, dense.cols); ++j) {
        for (int64_t i = top; i < std::min(top + 4, dense.rows); ++i)
          weight += std::abs(pruned.values.real[j * dense.rows + i]);
      }
      const double best = reference::best_tile_weight(dense, top, left);
      if (!(std::abs(weight - best) <= 0x1p-15 * best))
        return fmt::format("a tile keeps a weight of {}, not {}", weight, best);
    }
  }
  return "";
}

class Bench {
 public:
  Bench(const device::Stream& stream, const Problem& problem, const Settings& settings)
      : stream_(stream),
        problem_(problem),
        settings_(settings),
        m_(problem.pattern.rows),
        k_(problem.pattern.cols),
        a_(operand(problem.types.matrix, m_, k_, settings.order_a, settings.op, 1)) {}

  Case prune(bool tiles) const {
    const Operand pruned = operand(problem_.types.matrix, m_, k_, settings_.order_a, settings_.op, 2);
    const auto mismatch = [&] {
      const DenseMatrix dense = a_.read(sample(m_), sample(k_));
      const DenseMatrix result = pruned.read(sample(m_), sample(k_));
      if (tiles) return tile_mismatch(dense, result);
      return std::string(
          result.values.real == reference::prune_strips(dense).values.real ? "" : "a strip keeps other elements");
    };
    const auto call = [&] {
      check(sparse_prune24(handle_.get(), tiles ? SPARSE_PRUNE24_TILES : strips(), a_.get(), pruned.get()));
    };
    return measured(
        {.bytes = 2 * a_.array().bytes(), .ours = ready(tiles ? "tiles" : "strips", call), .mismatch = mismatch});
  }

  Case compress() const {
    Structured matrix = compressed();
    const Operand back = operand(problem_.types.matrix, m_, k_, settings_.order_a, settings_.op, 2);
    const auto mismatch = [&] {
      check(sparse_decompress24(handle_.get(), matrix.get(), back.get()));
      return back.read(sample(m_), all(k_)).values.real == a_.read(sample(m_), all(k_)).values.real
                 ? ""
                 : "decompressing gives another matrix";
    };
    return measured({.bytes = a_.array().bytes() + bytes_of(matrix),
                     .ours = ready("compress", [&] { matrix = compress24(handle_, groups(), a_.get()); }),
                     .restore = [&] { matrix.reset(); },
                     .mismatch = mismatch,
                     .waits = true});
  }

  Case multiply() const {
    const Settings& s = settings_;
    const Types& types = problem_.types;
    const int64_t n = s.columns;
    const Structured a = compressed();
    const Operand b = operand(types.input, k_, n, s.order_b, s.op_b, 2);
    const Operand d = operand(types.output, m_, n, s.order_c, SPARSE_OP_NONE, 3);
    // cuSPARSELt wants a bias of D's type, or of f32 for integers.
    const bool narrow_bias = types.input != SPARSE_I8 && element_info(types.output).bytes() == 2;
    const Operand bias(narrow_bias ? types.output : SPARSE_F32, {m_, 1}, 4);
    const sparse_activation activation = s.bias_gelu   ? SPARSE_ACTIVATION_GELU
                                         : s.bias_relu ? SPARSE_ACTIVATION_RELU
                                                       : SPARSE_ACTIVATION_NONE;
    const bool fused = activation != SPARSE_ACTIVATION_NONE;
    const sparse_epilogue epilogue{nullptr, fused ? bias.get() : nullptr, activation, 0, 0};
    const auto scalar = [](Number v, const char* flag) {
      return static_cast<float>(decode(SPARSE_F32, encode_scalar(SPARSE_F32, v, flag)).real[0]);
    };
    const float alpha = scalar(s.alpha, "--alpha");
    const float beta = scalar(s.beta, "--beta");

    const Snapshot before(stream_, {&d.array()});
    const reference::Finish finish{.alpha = alpha,
                                   .beta = beta,
                                   .c = beta != 0 ? d.read(sample(m_), sample(n)) : DenseMatrix{},
                                   .bias = fused ? bias.read(sample(m_), {0}) : DenseMatrix{},
                                   .activation = activation};
    reference::Expected expected =
        reference::spmm24(a_.read(sample(m_), all(k_)), b.read(all(k_), sample(n)), finish, types.output);
    const auto make = [&] {
      sparse_plan plan = nullptr;
      check(sparse_spmm24_plan(handle_.get(), s.op, s.op_b, a.get(), b.get(), d.get(), 0, &plan));
      return Plan(plan);
    };
    const auto call = [&](sparse_plan plan) {
      return sparse_spmm24(handle_.get(), s.op, s.op_b, &alpha, a.get(), b.get(), &beta, d.get(), d.get(), &epilogue,
                           plan);
    };
    const StructuredOperands theirs{
        stream_, a_.plain(), b.plain(), d.plain(), alpha, beta, fused ? bias.array().data() : nullptr, activation};
    const auto baseline = [&] {
      // Ours has been checked by now. cuSPARSELt leaves a whole sum of e4m3 to the cores' short accumulator.
      for (double& magnitude : expected.magnitude) magnitude *= types.input == SPARSE_E4M3 ? 16 : 1;
      return s.dense_baseline ? cublas_gemm(theirs) : cusparselt_spmm24(theirs);
    };
    return measured(
        {.flops = 2 * m_ * n * k_ * s.batch_count,
         .bytes = bytes_of(a) + b.array().bytes() + (beta != 0 ? 2 : 1) * d.array().bytes(),
         .handle = handle_.get(),
         .ours = [&] { return planned(s, make, call); },
         .theirs = baseline,
         .restore = [&] { before.restore(); },
         .mismatch =
             [&] { return reference::first_mismatch24(expected, d.read(sample(m_), sample(n)).values, types); }});
  }

 private:
  /// op(X), where X has this order.
  Operand operand(sparse_type type, int64_t rows, int64_t cols, sparse_order order, sparse_op op, uint64_t seed) const {
    const bool transposed = op != SPARSE_OP_NONE;
    require_room_for_dense(rows, (cols + 7) / 8 * settings_.batch_count);
    return {type, {rows, cols, static_cast<sparse_order>(order ^ transposed), settings_.batch_count}, seed, transposed};
  }

  sparse_groups groups() const {
    return settings_.op == SPARSE_OP_NONE ? SPARSE_GROUPS_IN_ROWS : SPARSE_GROUPS_IN_COLUMNS;
  }
  sparse_prune24_method strips() const {
    return settings_.op == SPARSE_OP_NONE ? SPARSE_PRUNE24_ROW_STRIPS : SPARSE_PRUNE24_COLUMN_STRIPS;
  }

  Structured compressed() const {
    check(sparse_prune24(handle_.get(), strips(), a_.get(), a_.get()));
    return compress24(handle_, groups(), a_.get());
  }

  static int64_t bytes_of(const Structured& matrix) {
    size_t bytes = 0;
    check(sparse_structured_get_bytes(matrix.get(), &bytes));
    return static_cast<int64_t>(bytes);
  }

  Case measured(Job job) const {
    job.baseline = settings_.dense_baseline ? kCublas : "cuSPARSELt";
    Case result = measure(stream_, problem_, settings_, job);
    result.nnz = m_ * k_ / 2 * settings_.batch_count;
    return result;
  }

  const device::Stream& stream_;
  const Problem& problem_;
  const Settings& settings_;
  int64_t m_;
  int64_t k_;
  Handle handle_ = make_handle(stream_);
  Operand a_;
};

}  // namespace

Case bench_structured(const device::Stream& stream, const Problem& problem, const Settings& settings,
                      const std::string& output) {
  const Function& function = settings.function;
  if (problem.pattern.nnz() > 0 || problem.dense || !output.empty())
    throw std::runtime_error(function.name + " runs on random matrices, and takes no other and writes none");
  if (settings.batch_count == 0) throw std::runtime_error(function.name + " needs a batch of at least one");
  const Bench bench(stream, problem, settings);
  if (function.kind == Kind::spmm24) return bench.multiply();
  return function.kind == Kind::compress24 ? bench.compress() : bench.prune(function.kind == Kind::prune24_tiles);
}

}  // namespace client::bench
