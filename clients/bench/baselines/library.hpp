// Copies of cuSPARSE, or of hipSPARSE, loaded side by side. The baselines call whichever one is in use.
#pragma once

#include <stdexcept>
#include <string>
#include <unordered_map>

namespace client::bench {

/// A library lacks a function, or does not take a call.
struct Unsupported : std::exception {};

/// It fails in any other way.
struct BaselineError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Whose library this build's baselines call.
struct Vendor {
  const char* name;
  const char* soname;
  const char* target;  ///< The one that it runs beside.
};

const Vendor& vendor();
/// That of the LibraryInUse.
std::string version_in_use();

/// The vendor's library, or libsparse's drop-in for it. It stays loaded until the program ends.
class Library {
 public:
  /// The one that the dynamic loader finds: the toolkit's, unless another is preloaded.
  static Library installed();
  static Library at(const std::string& path);
  /// That of this build.
  static Library drop_in();

  /// Such as "12.6.3".
  const std::string& version() const { return version_; }
  /// The same, and whether it is the drop-in.
  std::string name() const { return version_ + (is_drop_in_ ? " as libsparse's drop-in" : ""); }
  bool is_drop_in() const { return is_drop_in_; }

  /// Null if it has no such function. `function` must be a string literal.
  void* find(const char* function) const;

 private:
  explicit Library(const std::string& file);

  void* handle_;
  std::string version_;
  bool is_drop_in_ = false;
  mutable std::unordered_map<const char*, void*> functions_;  ///< Some are looked up within a timed call.
};

enum class Algorithms { all, default_only };

/// Directs the baselines to a library. Their contenders must not outlive it.
class LibraryInUse {
 public:
  explicit LibraryInUse(const Library& chosen, Algorithms offered = Algorithms::all);
  LibraryInUse(const LibraryInUse&) = delete;
  LibraryInUse& operator=(const LibraryInUse&) = delete;
  ~LibraryInUse();

  static const LibraryInUse& get();

  const Library& library;
  Algorithms algorithms;
};

}  // namespace client::bench
