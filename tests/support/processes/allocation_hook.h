#pragma once

#include <cstddef>
#include <functional>

namespace trihit::testing {

// While it exists, `hook` is called with the size before each operator new in this process, by one
// thread at a time. It may throw std::bad_alloc, and its own allocations do not call it.
class AllocationHook {
 public:
  explicit AllocationHook(std::function<void(size_t bytes)> hook);
  ~AllocationHook();
  AllocationHook(const AllocationHook&) = delete;
  AllocationHook& operator=(const AllocationHook&) = delete;

 private:
  const std::function<void(size_t)> hook_;
};

// Runs `action` while the large allocation numbered `failing`, from 0, throws std::bad_alloc.
// Returns whether it got that far.
bool FailsALargeAllocation(int failing, const std::function<void()>& action);

}  // namespace trihit::testing
