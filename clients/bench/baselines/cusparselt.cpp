// cuSPARSELt's product. Compression and the search happen outside the timing.
#include "bench/baselines/cusparse/wrap.hpp"

#include <cusparseLt.h>
#include <fmt/format.h>

#include <thread>

#include "bench/baselines/structured.hpp"

namespace client::bench {
namespace {

/// It calls a size or a layout that it does not take an invalid value.
void check_lt(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_INVALID_VALUE) throw Unsupported();
  cusparse::check(status);
}

/// Its objects point to one another, so they stay in one place, and are destroyed in reverse order.
class Product {
 public:
  explicit Product(const StructuredOperands& o) : o_(o), stream_(static_cast<cudaStream_t>(o.stream.get())) {
    check_lt(cusparseLtInit(&handle_));
    own(&handle_, cusparseLtDestroy);
    // The inputs are described by rows as they are stored, and transposed where need be.
    const auto op = [](const PlainMatrix& m) {
      return m.by_rows() ? CUSPARSE_OPERATION_NON_TRANSPOSE : CUSPARSE_OPERATION_TRANSPOSE;
    };
    const DenseLayout& a = o.a.layout;
    const DenseLayout& b = o.b.layout;
    const DenseLayout& d = o.d.layout;
    check_lt(cusparseLtStructuredDescriptorInit(&handle_, &a_, a.lines(), a.ld(), a.ld(), kAlignment,
                                                cusparse::data_type(o.a.type), CUSPARSE_ORDER_ROW,
                                                CUSPARSELT_SPARSITY_50_PERCENT));
    set_batch(a_, a);
    check_lt(cusparseLtDenseDescriptorInit(&handle_, &b_, b.lines(), b.ld(), b.ld(), kAlignment,
                                           cusparse::data_type(o.b.type), CUSPARSE_ORDER_ROW));
    set_batch(b_, b);
    check_lt(cusparseLtDenseDescriptorInit(&handle_, &d_, d.rows, d.cols, d.ld(), kAlignment,
                                           cusparse::data_type(o.d.type),
                                           o.d.by_rows() ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    set_batch(d_, d);
    check_lt(cusparseLtMatmulDescriptorInit(&handle_, &product_, op(o.a), op(o.b), &a_, &b_, &d_, &d_,
                                            o.a.type == SPARSE_I8 ? CUSPARSE_COMPUTE_32I : CUSPARSE_COMPUTE_32F));
    if (o.bias != nullptr) set(CUSPARSELT_MATMUL_BIAS_POINTER, o.bias);
    if (o.activation == SPARSE_ACTIVATION_RELU) set(CUSPARSELT_MATMUL_ACTIVATION_RELU, 1);
    if (o.activation == SPARSE_ACTIVATION_GELU) set(CUSPARSELT_MATMUL_ACTIVATION_GELU, 1);
    check_lt(cusparseLtMatmulAlgSelectionInit(&handle_, &selection_, &product_, CUSPARSELT_MATMUL_ALG_DEFAULT));
    own(&selection_, cusparseLtMatmulAlgSelectionDestroy);
    check_lt(cusparseLtMatmulPlanInit(&handle_, &plan_, &product_, &selection_));
    own(&plan_, cusparseLtMatmulPlanDestroy);

    size_t bytes = 0;
    size_t scratch_bytes = 0;
    check_lt(cusparseLtSpMMACompressedSize(&handle_, &plan_, &bytes, &scratch_bytes));
    compressed_ = device::allocate(bytes);
    const device::Memory scratch = device::allocate(scratch_bytes);
    check_lt(cusparseLtSpMMACompress(&handle_, &plan_, o.a.data, compressed_.get(), scratch.get(), stream_));
    device::synchronize();
    grow_workspace();
  }

  /// Returns the algorithm's number.
  int search() {
    check_lt(cusparseLtMatmulSearch(&handle_, &plan_, &o_.alpha, compressed_.get(), o_.b.data, &o_.beta, o_.d.data,
                                    o_.d.data, workspace_.get(), &stream_, 1));
    grow_workspace();
    int id = 0;
    check_lt(cusparseLtMatmulAlgGetAttribute(&handle_, &selection_, CUSPARSELT_MATMUL_ALG_CONFIG_ID, &id, sizeof id));
    return id;
  }

  void multiply() {
    check_lt(cusparseLtMatmul(&handle_, &plan_, &o_.alpha, compressed_.get(), o_.b.data, &o_.beta, o_.d.data, o_.d.data,
                              workspace_.get(), &stream_, 1));
  }

  size_t workspace_bytes() const { return workspace_bytes_; }

 private:
  static constexpr uint32_t kAlignment = 16;

  template <class T>
  void own(const T* object, cusparseStatus_t (*destroy)(const T*)) {
    owned_ = std::shared_ptr<const void>(object, [destroy, earlier = owned_](const T* p) { destroy(p); });
  }

  void set_batch(cusparseLtMatDescriptor_t& matrix, const DenseLayout& layout) {
    own(&matrix, cusparseLtMatDescriptorDestroy);
    if (layout.count == 1) return;
    const int count = cusparse::narrow(layout.count);
    const int64_t stride = layout.stride();
    check_lt(cusparseLtMatDescSetAttribute(&handle_, &matrix, CUSPARSELT_MAT_NUM_BATCHES, &count, sizeof count));
    check_lt(cusparseLtMatDescSetAttribute(&handle_, &matrix, CUSPARSELT_MAT_BATCH_STRIDE, &stride, sizeof stride));
  }

  template <class T>
  void set(cusparseLtMatmulDescAttribute_t attribute, T value) {
    check_lt(
        cusparseLtMatmulDescSetAttribute(&handle_, &product_, attribute, static_cast<const void*>(&value), sizeof(T)));
  }

  void grow_workspace() {
    size_t bytes = 0;
    check_lt(cusparseLtMatmulGetWorkspace(&handle_, &plan_, &bytes));
    if (bytes > workspace_bytes_) workspace_ = device::allocate(workspace_bytes_ = bytes);
  }

  StructuredOperands o_;
  cudaStream_t stream_;
  cusparseLtHandle_t handle_{};
  cusparseLtMatDescriptor_t a_{};
  cusparseLtMatDescriptor_t b_{};
  cusparseLtMatDescriptor_t d_{};
  cusparseLtMatmulDescriptor_t product_{};
  cusparseLtMatmulAlgSelection_t selection_{};
  cusparseLtMatmulPlan_t plan_{};
  device::Memory compressed_ = device::allocate(0);
  device::Memory workspace_ = device::allocate(0);
  size_t workspace_bytes_ = 0;
  std::shared_ptr<const void> owned_;
};

}  // namespace

std::vector<Contender> cusparselt_spmm24(const StructuredOperands& operands) {
  std::vector<Contender> contenders;
  cusparse::offer(contenders, [&] {
    const auto product = std::make_shared<Product>(operands);
    int id = 0;
    const double seconds = time_on_host([&] { id = product->search(); });
    // A long search drives the card to its power limit, which would slow the timed calls.
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(seconds, 0.3)));
    return Contender{fmt::format("cuSPARSELt-{}", id), [product] { product->multiply(); }, seconds,
                     static_cast<int64_t>(product->workspace_bytes())};
  });
  return contenders;
}

}  // namespace client::bench
