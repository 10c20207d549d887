// A Boost.Context fiber that AddressSanitizer can follow.
#pragma once

#include <boost/context/fiber.hpp>
#include <memory>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace sparse::simulator {

class Fiber {
 public:
  /// An idle fiber calls job() when it is resumed, and is idle again when that returns.
  explicit Fiber(void (*job)())
      : other_side_(std::allocator_arg, BorrowedStack{stack_.get()}, [this, job](boost::context::fiber&& caller) {
          other_side_ = std::move(caller);
          arrive(nullptr);
          for (; !ending_; switch_sides()) job();
          depart(nullptr);
          return std::move(other_side_);
        }) {}
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() {
    ending_ = true;
    switch_sides();
  }

  /// From outside, resumes the fiber. From inside, returns to whoever resumed it.
  void switch_sides() {
    void* fake_stack = nullptr;
    depart(&fake_stack);
    other_side_ = std::move(other_side_).resume();
    arrive(fake_stack);
  }

 private:
  static constexpr size_t kStackBytes = 64 << 10;

  struct BorrowedStack {
    char* bottom;

    boost::context::stack_context allocate() const { return {.size = kStackBytes, .sp = bottom + kStackBytes}; }
    static void deallocate(boost::context::stack_context&) {}
  };

#ifdef __SANITIZE_ADDRESS__
  void depart(void** fake_stack) { __sanitizer_start_switch_fiber(fake_stack, other_bottom_, other_bytes_); }
  void arrive(void* fake_stack) { __sanitizer_finish_switch_fiber(fake_stack, &other_bottom_, &other_bytes_); }
#else
  static void depart(void**) {}
  static void arrive(void*) {}
#endif

  std::unique_ptr<char[]> stack_ = std::make_unique_for_overwrite<char[]>(kStackBytes);
  const void* other_bottom_ = stack_.get();
  size_t other_bytes_ = kStackBytes;
  bool ending_ = false;
  boost::context::fiber other_side_;
};

}  // namespace sparse::simulator
