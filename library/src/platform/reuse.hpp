#pragma once

namespace sparse {

/// What a load tells the caches about its data.
enum class Reuse {
  likely,      ///< It may be read again.
  whole_line,  ///< The rest of its line will be read soon, so fetch that from memory too.
  never        ///< Evict it first.
};

}  // namespace sparse
