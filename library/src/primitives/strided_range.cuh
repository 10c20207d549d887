// Several loads of one thread in flight at once, which is what hides the latency of memory.
#pragma once

#include "core/number.cuh"

namespace sparse {

/// The entries that one thread loads together: first, first + stride, ... below first + remaining.
struct StridedRange {
  int64_t first;
  int stride;
  int remaining;
  bool skips_first = false;  ///< Leaves out entry 0, which is before the start of the data.

  SPARSE_DEVICE bool has(int i) const { return i * stride < remaining && (i > 0 || !skips_first); }

  /// Calls body(i) for those of the first kCount that it has.
  template <int kCount, class Body>
  SPARSE_DEVICE void for_each(Body body) const {
    SPARSE_UNROLL
    for (int i = 0; i < kCount; ++i) {
      if (has(i)) body(i);
    }
  }
};

template <class T, int kCount>
struct Registers {
  T item[kCount];

  SPARSE_DEVICE T& operator[](int i) { return item[i]; }
  SPARSE_DEVICE const T& operator[](int i) const { return item[i]; }
};

/// The same, aligned so that it moves to and from memory in as few instructions as can be.
template <class T, int kCount>
struct alignas(sizeof(T) * kCount < 16 ? sizeof(T) * kCount : 16) Aligned : Registers<T, kCount> {};

template <int kCount, class Function>
SPARSE_DEVICE auto generate(Function function) {
  Registers<decltype(function(0)), kCount> result;
  SPARSE_UNROLL
  for (int i = 0; i < kCount; ++i) result[i] = function(i);
  return result;
}

/// fetch(i) for the entries that a range has, and `filler` for the rest.
template <int kCount, class Fetch, class T = decltype(std::declval<Fetch>()(0))>
SPARSE_DEVICE Registers<T, kCount> fetch_each(StridedRange range, Fetch fetch, T filler = {}) {
  Registers<T, kCount> result;
  SPARSE_UNROLL
  for (int i = 0; i < kCount; ++i) result[i] = range.has(i) ? fetch(i) : filler;
  return result;
}

template <class T, int kCount, class Function>
SPARSE_DEVICE auto map(const Registers<T, kCount>& items, Function function) {
  return generate<kCount>([&](int i) { return function(items[i]); });
}

/// Consecutive elements. More than one must be aligned to their whole size, or to 16 bytes.
template <int kCount, Reuse kReuse = Reuse::likely, class T>
SPARSE_DEVICE Registers<T, kCount> load_vector(const T* p) {
  if constexpr (kCount == 1) {
    return {load<kReuse>(p)};
  } else {
    using Piece = Word<sizeof(T) * kCount>;
    const auto* pieces = reinterpret_cast<const Piece*>(p);
    return bit_cast<Registers<T, kCount>>(
        generate<sizeof(T) * kCount / sizeof(Piece)>([=](int i) { return load_word<kReuse>(pieces + i); }));
  }
}

template <class T, int kCount>
SPARSE_DEVICE void store_vector(T* p, const Registers<T, kCount>& items) {
  if constexpr (kCount == 1) {
    store(p, items[0]);
  } else {
    using Piece = Word<sizeof(T) * kCount>;
    constexpr int kPieces = sizeof(T) * kCount / sizeof(Piece);
    const auto pieces = bit_cast<Registers<Piece, kPieces>>(items);
    SPARSE_UNROLL
    for (int i = 0; i < kPieces; ++i) store_word(reinterpret_cast<Piece*>(p) + i, pieces[i]);
  }
}

/// array[place(i)] where has(i), and `filler` elsewhere. It asks only once whether the array is at an odd address,
/// since asking at each load would make each wait for the one before.
template <int kCount, Reuse kReuse = Reuse::likely, class T, class Has, class Place>
SPARSE_DEVICE Registers<T, kCount> gather_where(const T* array, Has has, Place place, T filler = {}) {
  Registers<T, kCount> result;
  if constexpr (kIsComplex<T>) {
    if (is_at_odd_address(array)) {
      SPARSE_UNROLL
      for (int i = 0; i < kCount; ++i) {
        const T* p = array + place(i);
        result[i] = has(i) ? T{load<kReuse>(&p->re), load<kReuse>(&p->im)} : filler;
      }
      return result;
    }
  }
  SPARSE_UNROLL
  for (int i = 0; i < kCount; ++i) result[i] = has(i) ? load_whole<kReuse>(array + place(i)) : filler;
  return result;
}

/// An array's elements at these places: all of them, or those that a range has.
template <class T, class Index, int kCount>
SPARSE_DEVICE Registers<T, kCount> gather(const T* array, const Registers<Index, kCount>& places,
                                          StridedRange range = {0, 0, 1}) {
  return gather_where<kCount>(
      array, [=](int i) { return range.has(i); }, [&](int i) { return places[i]; });
}

/// A range's elements of an array: one address, and loads at constant distances from it.
template <int kCount, Reuse kReuse, class T>
SPARSE_DEVICE Registers<T, kCount> load_strided(const T* array, StridedRange range, T filler = {}) {
  return gather_where<kCount, kReuse>(
      pin(array + range.first), [=](int i) { return range.has(i); }, [=](int i) { return i * range.stride; }, filler);
}

/// Adds to consecutive elements atomically. More than one must be aligned to their whole size.
template <class T, int kCount>
SPARSE_DEVICE void accumulate_vector(T* p, const Registers<T, kCount>& terms) {
  if constexpr (kCount > 1) {
    static_assert(sizeof(terms) == 16 && std::is_same_v<RealOf<T>, float>);
    atomic_add_four(reinterpret_cast<float*>(p), bit_cast<Registers<float, 4>>(terms).item);
  } else {
    atomic_accumulate(p, terms[0]);
  }
}

/// A block's copy from device memory, with several loads of each thread in flight.
template <int kThreads, class T>
SPARSE_DEVICE void copy_to_shared(T* to, const T* from, int count) {
  constexpr int kCount = 8;
  for (int k = thread_index(); k < count; k += kCount * kThreads) {
    const StridedRange range{k, kThreads, count - k};
    const auto items = load_strided<kCount, Reuse::likely>(from, range);
    range.for_each<kCount>([&](int i) { to[k + i * kThreads] = items[i]; });
  }
}

}  // namespace sparse
