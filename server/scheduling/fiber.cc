#include "server/scheduling/fiber.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <exception>
#include <utility>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#include <sanitizer/tsan_interface.h>
// Each of these is null unless its sanitizer is linked.
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber
#pragma weak __asan_unpoison_memory_region
#pragma weak __tsan_create_fiber
#pragma weak __tsan_destroy_fiber
#pragma weak __tsan_get_current_fiber
#pragma weak __tsan_switch_to_fiber
#define TRIHIT_TELL(function, ...) \
  if (function != nullptr) function(__VA_ARGS__)
#define TRIHIT_ASK(function, ...) (function != nullptr ? function(__VA_ARGS__) : nullptr)
#else
#define TRIHIT_TELL(function, ...)
#define TRIHIT_ASK(function, ...) nullptr
#endif

namespace trihit {
namespace {

namespace context = boost::context;

// A search takes up to 128 KiB, and more under a sanitizer. Only the pages that it touches count.
constexpr size_t kStackBytes = 1 << 20;

}  // namespace

// Boost.Context does not tell the sanitizers that the stack changes, so this does.
struct Fiber::State {
  struct Stack {
    const void* bottom = nullptr;
    size_t bytes = 0;
  };

  State() {
    context::protected_fixedsize_stack allocator(kStackBytes);
    const context::stack_context memory = allocator.allocate();
    stack = {static_cast<char*>(memory.sp) - memory.size, memory.size};
    inside =
        context::fiber(std::allocator_arg, context::preallocated(memory.sp, memory.size, memory),
                       allocator, [this](context::fiber&& caller) {
                         outside = std::move(caller);
                         RunTasks();
                         return std::move(outside);
                       });
  }

  ~State() {
    task = nullptr;
    Enter();
    TRIHIT_TELL(__asan_unpoison_memory_region, stack.bottom, stack.bytes);
    TRIHIT_TELL(__tsan_destroy_fiber, tsan_fiber);
  }

  void RunTasks() {
    TRIHIT_TELL(__sanitizer_finish_switch_fiber, nullptr, &caller.bottom, &caller.bytes);
    for (; task; Leave()) {
      try {
        task();
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
      task = nullptr;
    }
    TRIHIT_TELL(__sanitizer_start_switch_fiber, &fake_stack, caller.bottom, caller.bytes);
  }

  void Enter() {
    [[maybe_unused]] void* callers_fake_stack = nullptr;
    [[maybe_unused]] void* const callers_fiber = TRIHIT_ASK(__tsan_get_current_fiber);
    TRIHIT_TELL(__sanitizer_start_switch_fiber, &callers_fake_stack, stack.bottom, stack.bytes);
    TRIHIT_TELL(__tsan_switch_to_fiber, tsan_fiber, 0);
    inside = std::move(inside).resume();
    TRIHIT_TELL(__tsan_switch_to_fiber, callers_fiber, 0);
    TRIHIT_TELL(__sanitizer_finish_switch_fiber, callers_fake_stack, nullptr, nullptr);
  }

  void Leave() {
    TRIHIT_TELL(__sanitizer_start_switch_fiber, &fake_stack, caller.bottom, caller.bytes);
    outside = std::move(outside).resume();
    TRIHIT_TELL(__sanitizer_finish_switch_fiber, fake_stack, &caller.bottom, &caller.bytes);
  }

  std::function<void()> task;
  std::exception_ptr failure;
  // Where each side goes on.
  context::fiber inside;
  context::fiber outside;

  Stack stack;
  Stack caller;
  void* fake_stack = nullptr;
  void* tsan_fiber = TRIHIT_ASK(__tsan_create_fiber, 0);
};

Fiber::Fiber() : state_(std::make_unique<State>()) {}

Fiber::~Fiber() = default;

bool Fiber::Start(std::function<void()> task) {
  state_->task = std::move(task);
  return Resume();
}

bool Fiber::Resume() {
  state_->Enter();
  if (state_->failure) std::rethrow_exception(std::exchange(state_->failure, nullptr));
  return !state_->task;
}

void Fiber::Suspend() { state_->Leave(); }

}  // namespace trihit
