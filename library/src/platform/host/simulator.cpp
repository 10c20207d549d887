// Each OpenMP thread runs one block at a time. A fiber runs until it must wait, and a wave that can go on goes next,
// so waves drift as far apart as the kernel's barriers allow. With poisoned shared memory and a shuffled order, that
// turns a missing barrier into a wrong result.
#include "simulator.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "fiber.hpp"
#include "platform/error.hpp"
#include "stream.hpp"

namespace sparse::simulator {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr size_t kGuardBytes = 0;  // The sanitizer guards the heap itself, against reads too.
#else
constexpr size_t kGuardBytes = 1024;
#endif

/// A block is stalled after this many yields in which it makes no progress. The wait is endless once every
/// running block has stayed stalled for the second count.
constexpr int64_t kYieldsToStall = 100'000;
constexpr int64_t kYieldsToAbort = 40'000'000;

struct Grid {
  int threads;
  size_t shared_bytes;
  const std::function<void(int64_t)>& body;
  uint64_t seed;
  std::atomic<int> running_blocks = 0;
  std::atomic<int> stalled_blocks = 0;
};

/// The threads that are waiting for the rest of their wave or block.
struct Meeting {
  Site site{};
  std::vector<int> waiting;
};

struct Wave {
  Meeting meeting;
  std::array<uint32_t, 64> given{};
  std::array<uint32_t, 64> result{};  ///< Apart from `given`, as a lane may give again before the others have read.
};

class Block {
 public:
  static Block& current() {
    // Every lane asks at every step, and the usual model of thread-local storage would take a third of the time.
    [[gnu::tls_model("initial-exec")]] thread_local Block* block = nullptr;
    if (block != nullptr) return *block;
    thread_local const auto kOwner = std::make_unique<Block>();
    block = kOwner.get();
    return *block;
  }

  void run(Grid& grid, int64_t index) {
    start(grid, index);
    ++grid.running_blocks;
    while (!ready_.empty()) {
      thread_ = ready_.back();
      ready_.pop_back();
      fibers_[thread_].switch_sides();
    }
    --grid.running_blocks;
    check_none_waits(barrier_);
    for (const Wave& wave : waves_) check_none_waits(wave.meeting);
    check_guards();
  }

  int thread() const { return thread_; }
  void* shared() { return shared_.data() + kGuardBytes; }
  void barrier(Site site) { meet(barrier_, grid_->threads, site); }

  const uint32_t* exchange(uint32_t word, Site site) {
    Wave& wave = waves_[thread_ / wave_size_];
    wave.given[thread_ % wave_size_] = word;
    if (std::ssize(wave.meeting.waiting) == wave_size_ - 1) wave.result = wave.given;
    meet(wave.meeting, wave_size_, site);
    return wave.result.data();
  }

  void note_progress() {
    if (std::exchange(yields_, 0) >= kYieldsToStall) --grid_->stalled_blocks;
  }

  void yield() {
    if (++yields_ == kYieldsToStall) ++grid_->stalled_blocks;
    hopeless_yields_ = grid_->stalled_blocks == grid_->running_blocks ? hopeless_yields_ + 1 : 0;
    if (hopeless_yields_ == kYieldsToAbort) die("endless wait in thread ", thread_);
    ready_.push_front(thread_);
    fibers_[thread_].switch_sides();
  }

 private:
  template <class... Parts>
  [[noreturn]] void die(const Parts&... parts) const {
    std::fputs(concat("libsparse host target, block ", index_, ": ", parts..., '\n').c_str(), stderr);
    std::abort();
  }

  static void run_thread() {
    Block& block = current();
    block.grid_->body(block.index_);
    block.note_progress();
  }

  void start(Grid& grid, int64_t index) {
    grid_ = &grid;
    index_ = index;
    if (grid.threads % wave_size_ != 0) die(grid.threads, " threads are not whole waves");
    random_.seed(grid.seed * 1'000'003 + index + 1);
    while (std::ssize(fibers_) < grid.threads) fibers_.emplace_back(run_thread);
    waves_.resize(grid.threads / wave_size_);
    shared_ = std::vector<unsigned char>(grid.shared_bytes + 2 * kGuardBytes, kPoison);
    std::fill_n(shared_.begin(), kGuardBytes, 0xfe);
    std::fill_n(shared_.rbegin(), kGuardBytes, 0xfe);
    barrier_.waiting.resize(grid.threads);
    std::iota(barrier_.waiting.begin(), barrier_.waiting.end(), 0);
    release(barrier_);
  }

  void meet(Meeting& meeting, int size, Site site) {
    if (meeting.waiting.empty()) meeting.site = site;
    if (meeting.site.line != site.line)
      die("divergent barrier: thread ", thread_, " is at ", site.file, ':', site.line, ", thread ", meeting.waiting[0],
          " at ", meeting.site.file, ':', meeting.site.line);
    meeting.waiting.push_back(thread_);
    if (std::ssize(meeting.waiting) == size) release(meeting);
    fibers_[thread_].switch_sides();
  }

  void release(Meeting& meeting) {
    std::shuffle(meeting.waiting.begin(), meeting.waiting.end(), random_);
    ready_.insert(ready_.end(), meeting.waiting.begin(), meeting.waiting.end());
    meeting.waiting.clear();
  }

  void check_none_waits(const Meeting& meeting) const {
    if (meeting.waiting.empty()) return;
    die("divergent barrier: thread ", meeting.waiting[0], " waits at ", meeting.site.file, ':', meeting.site.line,
        " for threads that never come");
  }

  void check_guards() const {
    const auto intact = [](const auto& guard) { return std::count(guard, guard + kGuardBytes, 0xfe) == kGuardBytes; };
    if (!intact(shared_.begin()) || !intact(shared_.rbegin()))
      die("shared-memory overrun: a write outside the ", grid_->shared_bytes, " bytes asked for");
  }

  const int wave_size_ = settings().wave_size;
  Grid* grid_ = nullptr;
  int64_t index_ = 0;
  int thread_ = 0;
  int64_t yields_ = 0;
  int64_t hopeless_yields_ = 0;
  std::minstd_rand random_;
  std::deque<Fiber> fibers_;
  std::deque<int> ready_;
  std::vector<unsigned char> shared_;
  Meeting barrier_;
  std::vector<Wave> waves_;
};

uint64_t number_from_environment(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
}

}  // namespace

const Settings& settings() {
  static const Settings kSettings = [] {
    const char* name = std::getenv("SPARSE_HOST_ARCHITECTURE");
    const Pose* pose = name && *name != '\0' ? std::ranges::find(kPoses, name, &Pose::name) : kPoses;
    if (pose == std::end(kPoses))
      fail(SPARSE_ERROR_DEVICE, "SPARSE_HOST_ARCHITECTURE must be hopper, ampere, ada, blackwell, cdna or rdna");
    const uint64_t wave_size = number_from_environment("SPARSE_HOST_WAVE", pose->wave_size);
    if (wave_size != 32 && wave_size != 64) fail(SPARSE_ERROR_DEVICE, "SPARSE_HOST_WAVE must be 32 or 64");
    return Settings{*pose, static_cast<int>(wave_size), number_from_environment("SPARSE_HOST_SEED", 0)};
  }();
  return kSettings;
}

void run_grid(int64_t blocks, int threads, size_t shared_bytes, const std::function<void(int64_t)>& body) {
  // Each launch has another order, so that a result that depends on it does not repeat.
  thread_local uint64_t launches = 0;
  const uint64_t seed = settings().seed * 1'000'003 + launches++;
  std::vector<int64_t> order(blocks);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::minstd_rand(seed + 1));
  Grid grid{threads, shared_bytes, body, seed};
#pragma omp parallel for schedule(dynamic) if (blocks > 1)
  for (int64_t i = 0; i < blocks; ++i) Block::current().run(grid, order[i]);
}

void launch(void* stream, int64_t blocks, int threads, size_t shared_bytes, const std::function<void(int64_t)>& body) {
  enqueue(stream, [=] { run_grid(blocks, threads, shared_bytes, body); });
}

int thread_index() { return Block::current().thread(); }
void* shared_memory() { return Block::current().shared(); }
void block_barrier(Site site) { Block::current().barrier(site); }
const uint32_t* wave_exchange(uint32_t word, Site site) { return Block::current().exchange(word, site); }
void yield() { Block::current().yield(); }
void note_progress() { Block::current().note_progress(); }

}  // namespace sparse::simulator
