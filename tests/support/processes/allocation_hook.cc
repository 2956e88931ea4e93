#include "tests/support/processes/allocation_hook.h"

#include <dlfcn.h>

#include <atomic>
#include <mutex>
#include <new>

namespace trihit::testing {
namespace {

constexpr size_t kLargeBytes = 32 << 10;

std::mutex hook_mutex;
std::atomic<const std::function<void(size_t)>*> current_hook = nullptr;
thread_local bool in_hook = false;

void CallHook(size_t bytes) {
  if (in_hook || current_hook.load(std::memory_order_relaxed) == nullptr) return;
  const std::lock_guard lock(hook_mutex);
  struct Entered {
    Entered() { in_hook = true; }
    ~Entered() { in_hook = false; }
  } const entered;
  if (const auto* hook = current_hook.load()) (*hook)(bytes);
}

}  // namespace

AllocationHook::AllocationHook(std::function<void(size_t)> hook) : hook_(std::move(hook)) {
  current_hook = &hook_;
}

AllocationHook::~AllocationHook() {
  const std::lock_guard lock(hook_mutex);
  current_hook = nullptr;
}

bool FailsALargeAllocation(int failing, const std::function<void()>& action) {
  std::atomic<int> count = 0;
  const AllocationHook hook([&](size_t bytes) {
    if (bytes >= kLargeBytes && count++ == failing) throw std::bad_alloc();
  });
  action();
  return count > failing;
}

}  // namespace trihit::testing

// Forwards to the operator that it hides, which under a sanitizer must match operator delete.
void* operator new(size_t bytes) {
  static const auto hidden = reinterpret_cast<void* (*)(size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
  trihit::testing::CallHook(bytes);
  return hidden(bytes);
}
