// cuSPARSE's conversions, sorts and prunings. Each contender is the whole sequence of calls, with its buffers made.
#include "bench/baselines/cusparse/wrap.hpp"

namespace client::bench {
namespace cusparse {
namespace {

using Pointer = Legacy::Pointer;
using BlockBytes = std::conditional_t<kIsHipsparse, size_t, int>;
using SharedHandle = std::shared_ptr<cusparseContext>;

struct Conversion {
  const device::Stream& stream;
  const DeviceMatrix& from;
  const DeviceMatrix& to;
  const Settings& settings;
  SharedHandle owner = make_handle(stream);
  cusparseHandle_t h = owner.get();
  cusparseIndexBase_t base = base_of(settings.format.base);

  // The contenders capture a copy of this, which keeps the handle alive.

  Contender from_dense() const {
    const auto invoke = [*this, a = describe_dense(from), b = describe(to)](auto function, auto* last) {
      check(function(h, a.get(), b.get(), CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, last));
    };
    size_t bytes = 0;
    invoke(CUSPARSE(DenseToSparse_bufferSize), &bytes);
    return with_buffer("DenseToSparse", bytes, [=](void* buffer) {
      invoke(CUSPARSE(DenseToSparse_analysis), buffer);
      invoke(CUSPARSE(DenseToSparse_convert), buffer);
    });
  }

  Contender to_dense() const {
    const auto invoke = [*this, a = describe(from), b = describe_dense(to)](auto function, auto* last) {
      check(function(h, a.get(), b.get(), CUSPARSE_SPARSETODENSE_ALG_DEFAULT, last));
    };
    size_t bytes = 0;
    invoke(CUSPARSE(SparseToDense_bufferSize), &bytes);
    return with_buffer("SparseToDense", bytes, [=](void* buffer) { invoke(CUSPARSE(SparseToDense), buffer); });
  }

  Contender transpose() const {
    const bool by_rows = from.storage.format == Format::csr;
    const auto invoke = [*this, by_rows, a = Legacy(from), b = Legacy(to)](auto function, auto* last) {
      check(function(h, by_rows ? a.rows : a.cols, by_rows ? a.cols : a.rows, a.nnz, a.values.address, a.offsets,
                     a.indices, to.values.data(), b.offsets, b.indices, data_type(a.type), CUSPARSE_ACTION_NUMERIC,
                     base, CUSPARSE_CSR2CSC_ALG1, last));
    };
    size_t bytes = 0;
    invoke(CUSPARSE(Csr2cscEx2_bufferSize), &bytes);
    return with_buffer("Csr2cscEx2", bytes, [=](void* buffer) { invoke(CUSPARSE(Csr2cscEx2), buffer); });
  }

  Contender change_rows() const {
    return {"Xcsr2coo, Xcoo2csr", [*this, a = Legacy(from), b = Legacy(to)] {
              check(from.storage.is_coo() ? CUSPARSE(Xcoo2csr)(h, a.row_indices, a.nnz, a.rows, b.offsets, base)
                                          : CUSPARSE(Xcsr2coo)(h, a.offsets, a.nnz, a.rows, b.row_indices, base));
              stream.copy(b.indices, a.indices, from.indices.bytes());
              stream.copy(to.values.data(), from.values.data(), from.values.bytes());
            }};
  }

  Contender to_blocks() const {
    const Legacy a(from);
    const Legacy b(to);
    const auto order = direction(to.storage);
    BlockBytes bytes = 0;
    ALL_FORMS(a.type, csr2gebsr_bufferSize)
    (h, order, a.rows, a.cols, a.descriptor, a.values, a.offsets, a.indices, b.block_rows, b.block_cols, &bytes);
    return with_buffer("csr2gebsr", bytes, [=, *this](void* buffer) {
      int blocks = 0;
      check(CUSPARSE(Xcsr2gebsrNnz)(h, order, a.rows, a.cols, a.descriptor, a.offsets, a.indices, b.descriptor,
                                    b.offsets, b.block_rows, b.block_cols, &blocks, buffer));
      ALL_FORMS(a.type, csr2gebsr)
      (h, order, a.rows, a.cols, a.descriptor, a.values, a.offsets, a.indices, b.descriptor, b.values, b.offsets,
       b.indices, b.block_rows, b.block_cols, buffer);
    });
  }

  Contender from_blocks() const {
    const Legacy a(from);
    const Legacy b(to);
    if (a.rows % a.block_rows != 0 || a.cols % a.block_cols != 0) throw Unsupported();
    const auto order = direction(from.storage);
    if (to.storage.format == Format::csr) {
      return {"gebsr2csr", [=, *this] {
                ALL_FORMS(a.type, gebsr2csr)
                (h, order, a.mb, a.nb, a.descriptor, a.values, a.offsets, a.indices, a.block_rows, a.block_cols,
                 b.descriptor, b.values, b.offsets, b.indices);
              }};
    }
    if (settings.function.to_bsc) {
      BlockBytes bytes = 0;
      ALL_FORMS(a.type, gebsr2gebsc_bufferSize)
      (h, a.mb, a.nb, a.nnz, a.values, a.offsets, a.indices, a.block_rows, a.block_cols, &bytes);
      return with_buffer("gebsr2gebsc", bytes, [=, *this](void* buffer) {
        ALL_FORMS(a.type, gebsr2gebsc)
        (h, a.mb, a.nb, a.nnz, a.values, a.offsets, a.indices, a.block_rows, a.block_cols, b.values, b.indices,
         b.offsets, CUSPARSE_ACTION_NUMERIC, base, buffer);
      });
    }
    int bytes = 0;
    ALL_FORMS(a.type, gebsr2gebsr_bufferSize)
    (h, order, a.mb, a.nb, a.nnz, a.descriptor, a.values, a.offsets, a.indices, a.block_rows, a.block_cols,
     b.block_rows, b.block_cols, &bytes);
    return with_buffer("gebsr2gebsr", bytes, [=, *this](void* buffer) {
      int blocks = 0;
      check(CUSPARSE(Xgebsr2gebsrNnz)(h, order, a.mb, a.nb, a.nnz, a.descriptor, a.offsets, a.indices, a.block_rows,
                                      a.block_cols, b.descriptor, b.offsets, b.block_rows, b.block_cols, &blocks,
                                      buffer));
      ALL_FORMS(a.type, gebsr2gebsr)
      (h, order, a.mb, a.nb, a.nnz, a.descriptor, a.values, a.offsets, a.indices, a.block_rows, a.block_cols,
       b.descriptor, b.values, b.offsets, b.indices, b.block_rows, b.block_cols, buffer);
    });
  }

  /// The three steps of a pruning all take `source` first and `extra` before their buffer.
  template <class Size, class Count, class Fill, class Source, class... Extra>
  Contender prune_with(Size size, Count count, Fill fill, const Source& source, const Extra&... extra) const {
    const Legacy b(to);
    size_t bytes = 0;
    source(size, b.descriptor, b.values, b.offsets, b.indices, extra.get()..., &bytes);
    return with_buffer("prune", bytes, [=](void* buffer) {
      int total = 0;
      source(count, b.descriptor, b.offsets, &total, extra.get()..., buffer);
      source(fill, b.descriptor, b.values, b.offsets, b.indices, extra.get()..., buffer);
    });
  }

  Contender prune() const {
    const Legacy a(from);
    const sparse_type t = a.type;
    const auto from_csr = [*this, a](const auto& amount) {
      return [=, *this](auto step, auto... rest) {
        step(h, a.rows, a.cols, a.nnz, a.descriptor, a.values, a.offsets, a.indices, amount(), rest...);
      };
    };
    const auto from_dense = [*this, a](const auto& amount) {
      return [=, *this](auto step, auto... rest) { step(h, a.rows, a.cols, a.values, a.ld, amount(), rest...); };
    };
    const bool dense = from.storage.format == Format::dense;
    if (settings.function.kind == Kind::prune) {
      const auto threshold = [bytes = encode(t, constant_values(t, 1, settings.threshold))] {
        return Pointer{bytes.data()};
      };
      return dense ? prune_with(REAL_FORMS(t, pruneDense2csr_bufferSizeExt), REAL_FORMS(t, pruneDense2csrNnz),
                                REAL_FORMS(t, pruneDense2csr), from_dense(threshold))
                   : prune_with(REAL_FORMS(t, pruneCsr2csr_bufferSizeExt), REAL_FORMS(t, pruneCsr2csrNnz),
                                REAL_FORMS(t, pruneCsr2csr), from_csr(threshold));
    }
    pruneInfo_t raw = nullptr;
    check(CUSPARSE(CreatePruneInfo)(&raw));
    const std::shared_ptr<pruneInfo> info(raw, CUSPARSE(DestroyPruneInfo));
    const auto percentage = [p = static_cast<float>(settings.percentage)] { return p; };
    return dense ? prune_with(REAL_FORMS(t, pruneDense2csrByPercentage_bufferSizeExt),
                              REAL_FORMS(t, pruneDense2csrNnzByPercentage), REAL_FORMS(t, pruneDense2csrByPercentage),
                              from_dense(percentage), info)
                 : prune_with(REAL_FORMS(t, pruneCsr2csrByPercentage_bufferSizeExt),
                              REAL_FORMS(t, pruneCsr2csrNnzByPercentage), REAL_FORMS(t, pruneCsr2csrByPercentage),
                              from_csr(percentage), info);
  }

  Contender choose() const {
    const Kind kind = settings.function.kind;
    const auto is = [&](Format a, Format b) { return from.storage.format == a && to.storage.format == b; };
    if (settings.op != SPARSE_OP_NONE || settings.structure != SPARSE_GENERAL) throw Unsupported();
    if (kind == Kind::prune || kind == Kind::prune_percentage) return prune();
    if (kind != Kind::convert) throw Unsupported();
    if (from.storage.format == Format::dense) return from_dense();
    if (to.storage.format == Format::dense) return to_dense();
    if (is(Format::csr, Format::csc) || is(Format::csc, Format::csr)) return transpose();
    if (is(Format::csr, Format::coo) || is(Format::coo, Format::csr)) return change_rows();
    if (is(Format::csr, Format::bsr)) return to_blocks();
    if (is(Format::bsr, Format::csr) || is(Format::bsr, Format::bsr)) return from_blocks();
    throw Unsupported();
  }
};

/// Sorts the indices with a permutation, gathers the values through it, and copies them back.
Contender sort(const device::Stream& stream, const DeviceMatrix& matrix) {
  const Legacy a(matrix);
  const SharedHandle handle = make_handle(stream);
  const Format format = matrix.storage.format;
  const auto permutation = std::make_shared<DeviceArray>(SPARSE_I32, a.nnz);
  // cusparseCreateIdentityPermutation fills its array on the host, so a copy of one made beforehand stands in for it.
  const auto identity = std::make_shared<DeviceArray>(SPARSE_I32, a.nnz);
  check(CUSPARSE(CreateIdentityPermutation)(handle.get(), a.nnz, static_cast<int*>(identity->data())));
  const auto sorted = std::make_shared<DeviceArray>(a.type, a.nnz);
  const auto gathered = describe(a.nnz, *permutation, *sorted, SPARSE_BASE_ZERO);
  cusparseDnVecDescr_t raw = nullptr;
  check(CUSPARSE(CreateDnVec)(&raw, a.nnz, matrix.values.data(), data_type(a.type)));
  const std::shared_ptr<cusparseDnVecDescr> values(raw, CUSPARSE(DestroyDnVec));

  size_t bytes = 0;
  const auto size = format == Format::coo   ? CUSPARSE(Xcoosort_bufferSizeExt)
                    : format == Format::csr ? CUSPARSE(Xcsrsort_bufferSizeExt)
                                            : CUSPARSE(Xcscsort_bufferSizeExt);
  check(
      size(handle.get(), a.rows, a.cols, a.nnz, format == Format::coo ? a.row_indices : a.offsets, a.indices, &bytes));
  return with_buffer("sort, Gather", bytes, [=, &stream, &matrix](void* buffer) {
    auto* p = static_cast<int*>(permutation->data());
    stream.copy(p, identity->data(), identity->bytes());
    check(format == Format::coo
              ? CUSPARSE(XcoosortByRow)(handle.get(), a.rows, a.cols, a.nnz, a.row_indices, a.indices, p, buffer)
              : (format == Format::csr ? CUSPARSE(Xcsrsort) : CUSPARSE(Xcscsort))(
                    handle.get(), a.rows, a.cols, a.nnz, a.descriptor, a.offsets, a.indices, p, buffer));
    check(CUSPARSE(Gather)(handle.get(), values.get(), gathered.get()));
    stream.copy(matrix.values.data(), sorted->data(), sorted->bytes());
  });
}

Contender count(const device::Stream& stream, const DeviceMatrix& matrix, sparse_op op, int64_t& total) {
  const Legacy a(matrix);
  const bool by_rows = op == SPARSE_OP_NONE;
  return with_buffer("nnz", sizeof(int) * (by_rows ? a.rows : a.cols),
                     [=, &total, handle = make_handle(stream)](void* counts) {
                       int sum = 0;
                       ALL_FORMS(a.type, nnz)
                       (handle.get(), by_rows ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN, a.rows, a.cols,
                        a.descriptor, a.values, a.ld, Pointer{counts}, &sum);
                       total = sum;
                     });
}

std::vector<Contender> only(const std::function<Contender()>& make) {
  std::vector<Contender> contenders;
  offer(contenders, make);
  return contenders;
}

}  // namespace
}  // namespace cusparse

std::vector<Contender> cusparse_conversion(const device::Stream& stream, const DeviceMatrix& a, const DeviceMatrix& b,
                                           const Settings& settings) {
  return cusparse::only([&] { return cusparse::Conversion{stream, a, b, settings}.choose(); });
}

std::vector<Contender> cusparse_sort(const device::Stream& stream, const DeviceMatrix& a) {
  return cusparse::only([&] { return cusparse::sort(stream, a); });
}

std::vector<Contender> cusparse_count(const device::Stream& stream, const DeviceMatrix& a, sparse_op op,
                                      int64_t& total) {
  return cusparse::only([&] { return cusparse::count(stream, a, op, total); });
}

}  // namespace client::bench
