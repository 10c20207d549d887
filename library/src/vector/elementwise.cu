// The operations in which each entry of x meets one element of y, and nothing is summed.
#include "primitives/for_each.cuh"
#include "vector/launch.hpp"
#include "vector/types.hpp"

namespace sparse::vector {
namespace {

/// Calls body(k, x's value, y's element) for each entry k, with both by reference.
template <class X, class Y, class Body>
void for_each_pair(const Queue& queue, const sparse_vector_s& x, void* y, Body body) {
  for_each(queue, x.nnz, [=] SPARSE_LAMBDA(int64_t k) {
    body(k, static_cast<X*>(x.values)[k], static_cast<Y*>(y)[load<Reuse::never>(x.indices, k) - x.base]);
  });
}

template <class T>
void move_as(const Queue& queue, Move how, const sparse_vector_s& x, void* y) {
  for_each_pair<T, T>(queue, x, y, [how] SPARSE_LAMBDA(int64_t, T & value, T & element) {
    if (how != Move::scatter) value = element;
    if (how != Move::gather) element = how == Move::scatter ? value : T{};
  });
}

/// Scales y, and then adds x. If y is narrower than the compute type, that would round twice: so, given the memory,
/// the new elements at x's indices are set aside while y is scaled.
template <class Types>
void axpby_as(Context& context, const Scalars& scalars, bool scales_y, const sparse_vector_s& x, void* y) {
  using X = typename Types::Input;
  using Y = typename Types::Output;
  using Compute = typename Types::Compute;
  const ScaledOutput<Y, Compute> output(y, scalars);
  scales_y = scales_y && !output.keeps_old();
  std::optional<Buffer<Y>> aside;
  if (!std::is_same_v<Y, Compute> && scales_y) aside = if_memory_allows([&] { return Buffer<Y>(context, x.nnz); });
  Y* results = aside ? aside->data() : nullptr;
  if (aside) {
    for_each_pair<X, Y>(context, x, y, [=] SPARSE_LAMBDA(int64_t k, const X& value, Y& element) {
      const auto scaled = output.with_scalars();
      results[k] = convert<Y>(scaled.scaled_new(convert<Compute>(value)) + scaled.scaled_old(&element - scaled.y));
    });
  }
  scale_each(context, scales_y ? x.size : 0, output, Itself{});
  for_each_pair<X, Y>(context, x, y, [=] SPARSE_LAMBDA(int64_t k, const X& value, Y& element) {
    element = results
                  ? results[k]
                  : convert<Y>(output.with_scalars().scaled_new(convert<Compute>(value)) + convert<Compute>(element));
  });
}

template <class T, class Compute>
void rotate_as(const Queue& queue, ScalarPair<Compute> scalars, const sparse_vector_s& x, void* y) {
  for_each_pair<T, T>(queue, x, y, [scalars] SPARSE_LAMBDA(int64_t, T & value, T & element) {
    const auto [c, s] = scalars.get();
    const Compute old_x = convert<Compute>(value);
    const Compute old_y = convert<Compute>(element);
    value = convert<T>(c * old_x + s * old_y);
    element = convert<T>(c * old_y - s * old_x);
  });
}

}  // namespace

void move(const Queue& queue, Move how, const sparse_vector_s& x, void* y) {
  with_types<kStorageTypes>(x.type, [&]<class Types>(Types) { move_as<typename Types::Matrix>(queue, how, x, y); });
}

void axpby(Context& context, size_t types, const Scalars& scalars, bool scales_y, const sparse_vector_s& x, void* y) {
  with_types<kAxpbyTypes>(types, [&]<class Types>(Types) { axpby_as<Types>(context, scalars, scales_y, x, y); });
}

void rotate(const Queue& queue, size_t types, const Scalars& scalars, const sparse_vector_s& x, void* y) {
  with_types<kFloatTypes>(types, [&]<class Types>(Types) {
    rotate_as<typename Types::Matrix, typename Types::Compute>(queue, scalars, x, y);
  });
}

}  // namespace sparse::vector
