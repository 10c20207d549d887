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
  const Operands& operands;

  void operator()(const EmptySchedule&) const { scale_output(queue, a.rows, Product<Types>(operands).y); }

  void operator()(const RowSchedule& schedule) const {
    const Stencils& stencils = schedule.stencils;
    with_product<int32_t>([&]<class ProductType>(ProductType product) {
      multiply_rows(queue, RowMultiplier<ProductType>{product, a, stencils.deltas.data(), stencils.start_of_row.data()},
                    schedule.lanes);
    });
  }

  void operator()(const TileSchedule& schedule) const {
    if (schedule.pages.codes.size() > 0) {
      multiply_tiles(queue, a, schedule.tiles, Product<Types>(operands),
                     PagedColumns{schedule.pages.table.data(), schedule.pages.codes.data(), {a}});
    } else if (a.columns.wide) {
      tiles<int64_t>(schedule, PlainColumns<int64_t>{static_cast<const int64_t*>(a.columns.data), a.base});
    } else {
      tiles<int32_t>(schedule, PlainColumns<int32_t>{static_cast<const int32_t*>(a.columns.data), a.base});
    }
  }

  void operator()(const HotSchedule& schedule) const {
    if constexpr (sizeof(typename Types::Compute) <= kHotMostComputeBytes)
      multiply_hot(queue, a, schedule, Product<Types>(operands));
  }

  void operator()(const PanelSchedule& schedule) const {
    multiply_panels(queue, a, schedule, Product<Types>(operands));
  }
  void operator()(const StagedSchedule& schedule) const {
    multiply_staged(queue, a, schedule, Product<Types>(operands));
  }

  template <class Source, class Columns>
  void tiles(const TileSchedule& schedule, const Columns& columns) const {
    with_product<Source>([&](auto product) { multiply_tiles(queue, a, schedule.tiles, product, columns); });
  }

  template <class Source, class Run>
  void with_product(Run run) const {
    operands.sources ? run(Product<Types, Source>(operands)) : run(Product<Types>(operands));
  }
};

}  // namespace

Operands Operands::summing_into(void* sums) const {
  TypeCombination plain = kSpmvTypes[types];
  plain.output = plain.compute;
  return {find_types(kSpmvTypes, plain), conjugate, values, sources, x, sums};
}

Operands Operands::member(int64_t b, int64_t values_stride) const {
  const TypeCombination& of = kSpmvTypes[types];
  Operands one = *this;
  one.values = advance(values, b * values_stride, of.matrix);
  one.x = advance(x, b * batched.x, of.input);
  one.y = const_cast<void*>(advance(y, b * batched.y, of.output));
  one.batched = {};
  return one;
}

void multiply(const Queue& queue, const CsrPattern& a, const Schedule& schedule, const Operands& operands) {
  with_types<kSpmvTypes>(operands.types, [&]<class Types>(Types) {
    std::visit(Launcher<Types>{queue, a, operands}, schedule);
  });
}

}  // namespace sparse::spmv
