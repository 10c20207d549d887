#include "tests/harness/harness.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace client::test {

Mode Mode::number(int64_t i) {
  return {.format = {i % 3 > 0 ? SPARSE_I64 : SPARSE_I32, i % 3 > 1 ? SPARSE_I64 : SPARSE_I32,
                     static_cast<sparse_base>(i & 1)},
          .device_scalars = (i & 2) != 0,
          .misaligned = (i & 4) != 0,
          .graph = (i & 8) != 0};
}

std::string Mode::name() const {
  return fmt::format("{} offsets, {} columns, base {}{}{}{}", sparse_type_name(format.offsets),
                     sparse_type_name(format.columns), static_cast<int>(format.base),
                     device_scalars ? ", device scalars" : "", misaligned ? ", misaligned" : "",
                     graph ? ", in a graph" : "");
}

std::vector<Types> types_in(std::span<const sparse::TypeCombination> table) {
  std::vector<Types> types;
  for (const auto& [matrix, input, output, compute] : table) types.push_back({matrix, input, output, compute});
  return types;
}

std::string test_name(const Types& types) {
  std::string name = types.name();
  std::ranges::replace(name, '/', '_');
  return name;
}

Values values_of(sparse_type type, const std::vector<Number>& list) {
  Values values;
  for (const Number value : list) {
    values.real.push_back(value.real());
    values.imag.push_back(value.imag());
  }
  return round_to(type, values);
}

std::vector<Number> list_of(const Values& values) {
  std::vector<Number> list(values.size());
  for (int64_t i = 0; i < values.size(); ++i) list[i] = values[i];
  return list;
}

testing::AssertionResult refused(sparse_status status, sparse_status expected, std::string_view text) {
  const std::string_view message = sparse_last_error();
  if (status == expected && message.find(text) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got " << sparse_status_name(status) << " and \"" << message << "\", not "
                                     << sparse_status_name(expected) << " and \"" << text << '"';
}

std::vector<std::string> kernels_of(const char* operation) {
  std::vector<std::string> names;
  while (const char* name = sparse_kernel_name(operation, static_cast<int>(names.size()))) names.emplace_back(name);
  return names;
}

void force(const Handle& handle, const char* operation, const char* kernel) {
  if (kernel != nullptr) check(sparse_handle_set_kernel(handle.get(), operation, kernel));
}

const sparse_device_info& device_info() {
  static const sparse_device_info kInfo = [] {
    sparse_device_info info{};
    info.size = sizeof info;
    const device::Stream stream;
    check(sparse_handle_get_device(make_handle(stream).get(), &info));
    return info;
  }();
  return kInfo;
}

Scalar::Scalar(sparse_type type, Number value, const Mode& mode)
    : value_(constant_values(type, 1, value)),
      host_(encode(type, value_)),
      device_(type, mode.device_scalars ? value_ : Values{}, {.misaligned = mode.misaligned}) {}

void CountingAllocator::attach(const Handle& handle) {
  const sparse_allocator callbacks{
      [](void* self, size_t bytes, void*) { return static_cast<CountingAllocator*>(self)->allocate(bytes); },
      [](void* self, void* memory, size_t bytes, void* stream) {
        static_cast<CountingAllocator*>(self)->release(memory, bytes, stream);
      },
      this};
  check(sparse_handle_set_allocator(handle.get(), &callbacks));
}

size_t CountingAllocator::live_bytes() const {
  size_t bytes = 0;
  for (const auto& [address, block] : blocks_) bytes += block.bytes;
  return bytes;
}

void* CountingAllocator::allocate(size_t bytes) {
  EXPECT_GT(bytes, 0U);
  if (allocations++ == failing_allocation) return nullptr;
  device::Memory memory = device::allocate(bytes);
  void* address = memory.get();
  device::copy(address, std::vector<char>(bytes, 0x7f).data(), bytes);
  blocks_.emplace(address, Block{bytes, std::move(memory)});
  peak_bytes = std::max(peak_bytes, live_bytes());
  return address;
}

void CountingAllocator::release(void* memory, size_t bytes, void* stream) {
  release_streams.insert(stream);
  ASSERT_TRUE(blocks_.contains(memory));
  EXPECT_EQ(bytes, blocks_.at(memory).bytes);
  device::synchronize();
  blocks_.erase(memory);
}

}  // namespace client::test
