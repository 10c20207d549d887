// The bench functions that make or change a matrix. Each is timed whole, with its analysis.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "bench/baselines/cusparse.hpp"
#include "bench/driver/pool.hpp"
#include "common/random.hpp"
#include "reference/convert.hpp"

namespace client::bench {
namespace {

using reference::Csr;

/// A pseudo-random permutation of the numbers below `size`, that any thread can evaluate anywhere.
int64_t shuffled(int64_t i, int64_t size) {
  const int bits = std::max(2, static_cast<int>(std::bit_width(static_cast<uint64_t>(size))));
  auto x = static_cast<uint64_t>(i);
  do {
    for (int round = 0; round < 4; ++round) {
      x = (x * 0x9e3779b97f4a7c15 + 1) & ((uint64_t{1} << bits) - 1);
      x ^= x >> (bits / 2);
    }
  } while (x >= static_cast<uint64_t>(size));
  return static_cast<int64_t>(x);
}

/// The entries of COO in any order, or those of each row or column.
Stored out_of_order(const Stored& a) {
  Stored result{a.storage,
                a.rows,
                a.cols,
                a.offsets,
                Array<int64_t>(a.row_indices.size()),
                Array<int64_t>(a.indices.size()),
                {Array<double>(a.values.real.size()), Array<double>(a.values.imag.size())}};
  const int64_t lines = a.storage.is_coo() ? 1 : std::ssize(a.offsets) - 1;
#pragma omp parallel for schedule(dynamic, 256) if (lines > 1)
  for (int64_t line = 0; line < lines; ++line) {
    const int64_t first = a.storage.is_coo() ? 0 : a.offsets[line];
    const int64_t length = (a.storage.is_coo() ? a.values.size() : a.offsets[line + 1]) - first;
#pragma omp parallel for if (lines == 1)
    for (int64_t k = 0; k < length; ++k) {
      const int64_t from = first + shuffled((k + line) % length, length);
      result.indices[first + k] = a.indices[from];
      result.values.set(first + k, a.values[from]);
      if (a.storage.is_coo()) result.row_indices[k] = a.row_indices[from];
    }
  }
  return result;
}

/// The bytes that a matrix's arrays must come to hold, which are quicker to compare than their values.
class Golden {
 public:
  Golden(const Stored& expected, const DeviceMatrix& holding_it) : expected_(expected), bytes_(bytes_of(holding_it)) {}

  /// cuSPARSE's rows from a dense matrix come out in any order.
  std::string mismatch(const DeviceMatrix& b, bool any_order = false) const {
    if (bytes_of(b) == bytes_) return "";
    const Stored actual = b.read();
    if (!any_order || actual.offsets != expected_.offsets) return reference::first_difference(expected_, actual);
    const Csr sorted = reference::sorted(reference::entries_of(actual));
    return reference::first_difference(expected_, reference::lay_out(sorted.pattern, sorted.values, actual.storage));
  }

 private:
  using Bytes = std::array<Array<std::byte>, 4>;

  static Bytes bytes_of(const DeviceMatrix& m) {
    return {m.offsets.read_bytes(), m.row_indices.read_bytes(), m.indices.read_bytes(), m.values.read_bytes()};
  }

  const Stored& expected_;
  Bytes bytes_;
};

struct Bench {
  const device::Stream& stream;
  const Problem& problem;
  const Settings& settings;
  const std::string& output;
  Pool pool{};
  Handle handle = make_handle(stream, pool);
  Storage storage = settings.storage_of(settings.function.from);
  sparse_type type = problem.types.matrix;

  /// For an operation that changes A in place.
  Case in_place(const DeviceMatrix& a, const Stored& expected, Action call,
                std::function<std::vector<Contender>()> theirs = {}) const {
    const Golden golden(expected, DeviceMatrix(expected, type, settings.format));
    const Snapshot before(stream, {&a.row_indices, &a.indices, &a.values});
    return measure(stream, problem, settings,
                   {.bytes = 2 * a.bytes(),
                    .handle = handle.get(),
                    .ours = ready("no plan", std::move(call)),
                    .theirs = std::move(theirs),
                    .restore = [&] { before.restore(); },
                    .mismatch = [&] { return golden.mismatch(a); },
                    .output = [&] { write_sparse(output, a); },
                    .waits = true});
  }

  Case sort() const {
    const Stored expected = reference::lay_out(problem.pattern, problem.values, storage);
    const DeviceMatrix a(out_of_order(expected), type, settings.format);
    return in_place(
        a, expected, [&] { check(sparse_sort(handle.get(), a.descriptor.get(), 0, nullptr)); },
        [&] { return cusparse_sort(stream, a); });
  }

  Case pad() const {
    Stored expected = reference::lay_out(problem.pattern, problem.values, storage);
    const DeviceMatrix a(expected, type, settings.format);
    const auto value = encode_scalar(type, settings.alpha, "--alpha");
    const int64_t size = storage.block_rows;
    for (int64_t i = a.rows % size; i > 0 && i < size && !expected.indices.empty(); ++i) {
      expected.values.set(expected.values.size() - size * size + i * (size + 1), decode(type, value)[0]);
    }
    return in_place(a, expected, [&] { check(sparse_pad_diagonal(handle.get(), a.descriptor.get(), value.data())); });
  }

  /// The entries that the library sees in A.
  Csr source() const {
    Csr entries{problem.pattern, problem.values};
    if (storage.is_blocked())
      entries = reference::entries_of(reference::lay_out(problem.pattern, problem.values, storage));
    if (settings.structure != SPARSE_GENERAL)
      entries = reference::sorted(reference::expanded(entries, settings.structure, settings.fill));
    return storage.format == Format::dense ? above(entries, 0) : entries;
  }

  static Csr above(const Csr& a, double threshold) {
    return reference::filtered(a, [=](int64_t, int64_t, Number value) { return !(std::abs(value) <= threshold); });
  }

  Case count() const {
    const DeviceMatrix a = upload(problem, settings);
    Csr kept = above(source(), 0);
    if (settings.op != SPARSE_OP_NONE) kept = reference::transposed(kept.pattern, kept.values);
    const DeviceArray counts(SPARSE_I64, kept.pattern.rows);
    int64_t total = 0;
    const auto mismatch = [&] {
      return total == kept.pattern.nnz() ? "" : fmt::format("the total is {}, expected {}", total, kept.pattern.nnz());
    };
    const auto call = [&] {
      check(
          sparse_count_entries(handle.get(), settings.op, a.descriptor.get(), 0, counts.data(), counts.type(), &total));
    };
    return measure(stream, problem, settings,
                   {.bytes = a.bytes(),
                    .ours = ready("no plan", call),
                    .theirs = [&] { return cusparse_count(stream, a, settings.op, total); },
                    .restore = [&] { total = -1; },
                    .mismatch = mismatch,
                    .output = [&] { write_vector(output, counts); },
                    .waits = true});
  }

  double amount() const {
    return settings.function.kind == Kind::prune_percentage ? settings.percentage : settings.threshold;
  }

  Csr expected_entries(const Array<int64_t>& p, const Array<int64_t>& q) const {
    Csr a = source();
    switch (settings.function.kind) {
      case Kind::prune: return above(a, amount());
      case Kind::prune_percentage: {
        Values all = a.values;
        all.real.resize(storage.format == Format::dense ? a.pattern.rows * a.pattern.cols : all.size(), 0);
        all.imag.resize(all.is_complex() ? all.size() : 0, 0);
        return above(a, reference::threshold_for(all, amount()));
      }
      case Kind::extract:
        return reference::filtered(
            a, [&](int64_t i, int64_t j, Number) { return settings.fill == SPARSE_LOWER ? j <= i : j >= i; });
      case Kind::permute: return reference::sorted(reference::permuted(a, p, q));
      default:
        return op() == SPARSE_OP_NONE
                   ? std::move(a)
                   : reference::transposed(a.pattern, a.values, op() == SPARSE_OP_CONJUGATE_TRANSPOSE);
    }
  }

  sparse_op op() const { return settings.function.to_bsc ? SPARSE_OP_TRANSPOSE : settings.op; }

  sparse_status run(sparse_matrix a, sparse_matrix b, const DeviceArray& p, const DeviceArray& q) const {
    const bool lower = settings.fill == SPARSE_LOWER;
    switch (settings.function.kind) {
      case Kind::prune: return sparse_prune(handle.get(), a, SPARSE_PRUNE_THRESHOLD, amount(), b, 0, nullptr);
      case Kind::prune_percentage:
        return sparse_prune(handle.get(), a, SPARSE_PRUNE_PERCENTAGE, amount(), b, 0, nullptr);
      case Kind::extract:
        return sparse_extract(handle.get(), a, lower ? INT64_MIN : 0, lower ? 0 : INT64_MAX, b, nullptr);
      case Kind::permute: return sparse_permute(handle.get(), a, p.data(), q.data(), p.type(), b, nullptr);
      default: return sparse_convert(handle.get(), op(), a, b, 0, nullptr);
    }
  }

  Case convert() const {
    const auto order_of = [&](int64_t size) {
      Array<int64_t> order(settings.function.kind == Kind::permute ? size : 0);
      for (int64_t i = 0; i < std::ssize(order); ++i) order[i] = shuffled(i, size);
      return order;
    };
    const Array<int64_t> p = order_of(problem.pattern.rows);
    const Array<int64_t> q = order_of(problem.pattern.cols);
    const DeviceArray device_p(settings.format.columns, p, settings.format.base);
    const DeviceArray device_q(settings.format.columns, q, settings.format.base);
    const DeviceMatrix a = upload(problem, settings);

    const Stored expected = [&] {
      const Csr entries = expected_entries(p, q);
      require_room_for(entries.pattern, settings.result_storage());
      return reference::lay_out(entries.pattern, entries.values, settings.result_storage());
    }();
    const DeviceMatrix b(expected, type, settings.format);
    const Golden golden(expected, b);
    bool theirs = false;
    const auto scramble = [&] {
      for (const DeviceArray* array : {&b.offsets, &b.row_indices, &b.indices, &b.values})
        stream.fill(array->data(), 0x7f, array->bytes());
    };
    return measure(
        stream, problem, settings,
        {.bytes = a.bytes() + b.bytes(),
         .handle = handle.get(),
         .ours = ready("no plan", [&] { check(run(a.descriptor.get(), b.descriptor.get(), device_p, device_q)); }),
         .theirs =
             [&] {
               theirs = true;
               return cusparse_conversion(stream, a, b, settings);
             },
         .restore = scramble,
         .mismatch = [&] { return golden.mismatch(b, theirs && storage.format == Format::dense); },
         .output = [&] { write_sparse(output, b); },
         .waits = true});
  }
};

}  // namespace

Case bench_conversion(const device::Stream& stream, const Problem& problem, const Settings& settings,
                      const std::string& output) {
  const Kind kind = settings.function.kind;
  if (settings.op != SPARSE_OP_NONE && kind != Kind::convert && kind != Kind::count)
    throw std::runtime_error(settings.function.name + " has no transposed form");
  Bench bench{stream, problem, settings, output};
  return kind == Kind::sort    ? bench.sort()
         : kind == Kind::pad   ? bench.pad()
         : kind == Kind::count ? bench.count()
                               : bench.convert();
}

}  // namespace client::bench
