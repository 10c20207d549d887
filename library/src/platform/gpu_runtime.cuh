// What the code that CUDA and HIP share needs of each. Their runtimes differ in little but the prefix, VENDOR.
#pragma once

#include "platform/error.hpp"
#include "platform/runtime.hpp"
#include "vendor.cuh"

namespace sparse {

void check(VENDOR(Error_t) error);
Device describe_device(int id);
/// Has destroy(object) called once the graph that the stream is capturing, and all that is made from it, are gone.
void give_to_graph(Stream stream, void* object, void (*destroy)(void*));

inline VENDOR(Stream_t) native(Stream stream) { return static_cast<VENDOR(Stream_t)>(stream); }

}  // namespace sparse
