// One RPC as its handler sees it, independent of gRPC. A handler is a coroutine, so it holds no
// thread while it waits, and may be resumed on another thread.
//
// Give each co_await a statement of its own: GCC 12.2 miscompiles one in a condition.
// Keep each await_suspend out of line: clang 16 would put its locals in the frame, which another
// thread may by then have resumed or freed.

#pragma once

#include <atomic>
#include <coroutine>
#include <string_view>

#include "server/runtime/memory_budget.h"
#include "trihit/status.h"

namespace google::protobuf {
class MessageLite;
}

namespace trihit {

class Call {
 public:
  // Awaiting one gives false once there is no more to read, or the call is over.
  enum class Step {
    // Reads the next message, which must come within the stall timeout.
    kRead,
    // Reads the next message with no timeout. A drain ends the call here.
    kReadWhenever,
    // Sends the staged message. The client must take it within the stall timeout.
    kWrite,
    kSendHeaders,
    // Waits until the server's phase differs from the last one seen, which at first is kServing.
    kAwaitPhase,
  };

  struct Awaitable {
    Call& call;
    Step step;

    bool await_ready() const { return false; }
    [[gnu::noinline]] bool await_suspend(std::coroutine_handle<> handler) {
      return call.Begin(step, handler);
    }
    bool await_resume() const { return call.succeeded_; }
  };

  virtual ~Call() = default;

  Awaitable Await(Step step) { return {*this, step}; }

  // The bytes of the last read, valid until the next step.
  virtual std::string_view message() const = 0;

  // Serializes `message` for the next kWrite, or else to go out with an OK status.
  virtual void Stage(const google::protobuf::MessageLite& message) = 0;

  // Keeps `memory` until the next Hold, or until the call's last message has been sent.
  void Hold(MemoryBudget::Reservation memory) { memory_ = std::move(memory); }

  // Turns true when the client cancels, its deadline passes, or a drain runs out of time.
  const std::atomic<bool>& cancelled() const { return cancelled_; }

  // Called once, after the handler has returned and its variables are gone.
  virtual void End(Status status) = 0;

 protected:
  // Returns true if it will set succeeded_ and resume `handler` later, and false if it has set
  // succeeded_ already.
  virtual bool Begin(Step step, std::coroutine_handle<> handler) = 0;

  bool succeeded_ = false;
  std::atomic<bool> cancelled_ = false;

 private:
  MemoryBudget::Reservation memory_;
};

// What a handler returns. The handler's first parameter is its Call, and it co_returns a Status.
class [[nodiscard]] Handler {
 public:
  class Promise {
   public:
    template <typename... Others>
    explicit Promise(Call& call, Others&...) : call_(call) {}

    struct EndCall : std::suspend_always {
      [[gnu::noinline]] void await_suspend(std::coroutine_handle<Promise> handler) noexcept;
    };

    Handler get_return_object() { return Handler(*this); }
    std::suspend_always initial_suspend() { return {}; }
    EndCall final_suspend() noexcept { return {}; }
    void return_value(Status status) { status_ = std::move(status); }
    void unhandled_exception();

   private:
    Call& call_;
    Status status_;
  };
  using promise_type = Promise;  // NOLINT(readability-identifier-naming): the language's name.

  // Runs the handler until it first waits. It frees itself when it returns.
  void Start() && { handle_.resume(); }

 private:
  explicit Handler(Promise& promise)
      : handle_(std::coroutine_handle<Promise>::from_promise(promise)) {}

  std::coroutine_handle<> handle_;
};

// For a handler to return when a step fails.
Status CallIsOver();

// What std::bad_alloc becomes.
Status OutOfMemory();

}  // namespace trihit
