// The vendor's handle, which holds only the stream and the pointer mode. Threads may share one, so each operation works
// on a clone: see Call in call.hpp.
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

/// The libsparse handle behind it, for getting and setting those settings.
inline sparse_handle native(Context handle) { return deref(handle).settings.get(); }

inline void* stream_of(Context handle) {
  void* stream = nullptr;
  check(sparse_handle_get_stream(native(handle), &stream));
  return stream;
}

}  // namespace compat
