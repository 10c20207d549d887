#include "spmv/launch.hpp"

#include "spmv/hot_columns.cuh"
#include "spmv/panels.cuh"
#include "spmv/rows.cuh"
#include "spmv/staged.cuh"
#include "spmv/tiles.cuh"
#include "spmv/types.hpp"

namespace sparse::spmv {
namespace {

template <class Types>
struct Launcher {
  const Queue& queue;
  const CsrPattern& a;
  Product<Types> product;

  void operator()(const EmptySchedule&) const { scale_output(queue, a.rows, product.y); }

  template <int kLanes = 1>
  void operator()(const RowSchedule& schedule) const {
    if constexpr (kLanes < 32) {
      if (schedule.lanes > kLanes) return operator()<2 * kLanes>(schedule);
    }
    const Stencils& stencils = schedule.stencils;
    launch(queue, ceil_div(a.rows, kRowThreads / kLanes), 0,
           RowKernel<Types, kLanes>{product, a, stencils.deltas.data(), stencils.start_of_row.data()});
  }

  void operator()(const TileSchedule& schedule) const {
    const auto run = [&](auto columns) { multiply_tiles(queue, a, schedule.tiles, product, columns); };
    if (schedule.pages.codes.size() > 0) {
      run(PagedColumns{schedule.pages.table.data(), schedule.pages.codes.data(), a});
    } else if (a.columns.wide) {
      run(PlainColumns<int64_t>{static_cast<const int64_t*>(a.columns.data), a.base});
    } else {
      run(PlainColumns<int32_t>{static_cast<const int32_t*>(a.columns.data), a.base});
    }
  }

  void operator()(const HotSchedule& schedule) const {
    if constexpr (sizeof(typename Types::Compute) <= kHotMostComputeBytes) multiply_hot(queue, a, schedule, product);
  }
  void operator()(const PanelSchedule& schedule) const { multiply_panels(queue, a, schedule, product); }
  void operator()(const StagedSchedule& schedule) const { multiply_staged(queue, a, schedule, product); }
};

}  // namespace

void multiply(const Queue& queue, const CsrPattern& a, const Schedule& schedule, const Operands& operands) {
  with_types<kSpmvTypes>(operands.types, [&]<class Types>(Types) {
    std::visit(Launcher<Types>{queue, a, Product<Types>(operands)}, schedule);
  });
}

}  // namespace sparse::spmv
