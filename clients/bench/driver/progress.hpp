#pragma once

#include <fmt/format.h>

#include <chrono>
#include <future>
#include <string>
#include <thread>

namespace client::bench {

/// While it lives, says every few seconds on standard error what is being worked on.
class Progress {
 public:
  explicit Progress(std::string task)
      : reporter_([task = std::move(task), done = done_.get_future()] {
          constexpr int kSeconds = 3;
          for (int elapsed = kSeconds; done.wait_for(std::chrono::seconds(kSeconds)) == std::future_status::timeout;
               elapsed += kSeconds) {
            fmt::print(stderr, "... {}: {} s\n", task, elapsed);
          }
        }) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { done_.set_value(); }

 private:
  std::promise<void> done_;
  std::jthread reporter_;
};

}  // namespace client::bench
