// The vendor's handle. Threads may share one, so a call never changes it: see call.hpp.
#pragma once

#include "translate/entry.hpp"

namespace compat {

using NativeHandle = Owner<sparse_handle_s, sparse_handle_destroy>;

}  // namespace compat

struct API(Context) {
  compat::NativeHandle settings = compat::own<compat::NativeHandle>(sparse_handle_create);
};

namespace compat {

using Context = API(Handle_t);

/// For a call that needs no buffer.
inline sparse_handle native(Context handle) { return deref(handle).settings.get(); }

inline void* stream_of(Context handle) {
  void* stream = nullptr;
  check(sparse_handle_get_stream(native(handle), &stream));
  return stream;
}

}  // namespace compat
