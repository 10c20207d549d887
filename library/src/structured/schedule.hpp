// The choice of a kernel for a product, with the memory that it needs.
#pragma once

#include <string>

#include "layout/pack.hpp"
#include "structured/launch.hpp"

namespace sparse::structured {

enum class Method { portable, waves, warpgroups };

class Schedule {
 public:
  /// Takes no method past `best`.
  Schedule(Context& context, const Operands& o, Method best);

  std::string kernel() const;
  /// Loads the code of every kernel that run may launch.
  void load(const Queue& queue, const Operands& o) const;
  void run(const Queue& queue, Operands o) const;

 private:
  void multiply(const Queue& queue, const Operands& o) const;

  Method method_ = Method::portable;
  Cut cut_;
  Packed packed_;
  bool packs_columns_ = false;
  Buffer<uint32_t> partial_;
};

}  // namespace sparse::structured
