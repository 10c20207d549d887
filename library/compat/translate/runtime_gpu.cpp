#include "translate/call.hpp"

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#endif

namespace compat::runtime {
namespace {

void check(GPU(Error_t) error) {
  if (error == GPU(Success)) return;
  static_cast<void>(GPU(GetLastError)());
  throw Failure(GPU(GetErrorString)(error), error == GPU(ErrorMemoryAllocation) ? CONSTANT(STATUS_ALLOC_FAILED)
                                                                                : CONSTANT(STATUS_EXECUTION_FAILED));
}

GPU(Stream_t) native(void* stream) { return static_cast<GPU(Stream_t)>(stream); }

}  // namespace

void copy(void* stream, void* to, const void* from, size_t bytes) {
  if (bytes > 0) check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), native(stream)));
}

void wait_for(void* stream) {
  if (!is_capturing(stream)) check(GPU(StreamSynchronize)(native(stream)));
}

bool is_capturing(void* stream) {
  GPU(StreamCaptureStatus) status{};
  check(GPU(StreamIsCapturing)(native(stream), &status));
  return status != GPU(StreamCaptureStatusNone);
}

Memory allocate(size_t bytes) {
  void* memory = nullptr;
  if (bytes > 0) check(GPU(Malloc)(&memory, bytes));
  return {memory, [](void* p) { static_cast<void>(GPU(Free)(p)); }};
}

}  // namespace compat::runtime
