#include "server/service/call.h"

#include <exception>
#include <new>
#include <system_error>

namespace trihit {

void Handler::Promise::EndCall::await_suspend(std::coroutine_handle<Promise> handler) noexcept {
  Call& call = handler.promise().call_;
  Status status = std::move(handler.promise().status_);
  handler.destroy();
  call.End(std::move(status));
}

void Handler::Promise::unhandled_exception() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    status_ = OutOfMemory();
  } catch (const std::system_error& error) {
    status_ = error.code() == std::errc::resource_unavailable_try_again
                  ? Status(StatusCode::kResourceExhausted,
                           "the server cannot start a thread; raise its limit on processes")
                  : Status(StatusCode::kInternal, error.what());
  } catch (const std::exception& error) {
    status_ = {StatusCode::kInternal, error.what()};
  }
}

Status CallIsOver() { return {StatusCode::kCancelled, "the client has gone"}; }

// So short a message needs no memory of its own.
Status OutOfMemory() { return {StatusCode::kResourceExhausted, "out of memory"}; }

}  // namespace trihit
