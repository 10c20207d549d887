// What the clients need of a GPU runtime. On the host target, device memory is ordinary memory. Failures throw.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace client::device {

struct Info {
  std::string target;  ///< cuda, hip or host
  std::string name;
  int multiprocessors;  ///< How many the library sizes its work for.

  bool is_gpu() const { return target != "host"; }
  /// Whether tests take their full sizes, which neither the host target nor a GPU under racecheck has the time for.
  bool is_large() const { return multiprocessors > 2; }
};

void select(int id);
Info info();
size_t free_bytes();

using Memory = std::unique_ptr<void, void (*)(void*)>;
Memory allocate(size_t bytes);

/// Copies in any direction, after all queued work, and waits.
void copy(void* to, const void* from, size_t bytes);
void synchronize();

/// A stream that does not synchronise with the default one.
class Stream {
 public:
  Stream();

  void* get() const { return stream_.get(); }
  void copy(void* to, const void* from, size_t bytes) const;
  void fill(void* memory, int byte, size_t bytes) const;

  /// Captures the work that `enqueue` queues here as a graph, and returns a function that launches it.
  /// `allocations`, unless it is null, gets how many times the graph allocates memory.
  std::function<void()> capture(const std::function<void()>& enqueue, int* allocations = nullptr) const;

  /// Leaves no device memory for the work of this stream while `enqueue` runs.
  void fill_device_during(const std::function<void()>& enqueue) const;

  /// Holds the stream up while `enqueue` runs, or for at most `limit` seconds, and returns whether that was enough.
  bool hold_during(const std::function<void()>& enqueue, double limit) const;

  /// The seconds that the device spends on the work that `enqueue` queues, without the host's time to queue it.
  double time(const std::function<void()>& enqueue) const;

 private:
  std::shared_ptr<void> stream_;
};

}  // namespace client::device
