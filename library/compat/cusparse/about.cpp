// The version that clients choose their code paths by, and the logger.
#include <atomic>
#include <cstdio>
#include <mutex>

#include "translate/entry.hpp"

using namespace compat;

namespace {

constexpr int kVersion[] = {12, 9, 8};

/// Of cuSPARSE's five log levels only two have messages here: errors, and the trace of API calls.
class Logger {
 public:
  static constexpr int kErrors = 1;
  static constexpr int kCalls = 5;

  static Logger& get() {
    static Logger& logger = *new Logger;  // Leaked, since clients make calls during exit.
    return logger;
  }

  void write(int level, const char* function, const char* message) {
    if ((mask >> (level - 1) & 1) == 0 || disabled) return;
    if (const cusparseLoggerCallback_t call = callback) return call(level, function, message);
    const std::scoped_lock lock(mutex_);
    if (file_ == nullptr) return;
    std::fprintf(file_, "[CUSPARSE][%s][%s] %s\n", level == kErrors ? "Error" : "Api", function, message);
    std::fflush(file_);
  }

  void set_file(FILE* file, bool owned) {
    const std::scoped_lock lock(mutex_);
    if (owned_) std::fclose(file_);
    file_ = file;
    owned_ = owned;
  }

  std::atomic<int> mask = 0;
  std::atomic<bool> disabled = false;
  std::atomic<cusparseLoggerCallback_t> callback = nullptr;

 private:
  std::mutex mutex_;
  FILE* file_ = stdout;
  bool owned_ = false;
};

}  // namespace

void compat::log_call(const char* function, const char* message) {
  Logger::get().write(message ? Logger::kErrors : Logger::kCalls, function, message ? message : "");
}

Status cusparseGetVersion(cusparseHandle_t, int* version) {
  return guard(__func__, [&] { deref(version) = kVersion[0] * 1000 + kVersion[1] * 100 + kVersion[2]; });
}

Status cusparseGetProperty(libraryPropertyType type, int* value) {
  return guard(__func__, [&] {
    require(static_cast<size_t>(type) < std::size(kVersion), "unknown property");
    deref(value) = kVersion[type];
  });
}

Status cusparseLoggerSetCallback(cusparseLoggerCallback_t callback) {
  return guard(__func__, [&] { Logger::get().callback = callback; });
}

Status cusparseLoggerSetFile(FILE* file) {
  return guard(__func__, [&] { Logger::get().set_file(file, false); });
}

Status cusparseLoggerOpenFile(const char* path) {
  return guard(__func__, [&] {
    FILE* file = std::fopen(&deref(path), "w");
    require(file != nullptr, "cannot open the log file");
    Logger::get().set_file(file, true);
  });
}

Status cusparseLoggerSetLevel(int level) {
  return guard(__func__, [&] {
    require(level >= 0 && level <= Logger::kCalls, "unknown level");
    Logger::get().mask = (1 << level) - 1;
  });
}

Status cusparseLoggerSetMask(int mask) {
  return guard(__func__, [&] { Logger::get().mask = mask; });
}

Status cusparseLoggerForceDisable() {
  return guard(__func__, [] { Logger::get().disabled = true; });
}

// SpMMOp links the caller's operators into a kernel at run time, which libsparse does not support.

Status cusparseSpMMOp_createPlan(cusparseHandle_t, cusparseSpMMOpPlan_t*, cusparseOperation_t, cusparseOperation_t,
                                 cusparseConstSpMatDescr_t, cusparseConstDnMatDescr_t, cusparseDnMatDescr_t,
                                 cudaDataType, cusparseSpMMOpAlg_t, const void*, size_t, const void*, size_t,
                                 const void*, size_t, size_t*) {
  return CUSPARSE_STATUS_NOT_SUPPORTED;
}
Status cusparseSpMMOp(cusparseSpMMOpPlan_t, void*) { return CUSPARSE_STATUS_NOT_SUPPORTED; }
Status cusparseSpMMOp_destroyPlan(cusparseSpMMOpPlan_t) { return CUSPARSE_STATUS_NOT_SUPPORTED; }
