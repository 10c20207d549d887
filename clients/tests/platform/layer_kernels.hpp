// The kernels of layer_test.cpp, apart from it because GoogleTest's header crashes Debian 12's HIP compiler.
#pragma once

#include <vector>

namespace sparse::test {

/// For each thread of a block: the next lane's index, 1000 * (its own ^ 5), and a million * (wave size - 2).
std::vector<int> exchange_within_waves();

/// Each block takes a ticket, waits for the block with the one before, and passes the turn on. Its first thread gives 1
/// if it saw all that was written before. `state` is three zeros.
std::vector<int> take_turns(int blocks, int* state);

}  // namespace sparse::test
