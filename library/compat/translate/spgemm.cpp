// SpGEMM. Most of the vendors' steps are called twice: with a null buffer for its size, then with the buffer to do the
// work. The step that gives C's nnz (compute, or SpGEMMreuse_nnz) makes the plan, and the later steps run it.
//
// After that step the vendors no longer read A and B, so the caller may change them. It therefore copies them into its
// buffer and plans, in the same buffer, for the copies, which are nearly always smaller than the product. SpGEMMreuse
// copies only the patterns, as each later call reads the values.
#include <optional>

#include "translate/bounds.hpp"
#include "translate/scalars.hpp"

using namespace compat;

namespace {

using Op = API(Operation_t);
using Algorithm = API(SpGEMMAlg_t);
using Input = API(ConstSpMatDescr_t);
using Output = API(SpMatDescr_t);

/// For a buffer that is not used: if it is null, answers the size query and returns true.
bool answers_size(size_t* bytes, const void* buffer) {
  if (buffer == nullptr) deref(bytes) = kMinBufferBytes;
  return buffer == nullptr;
}

constexpr size_t kScalarBytes = Scalars::bytes_for(SPARSE_F16);

/// Which of an operand's arrays are copied. The value is their number.
enum class Copied { patterns = 2, patterns_and_values = 3 };

struct Factors {
  Factors(Op left_op, Op right_op, Input left, Input right)
      : op_a(kOp(left_op)), op_b(kOp(right_op)), a(deref(left)), b(deref(right)) {}

  /// The size of the copies and the plan. A size query cannot tell whether A and B share arrays, so it assumes not.
  size_t buffer_bytes(Copied copied) const {
    size_t bytes = Buffer::to_take(kScalarBytes) + bound::product(a, b);
    for (const SparseMatrix& factor : {a, b}) {
      const auto sizes = Placeholders()(factor).array_bytes();
      for (int i = 0; i < static_cast<int>(copied); ++i) bytes += Buffer::to_take(sizes[i]);
    }
    return bytes;
  }

  void move_to(Buffer& buffer, const Call& call, Copied copied) {
    constexpr std::array kArrays{&SparseMatrix::offsets, &SparseMatrix::indices, &SparseMatrix::values};
    const auto in_a = a.array_bytes();
    const auto in_b = b.array_bytes();
    const auto copy_of = [&](const void* array, size_t bytes) -> const void* {
      if (array == nullptr) return nullptr;
      void* copy = buffer.take(bytes);
      call.copy(copy, array, bytes);
      return copy;
    };
    for (int i = 0; i < static_cast<int>(copied); ++i) {
      const auto array = kArrays[i];
      const bool is_shared = a.*array == b.*array && in_a[i] == in_b[i];
      a.*array = copy_of(a.*array, in_a[i]);
      b.*array = is_shared ? a.*array : copy_of(b.*array, in_b[i]);
    }
  }

  sparse_op op_a;
  sparse_op op_b;
  SparseMatrix a;
  SparseMatrix b;
};

/// What workEstimation was given, so that getNumProducts can count the products on demand.
struct Estimate {
  Call call;
  Factors factors;
};

class Analysis {
 public:
  /// Copies the operands, plans, and sets C's nnz.
  Analysis(Context handle, const Factors& given, Copied copied, Buffer buffer, SparseMatrix& c)
      : factors_(given), for_scalars_{buffer.take(kScalarBytes), kScalarBytes} {
    factors_.move_to(buffer, Call(handle), copied);
    plan_ = Plan(sparse_spgemm_plan, Call(handle, buffer), factors_.op_a, factors_.op_b, factors_.a.describe(),
                 factors_.b.describe(), nullptr, c.emptied().describe());
    c.nnz = plan_.sizes().indices;
  }

  void write_pattern(Context handle, const SparseMatrix& c) const {
    multiply(handle, factors_, nullptr, nullptr, c, SPARSE_PATTERN_ONLY);
  }

  /// C = alpha A B + beta C, from the copied operands.
  void write(Context handle, const void* alpha, const void* beta, sparse_type compute, const SparseMatrix& c) const {
    const bool adds = !Call(handle).is_zero(beta, compute);
    if (adds) write_pattern(handle, c);
    multiply_scaled(handle, factors_, alpha, beta, compute, c, adds ? SPARSE_VALUES_ONLY : 0);
  }

  /// The same from `given`'s values and the copied patterns. C's pattern must already be written.
  void write_values(Context handle, const Factors& given, const void* alpha, const void* beta, sparse_type compute,
                    const SparseMatrix& c) const {
    const auto with_pattern = [](SparseMatrix matrix, const SparseMatrix& of) {
      matrix.offsets = of.offsets;
      matrix.indices = of.indices;
      return matrix;
    };
    Factors factors = given;
    factors.a = with_pattern(given.a, factors_.a);
    factors.b = with_pattern(given.b, factors_.b);
    multiply_scaled(handle, factors, alpha, beta, compute, c, SPARSE_VALUES_ONLY);
  }

 private:
  void multiply_scaled(Context handle, const Factors& factors, const void* alpha, const void* beta, sparse_type compute,
                       const SparseMatrix& c, uint32_t flags) const {
    if (arithmetic_for(compute) != arithmetic_for(c.type))
      throw Failure("a product computes in its matrices' type", CONSTANT(STATUS_NOT_SUPPORTED));
    Buffer room = for_scalars_;
    const Scalars scalars(handle, room, compute, alpha, beta);
    multiply(handle, factors, scalars.alpha, Call(handle).is_zero(beta, compute) ? nullptr : scalars.beta, c, flags);
  }

  /// If beta is not null, beta C is added.
  void multiply(Context handle, const Factors& f, const void* alpha, const void* beta, const SparseMatrix& c,
                uint32_t flags) const {
    const Matrix result = c.describe();
    check(sparse_spgemm(Call(handle), f.op_a, f.op_b, alpha, f.a.describe(), f.b.describe(), beta,
                        beta ? result.get() : nullptr, result, flags, plan_));
  }

  Factors factors_;
  Buffer for_scalars_;
  Plan plan_;
};

}  // namespace

struct API(SpGEMMDescr) {
  std::optional<Estimate> estimate;
  std::optional<Analysis> analysis;

  void start(Context handle, const Factors& factors, size_t* bytes, void* buffer) {
    if (buffer == nullptr) return void(deref(bytes) = bound::kFixed);
    estimate.emplace(Estimate{Call(handle, {buffer, deref(bytes)}), factors});
    analysis.reset();
  }

  const Analysis& analysed() const {
    if (!analysis) throw Failure("an earlier step of the product is missing");
    return *analysis;
  }
};

Status API(SpGEMM_createDescr)(API(SpGEMMDescr_t) * product) { return create(__func__, product); }
Status API(SpGEMM_destroyDescr)(API(SpGEMMDescr_t) product) { return destroy(__func__, product); }

Status API(SpGEMM_workEstimation)(API(Handle_t) handle, Op op_a, Op op_b, const void*, Input a, Input b, const void*,
                                  Output, DataType, Algorithm, API(SpGEMMDescr_t) product, size_t* bytes,
                                  void* buffer) {
  return guard(__func__, [&] { deref(product).start(handle, {op_a, op_b, a, b}, bytes, buffer); });
}

Status API(SpGEMM_getNumProducts)(API(SpGEMMDescr_t) product, int64_t* count) {
  return guard(__func__, [&] {
    const std::optional<Estimate>& estimate = deref(product).estimate;
    if (!estimate) throw Failure("the work has not been estimated");
    const Factors& f = estimate->factors;
    check(sparse_count_products(estimate->call, f.op_a, f.op_b, f.a.describe(), f.b.describe(), count));
  });
}

Status API(SpGEMM_estimateMemory)(API(Handle_t), Op op_a, Op op_b, const void*, Input a, Input b, const void*, Output,
                                  DataType, Algorithm, API(SpGEMMDescr_t), float, size_t* bytes, void* buffer,
                                  size_t* compute_bytes) {
  return guard(__func__, [&] {
    if (!answers_size(bytes, buffer) || compute_bytes != nullptr)
      deref(compute_bytes) = Factors(op_a, op_b, a, b).buffer_bytes(Copied::patterns_and_values);
  });
}

Status API(SpGEMM_compute)(API(Handle_t) handle, Op op_a, Op op_b, const void*, Input a, Input b, const void*, Output c,
                           DataType, Algorithm, API(SpGEMMDescr_t) product, size_t* bytes, void* buffer) {
  return guard(__func__, [&] {
    const Factors factors(op_a, op_b, a, b);
    if (buffer == nullptr) return void(deref(bytes) = factors.buffer_bytes(Copied::patterns_and_values));
    deref(product).analysis.emplace(handle, factors, Copied::patterns_and_values, Buffer{buffer, deref(bytes)},
                                    deref(c));
  });
}

Status API(SpGEMM_copy)(API(Handle_t) handle, Op, Op, const void* alpha, Input, Input, const void* beta, Output c,
                        DataType compute, Algorithm, API(SpGEMMDescr_t) product) {
  return guard(__func__, [&] { deref(product).analysed().write(handle, alpha, beta, kValueType(compute), deref(c)); });
}

Status API(SpGEMMreuse_workEstimation)(API(Handle_t) handle, Op op_a, Op op_b, Input a, Input b, Output, Algorithm,
                                       API(SpGEMMDescr_t) product, size_t* bytes, void* buffer) {
  return guard(__func__, [&] { deref(product).start(handle, {op_a, op_b, a, b}, bytes, buffer); });
}

/// Only buffer4 is used, as only it is sure to outlive SpGEMMreuse_copy.
Status API(SpGEMMreuse_nnz)(API(Handle_t) handle, Op op_a, Op op_b, Input a, Input b, Output c, Algorithm,
                            API(SpGEMMDescr_t) product, size_t* bytes2, void* buffer2, size_t* bytes3, void* buffer3,
                            size_t* bytes4, void* buffer4) {
  return guard(__func__, [&] {
    const Factors factors(op_a, op_b, a, b);
    answers_size(bytes2, buffer2);
    answers_size(bytes3, buffer3);
    if (buffer4 == nullptr) return void(deref(bytes4) = factors.buffer_bytes(Copied::patterns));
    deref(product).analysis.emplace(handle, factors, Copied::patterns, Buffer{buffer4, deref(bytes4)}, deref(c));
  });
}

Status API(SpGEMMreuse_copy)(API(Handle_t) handle, Op, Op, Input, Input, Output c, Algorithm,
                             API(SpGEMMDescr_t) product, size_t* bytes, void* buffer) {
  return guard(__func__, [&] {
    if (!answers_size(bytes, buffer)) deref(product).analysed().write_pattern(handle, deref(c));
  });
}

Status API(SpGEMMreuse_compute)(API(Handle_t) handle, Op op_a, Op op_b, const void* alpha, Input a, Input b,
                                const void* beta, Output c, DataType compute, Algorithm, API(SpGEMMDescr_t) product) {
  return guard(__func__, [&] {
    deref(product).analysed().write_values(handle, {op_a, op_b, a, b}, alpha, beta, kValueType(compute), deref(c));
  });
}
