// The wave kernel's launcher.
#include "structured/waves.cuh"

namespace sparse::structured {

bool suits_waves(const Device& device, sparse_type type) {
  return device.has_matrix_cores && (type != SPARSE_E4M3 || device.has_fp8_cores);
}

void multiply_by_waves(const Queue& queue, const Operands& o, const Cut& cut) {
  const Tiling tiling(o, cut.tile, cut.shares);
  with_types<kStructuredInputs>(find_structured_input(o.a.type), [&]<class Types>(Types) {
    with_shape<kWaveShapes>(cut.tile, [&]<size_t kShape>() {
      if constexpr (kHasMatrixCores) {
        using Kernel = WaveKernel<Types, kShape>;
        const int stages =
            Kernel::shared_bytes(4) <= std::min<size_t>(queue.device.shared_bytes, kMostWaveBytes) ? 4 : 3;
        launch(queue, tiling.count(), Kernel::shared_bytes(stages),
               Kernel{tiling, o.a, o.b, reads_rows(o.b), stages, Epilogue<Types>(o.out)});
      }
    });
  });
}

}  // namespace sparse::structured
