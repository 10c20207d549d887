// A stream of the host target. Work is done before its call returns unless it is being captured, and tests can make the
// stream act as a GPU's does when it is busy or its device is full. The null stream is never any of these.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

namespace sparse::simulator {

struct Graph {
  std::vector<std::function<void()>> nodes;
  std::vector<std::shared_ptr<void>> kept;
  int allocations = 0;
  bool is_spoiled = false;  ///< Something waited for the stream during the capture.
};

struct HostStream {
  Graph* capture = nullptr;
  bool is_busy = false;               ///< As if earlier work were still queued, until something waits for it.
  std::atomic<bool> is_full = false;  ///< The pool has no memory for it.
  std::atomic<int> waits = 0;         ///< How often the host has waited for it.
};

inline Graph* capture_of(void* stream) { return stream ? static_cast<HostStream*>(stream)->capture : nullptr; }

/// Does the work now, or adds it to the graph that is being captured.
template <class Work>
void enqueue(void* stream, const Work& work) {
  Graph* graph = capture_of(stream);
  graph ? void(graph->nodes.emplace_back(work)) : work();
}

}  // namespace sparse::simulator
