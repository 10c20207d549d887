#include "hipsparse/legacy.hpp"

#include <algorithm>

namespace compat {
namespace {

/// The most elements that y can have: it ends before any array of x that lies above it.
int64_t size_bound(sparse_type type, const void* y, std::initializer_list<const void*> others) {
  const auto address = [](const void* p) { return reinterpret_cast<uintptr_t>(p); };
  uintptr_t size = y == nullptr ? 0 : INT32_MAX - 1;
  for (const void* other : others) {
    if (address(other) > address(y)) size = std::min(size, (address(other) - address(y)) / bytes_of(type));
  }
  return static_cast<int64_t>(size);
}

const void* one_in(sparse_type type) {
  static constexpr float kSingle[] = {1, 0};
  static constexpr double kDouble[] = {1, 0};
  return type == SPARSE_F32 || type == SPARSE_C32 ? static_cast<const void*>(kSingle) : kDouble;
}

}  // namespace

VectorPair::VectorPair(sparse_type type, int nnz, const void* values, const int* indices, const void* elements,
                       Base base)
    : x{type, values, indices, size_bound(type, elements, {values, indices}), nnz, kBase(base)},
      y{type, elements, x.size} {}

void VectorPair::dot(Context handle, sparse_op op, void* result) const {
  const Call call(handle);
  check(sparse_dot(call, op, x.describe(), y.describe(), result, x.type));
  sparse::wait_for(call.stream());
}

void to_dense(Context handle, SparseMatrix a, void* dense, int ld) {
  const Call call(handle);
  const Matrix result = DenseMatrix{a.type, dense, a.rows, a.cols, ld}.describe_matrix();
  if (a.rows == 0 || a.cols == 0) return;
  a.nnz = read_nnz(call, a);
  check(sparse_convert(call, SPARSE_OP_NONE, a.describe(), result, SPARSE_NO_WAIT, nullptr));
}

Matrix factor(Op op, int rows, int cols, int nnz, Descriptor descriptor, const Arrays& arrays) {
  if (kOp(op) != SPARSE_OP_NONE) std::swap(rows, cols);
  return general(csr(rows, cols, nnz, descriptor, arrays), descriptor).describe();
}

void SparseProduct::count(Context handle, const SparseMatrix& c, int* total) const {
  const Call call(handle);
  const Matrix result = c.describe();
  const Plan plan(sparse_spgemm_plan, call, op_a, op_b, a, b, d, result);
  if (c.rows > 0 || c.offsets != nullptr)
    check(sparse_spgemm(call, op_a, op_b, nullptr, a, b, nullptr, d, result, SPARSE_OFFSETS_ONLY, plan));
  call.write_scalar(total, to_int(plan.sizes().indices));
}

void SparseProduct::fill(Context handle, const void* alpha, const void* beta, SparseMatrix c) const {
  const Call call(handle);
  const Plan plan(sparse_spgemm_plan, call, op_a, op_b, a, b, d, c.emptied().describe());
  c.nnz = plan.sizes().indices;
  if (c.nnz == 0) return;
  if (alpha == nullptr && beta == nullptr) {
    call.set_scalar_mode(SPARSE_SCALARS_HOST);
    alpha = one_in(c.type);
  }
  check(sparse_spgemm(call, op_a, op_b, alpha, a, b, beta, d, c.describe(), 0, plan));
}

}  // namespace compat

using namespace compat;

void hipsparseHybMat::assign(Context handle, SparseMatrix a, int width, hipsparseHybPartition_t how) {
  require(number_of(how) >= 0 && number_of(how) <= HIPSPARSE_HYB_PARTITION_MAX, "unknown partition");
  const Call call(handle);
  a.nnz = read_nnz(call, a);
  if (a.nnz == 0) a.offsets = nullptr;
  const Matrix from = a.describe();
  const int64_t widest = a.rows > 0 ? (2 * a.nnz - 1) / a.rows + 1 : 0;
  constexpr const char* kTooWide = "the ELL part would be over twice as wide as the mean row";
  const int64_t asked[] = {SPARSE_HYB_MEAN_WIDTH, width, SPARSE_HYB_LONGEST_WIDTH};
  require(how != HIPSPARSE_HYB_PARTITION_USER || width >= 0, "the width is negative");
  require(asked[how] <= widest, kTooWide);
  Matrix made(sparse_matrix_create_hyb, a.rows, a.cols, asked[how], 0, nullptr, nullptr, nullptr, SPARSE_I32, a.base,
              a.type);
  const Plan plan(sparse_convert_plan, call, SPARSE_OP_NONE, from, made, 0);
  require(plan.sizes().indices - plan.sizes().row_indices <= widest * a.rows, kTooWide);
  made.allocate(call, plan.sizes());
  check(sparse_convert(call, SPARSE_OP_NONE, from, made, 0, plan));

  const sparse_matrix_info m = made.info();
  const int slots = to_int(m.sizes.indices - m.sizes.row_indices);
  *this = {to_int(m.rows),
           to_int(m.cols),
           how,
           slots,
           m.rows > 0 ? to_int(slots / m.rows) : 0,
           m.indices,
           m.values,
           to_int(m.sizes.row_indices),
           m.row_indices,
           static_cast<int*>(m.indices) + slots,
           static_cast<char*>(m.values) + slots * bytes_of(a.type),
           to_int(a.nnz),
           std::move(made)};
}

Status hipsparseCreateHybMat(hipsparseHybMat_t* matrix) { return create(__func__, matrix); }
Status hipsparseDestroyHybMat(hipsparseHybMat_t matrix) { return destroy(__func__, matrix); }

Status hipsparseCopyMatDescr(MatDescr to, MatDescr from) {
  return guard(__func__, [&] { deref(to) = deref(from); });
}

INFO_OBJECT(Csrsv2, csrsv2Info_t)
INFO_OBJECT(Csrsm2, csrsm2Info_t)
INFO_OBJECT(Csrgemm2, csrgemm2Info_t)

ZERO_PIVOT(csrsv2)
ZERO_PIVOT(csrsm2)

Status hipsparseXcsrgeamNnz(Context handle, int m, int n, MatDescr of_a, int nnz_a, const int* offsets_a,
                            const int* columns_a, MatDescr of_b, int nnz_b, const int* offsets_b, const int* columns_b,
                            MatDescr of_c, int* offsets_c, int* total) {
  return hipsparseXcsrgeam2Nnz(handle, m, n, of_a, nnz_a, offsets_a, columns_a, of_b, nnz_b, offsets_b, columns_b, of_c,
                               offsets_c, total, nullptr);
}

Status hipsparseXcsrgemmNnz(Context handle, Op op_a, Op op_b, int m, int n, int k, MatDescr of_a, int nnz_a,
                            const int* offsets_a, const int* columns_a, MatDescr of_b, int nnz_b, const int* offsets_b,
                            const int* columns_b, MatDescr of_c, int* offsets_c, int* total) {
  return guard(__func__, [&] {
    SparseProduct{kOp(op_a), kOp(op_b), factor(op_a, m, k, nnz_a, of_a, pattern(offsets_a, columns_a)),
                  factor(op_b, k, n, nnz_b, of_b, pattern(offsets_b, columns_b))}
        .count(handle, csr(m, n, 0, of_c, pattern(offsets_c)), total);
  });
}

Status hipsparseXcsrgemm2Nnz(Context handle, int m, int n, int k, MatDescr of_a, int nnz_a, const int* offsets_a,
                             const int* columns_a, MatDescr of_b, int nnz_b, const int* offsets_b, const int* columns_b,
                             MatDescr of_d, int nnz_d, const int* offsets_d, const int* columns_d, MatDescr of_c,
                             int* offsets_c, int* total, csrgemm2Info_t info, void*) {
  return guard(__func__, [&] {
    SparseProduct product;
    if (deref(info).multiplies) {
      product.a = factor(kPlain, m, k, nnz_a, of_a, pattern(offsets_a, columns_a));
      product.b = factor(kPlain, k, n, nnz_b, of_b, pattern(offsets_b, columns_b));
    }
    if (info->adds) product.d = factor(kPlain, m, n, nnz_d, of_d, pattern(offsets_d, columns_d));
    product.count(handle, csr(m, n, 0, of_c, pattern(offsets_c)), total);
  });
}
