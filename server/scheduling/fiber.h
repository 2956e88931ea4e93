#pragma once

#include <functional>
#include <memory>

namespace trihit {

// A stack of its own, on which a task can be suspended at any depth and go on later, on any thread.
// One thread at a time may use it.
class Fiber {
 public:
  // Throws std::bad_alloc if there is no room for the stack.
  Fiber();
  // It must have no unfinished task.
  ~Fiber();

  // These return true once the task has returned, and false if it has suspended itself. They throw
  // what it throws.
  bool Start(std::function<void()> task);
  bool Resume();

  // The task calls this.
  void Suspend();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace trihit
