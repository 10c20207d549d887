// Compression and its inverse. A block takes a slab, and a thread one strip of a row: 32 dense bytes, which give one
// word of values. Neighbouring threads follow the dense matrix's order, so that both sides move in whole sectors.
#include "structured/rows.cuh"

namespace sparse::structured {
namespace {

constexpr uint32_t kNibbles = 0x11111111;

/// Each nibble of a word is a group, and all eight are judged at once.
struct Choice {
  uint32_t positions;  ///< The two places that are kept: those of the nonzeros, and then the lowest.
  uint32_t too_many;   ///< In a nibble's lowest bit.

  SPARSE_DEVICE explicit Choice(uint32_t nonzeros) {
    const uint32_t a = nonzeros & kNibbles;
    const uint32_t b = nonzeros >> 1 & kNibbles;
    const uint32_t c = nonzeros >> 2 & kNibbles;
    const uint32_t d = nonzeros >> 3 & kNibbles;
    const uint32_t first = (b & (c | d)) | (c & d) << 1;
    const uint32_t second = (d | (c ^ kNibbles)) | (c | d) << 1;
    positions = first | second << 2;
    too_many = (a & b & (c | d)) | (c & d & (a | b));
  }
};

/// What a thread of either kernel works on.
template <class T>
class Strips {
 public:
  static constexpr int kThreads = kBandRows * kStepStrips;
  static constexpr int kBlocksPerMultiprocessor = 6;
  static constexpr int kColumns = Slab<T>::kStripColumns;
  using Positions = typename Slab<T>::Positions;
  using Group = Word<4 * sizeof(T)>;

  struct Strip {
    int64_t member;
    int64_t row;
    int64_t column;
    T* values;
    Positions* positions;
  };

  Strips(const DenseView& view, const CompressedView& compressed)
      : dense(view), compressed_(compressed), by_rows_(view.has_consecutive_rows()) {}

  int64_t blocks() const { return compressed_.count * compressed_.bands * compressed_.steps; }

  /// It has no values or positions if there is no compressed matrix.
  SPARSE_DEVICE Strip at(int64_t block) const {
    const int64_t member = divide(block, compressed_.bands * compressed_.steps);
    const int64_t within = block - member * compressed_.bands * compressed_.steps;
    const int64_t line = divide(within, by_rows_ ? compressed_.steps : compressed_.bands);
    const int64_t band = by_rows_ ? line : within - line * compressed_.bands;
    const int64_t step = by_rows_ ? within - line * compressed_.steps : line;
    const int row = by_rows_ ? thread_index() / kStepStrips : thread_index() % kBandRows;
    const int strip = by_rows_ ? thread_index() % kStepStrips : thread_index() / kBandRows;
    Strip result{member, band * kBandRows + row, (step * kStepStrips + strip) * kColumns, nullptr, nullptr};
    if (compressed_.data == nullptr) return result;
    Slab<T>* slab = compressed_.slab<T>(member, band, step);
    result.values = slab->values[strip][row];
    result.positions = reinterpret_cast<Positions*>(slab->words) + Slab<T>::place_of_positions(row, strip);
    return result;
  }

  RowParts<T, 8> dense;

 private:
  CompressedView compressed_;
  bool by_rows_;
};

template <class T>
struct CompressKernel : Strips<T> {
  using Base = Strips<T>;

  int64_t rows;
  int64_t cols;
  uint64_t* first_bad;  ///< Counts elements row by row.

  /// A mask of four bits. The product moves each element's flag to its place among the top four.
  static SPARSE_DEVICE uint32_t nonzeros_in(typename Base::Group group) {
    const uint32_t low = Packing<T>::are_nonzero(static_cast<uint32_t>(group));
    if constexpr (sizeof(T) == 1) {
      return low * 0x00204081 >> 28;
    } else {
      return (low >> 2 | Packing<T>::are_nonzero(group >> 32)) * 0x8001 >> 28;
    }
  }

  /// What select_bytes needs to take word i of the kept values from its two dense words.
  static SPARSE_DEVICE uint32_t selector(uint32_t positions, int i) {
    if constexpr (sizeof(T) == 1) {
      const uint32_t groups = select_bytes(positions & 0x0f0f0f0f, positions >> 4 & 0x0f0f0f0f, 0x40 + 0x11 * i);
      return ((groups | groups << 2) & 0x3333) | 0x4400;
    } else {
      const uint32_t group = positions >> 4 * i & 15;
      return ((group | group << 6) & 0x0303) * 0x22 + 0x1010;
    }
  }

  SPARSE_DEVICE void operator()(int64_t block) const {
    constexpr int kGroups = Base::kColumns / 4;
    const auto strip = this->at(block);
    const auto words = this->dense.template read<1>(strip.member, strip.row, strip.column)[0];
    const auto groups = bit_cast<Registers<typename Base::Group, kGroups>>(words);
    uint32_t nonzeros = 0;
    SPARSE_UNROLL
    for (int g = 0; g < kGroups; ++g) nonzeros |= nonzeros_in(groups[g]) << 4 * g;
    const Choice choice(nonzeros);
    if (choice.too_many != 0) {
      const int64_t column = strip.column + first_lane(choice.too_many);
      const auto place = static_cast<uint64_t>((strip.member * rows + strip.row) * cols + column);
      if (place < atomic_load(first_bad)) atomic_min(first_bad, place);
    }
    if (strip.values == nullptr) return;
    const auto kept =
        generate<4>([&](int i) { return select_bytes(words[2 * i], words[2 * i + 1], selector(choice.positions, i)); });
    store_vector(reinterpret_cast<uint32_t*>(strip.values), kept);
    store(strip.positions, static_cast<typename Base::Positions>(choice.positions));
  }
};

template <class T>
struct DecompressKernel : Strips<T> {
  using Base = Strips<T>;

  SPARSE_DEVICE void operator()(int64_t block) const {
    const auto strip = this->at(block);
    const auto kept = load_vector<Base::kColumns / 2>(strip.values);
    const uint32_t positions = load(strip.positions);
    const auto placed = [&](int entry) {
      return typename Base::Group{bit_cast<Word<sizeof(T)>>(kept[entry])}
             << (positions >> 2 * entry & 3) * Packing<T>::kBits;
    };
    const auto groups = generate<Base::kColumns / 4>([&](int g) { return placed(2 * g) | placed(2 * g + 1); });
    this->dense.write(strip.member, strip.row, strip.column, bit_cast<Registers<Registers<uint32_t, 8>, 1>>(groups));
  }
};

/// A dense argument, turned so that its groups are in rows.
struct Source {
  Source(sparse_groups groups, const sparse_dense_s& dense)
      : transposed(groups == SPARSE_GROUPS_IN_COLUMNS),
        view(dense.view().transposed(transposed)),
        shape(CompressedView::shaped(dense.type, view.rows, view.cols, view.count)) {
    require_enum(groups, SPARSE_GROUPS_IN_COLUMNS, "groups");
    find_structured_input(dense.type);
  }

  /// Only checks if `to` has no data. Waits for the stream.
  void compress_or_refuse(Context& context, const CompressedView& to) const {
    const Buffer<uint64_t> first_bad = Buffer<uint64_t>(context, 1).filled(0xff);
    with_types<kStructuredInputs>(find_structured_input(to.type), [&]<class Types>(Types) {
      const CompressKernel<BitsLike<typename Types::Input>> kernel{{view, to}, view.rows, view.cols, first_bad.data()};
      launch(context, kernel.blocks(), 0, kernel);
    });
    const auto place = static_cast<int64_t>(first_bad.read());
    if (place < 0) return;
    const int64_t line = place / view.cols;
    const int64_t column = place % view.cols;
    fail(SPARSE_ERROR_INVALID_MATRIX, view.count > 1 ? concat("in matrix ", line / view.rows, ", ") : "",
         transposed ? "column " : "row ", line % view.rows, " has more than two nonzeros in ",
         transposed ? "rows " : "columns ", column, " to ", std::min(column + 4, view.cols) - 1);
  }

  bool transposed;
  DenseView view;
  CompressedView shape;
};

int64_t bytes_for(const CompressedView& shape) {
  const char* name = "the compressed size";
  return require_product(require_product(shape.bands * shape.steps, shape.count, name), shape.slab_bytes(), name);
}

}  // namespace
}  // namespace sparse::structured

using namespace sparse;
using namespace sparse::structured;

sparse_structured_s::sparse_structured_s(const Context& made_in, const CompressedView& shape, bool in_columns)
    : MemoryOwner(made_in), memory(context, bytes_for(shape)), view(shape), transposed(in_columns) {
  view.data = memory.data();
}

void sparse_structured_s::require_device(const Device& device) const {
  require(device.id == context.device.id, "the 2:4 matrix is on device ", context.device.id, ", the handle on ",
          device.id);
}

sparse_status sparse_check24(sparse_handle handle, sparse_groups groups, sparse_dense dense) {
  return guard(__func__, handle, [&](Context& context) {
    const Source source(groups, deref(dense, "dense"));
    require_not_capturing(context);
    source.compress_or_refuse(context, source.shape);
  });
}

sparse_status sparse_compress24(sparse_handle handle, sparse_groups groups, sparse_dense dense,
                                sparse_structured* matrix) {
  return guard(__func__, handle, [&](Context& context) {
    const Source source(groups, deref(dense, "dense"));
    sparse_structured& result = deref(matrix, "matrix");
    require_not_capturing(context);
    auto made = std::make_unique<sparse_structured_s>(context, source.shape, source.transposed);
    source.compress_or_refuse(context, made->view);
    result = made.release();
  });
}

sparse_status sparse_decompress24(sparse_handle handle, sparse_structured matrix, sparse_dense dense) {
  return guard(__func__, handle, matrix, [&](Context& context) {
    const sparse_structured_s& from = deref(matrix, "matrix");
    const sparse_dense_s& to = deref(dense, "dense");
    from.require_device(context.device);
    const DenseView shape{{from.view.rows, from.view.cols, from.view.count}};
    require_output_like(to, "dense", shape.transposed(from.transposed), from.view.type);
    const DenseView view = to.view().transposed(from.transposed);
    const auto run = [&](const auto& kernel) { launch(context, kernel.blocks(), 0, kernel); };
    info(to.type).bytes == 2 ? run(DecompressKernel<uint16_t>{{view, from.view}})
                             : run(DecompressKernel<uint8_t>{{view, from.view}});
  });
}

sparse_status sparse_structured_get_bytes(sparse_structured matrix, size_t* bytes) {
  return guard(__func__, [&] { deref(bytes, "bytes") = deref(matrix, "matrix").context.bytes_held(); });
}

sparse_status sparse_structured_destroy(sparse_structured matrix) {
  return guard(__func__, [&] { MemoryOwner::destroy(matrix); });
}
