// cusparseSpMVOp, the planned product of the newer versions, with no epilogue.
#include "bench/baselines/cusparse/spmv_op.hpp"

#include "cusparse/recent/api.hpp"

namespace client::bench::cusparse {
namespace {

namespace recent = compat::recent;

/// z = alpha A x + beta y. Each member may point to those before it, so they are destroyed in reverse order.
class Product {
 public:
  Product(const SpmvOperands& o, const Settings& settings, int algorithm)
      : o_(o),
        algorithm_(algorithm),
        zeros_(o.y.type(), settings.beta == 0.0 ? o.y.size() : 0),
        handle_(make_handle(o.stream)),
        a_(describe(o.a)),
        x_(describe(o.x)),
        // With beta = 0 the output starts as NaN, and this function does not promise to leave y unread.
        y_(describe(settings.beta == 0.0 ? zeros_ : static_cast<const DeviceArray&>(o.y))),
        z_(describe(o.y)) {
    check(RECENT(SpMVOp_bufferSize, analysis_bytes)(handle_.get(), kPlain, a_.get(), x_.get(), y_.get(), z_.get(),
                                                    data_type(o.compute), algorithm, &bytes_));
    buffer_ = device::allocate(bytes_);
    zeros_.fill(0);
  }

  /// Returns the seconds for the analysis and the plan. The plan may link a kernel, which is too slow to repeat.
  double prepare() {
    const double seconds = time_plan([&] { analyse(); }, [&] { analysis_ = nullptr; });
    return seconds + time_on_host([&] { make_plan(); });
  }

  void multiply() const {
    check(RECENT(SpMVOp, planned_spmv)(handle_.get(), plan_.get(), o_.alpha, o_.beta, x_.get(), y_.get(), z_.get()));
  }

  size_t bytes() const { return bytes_; }

 private:
  void analyse() {
    recent::SpmvAnalysis* raw = nullptr;
    check(RECENT(SpMVOp_createDescr, create_analysis)(handle_.get(), &raw, kPlain, a_.get(), x_.get(), y_.get(),
                                                      z_.get(), data_type(o_.compute), algorithm_, buffer_.get()));
    analysis_ = {raw, RECENT(SpMVOp_destroyDescr, destroy_analysis)};
  }

  void make_plan() {
    recent::SpmvPlan* raw = nullptr;
    check(RECENT(SpMVOp_createPlan, create_plan)(handle_.get(), analysis_.get(), &raw, nullptr, 0));
    plan_ = {raw, RECENT(SpMVOp_destroyPlan, destroy_plan)};
  }

  SpmvOperands o_;
  int algorithm_;
  DeviceArray zeros_;
  std::shared_ptr<cusparseContext> handle_;
  std::shared_ptr<cusparseSpMatDescr> a_;
  std::shared_ptr<cusparseDnVecDescr> x_;
  std::shared_ptr<cusparseDnVecDescr> y_;
  std::shared_ptr<cusparseDnVecDescr> z_;
  size_t bytes_ = 0;
  std::shared_ptr<void> buffer_;
  std::shared_ptr<recent::SpmvAnalysis> analysis_;
  std::shared_ptr<recent::SpmvPlan> plan_;
};

}  // namespace

void offer_spmv_op(std::vector<Contender>& contenders, const SpmvOperands& o, const Settings& settings) {
  if (!is_recent() || o.a.storage.format != Format::csr || settings.op != SPARSE_OP_NONE ||
      o.a.values.type() != o.compute)
    return;
  for (const int algorithm : {1, 2}) {
    offer(contenders, [&] {
      const auto product = std::make_shared<Product>(o, settings, algorithm);
      const double seconds = product->prepare();
      return Contender{"SPMVOP_ALG" + std::to_string(algorithm), [product] { product->multiply(); }, seconds,
                       static_cast<int64_t>(product->bytes())};
    });
  }
}

}  // namespace client::bench::cusparse
