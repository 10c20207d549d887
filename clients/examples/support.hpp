// What the manual's examples in C++ share. Their few arrays stay on the device until the program ends.
#pragma once

#include <initializer_list>
#include <iostream>
#include <sparse/sparse.hpp>
#include <vector>

#include "support.h"

/// A copy in device memory.
template <class T>
T* upload(std::initializer_list<T> items) {
  return static_cast<T*>(to_device(items.begin(), items.size() * sizeof(T)));
}

/// Prints a device array on one line. The copy waits for the work on the default stream.
template <class T>
void print(const T* device, int64_t count) {
  std::vector<T> items(count);
  to_host(items.data(), device, count * sizeof(T));
  for (int64_t i = 0; i < count; ++i) std::cout << (i > 0 ? " " : "") << +items[i];
  std::cout << '\n';
}
