// The server's log, on standard error. A separate thread writes it, so a slow reader loses old
// lines and never delays a query. A line is also lost if there is no memory for it.

#pragma once

#include <fmt/format.h>

#include <new>
#include <string_view>
#include <utility>

namespace trihit {

enum class LogLevel { kDebug, kInfo, kWarn, kError };
enum class LogFormat { kText, kJson };

// Nothing is logged unless one exists. Create it before any thread that logs, and destroy it after.
class LogSession {
 public:
  LogSession(LogLevel level, LogFormat format);
  ~LogSession();
  LogSession(const LogSession&) = delete;
  LogSession& operator=(const LogSession&) = delete;
};

// Writes exactly one line, with any control characters in `text` escaped.
void LogText(LogLevel level, std::string_view text);

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) try {
  LogText(level, fmt::format(format, std::forward<Args>(args)...));
} catch (const std::bad_alloc&) {
}

// Use this for events that a client can cause. It logs the first five lines of a `topic` in ten
// seconds and counts the rest. Each topic is stored, so it must not contain a client's text.
void LogRateLimited(LogLevel level, std::string_view topic, std::string_view text);

// Logs how many lines were suppressed, for each topic whose ten seconds are over.
void LogSuppressedCounts();

}  // namespace trihit
