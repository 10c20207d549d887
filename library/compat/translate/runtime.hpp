// The few things that the vendors' conventions need of the GPU runtime itself.
#pragma once

#include <cstddef>
#include <memory>

namespace compat::runtime {

/// In any direction, in the stream's order.
void copy(void* stream, void* to, const void* from, size_t bytes);
/// Does nothing while the stream is being captured.
void wait_for(void* stream);
bool is_capturing(void* stream);

/// Releasing it waits for the device.
using Memory = std::unique_ptr<void, void (*)(void*)>;
Memory allocate(size_t bytes);

}  // namespace compat::runtime
