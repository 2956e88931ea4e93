// The server's log, on standard error. A thread of its own does the writing, so that a slow reader
// costs old lines and never holds up a query.

#ifndef TRIHIT_SERVER_RUNTIME_LOG_H_
#define TRIHIT_SERVER_RUNTIME_LOG_H_

#include <fmt/format.h>

#include <string_view>
#include <utility>

namespace trihit {

enum class LogLevel { kDebug, kInfo, kWarn, kError };
enum class LogFormat { kText, kJson };

// Logs while it exists. Without one, nothing is logged.
// Create it before any thread that logs, and destroy it after.
class LogSession {
 public:
  LogSession(LogLevel level, LogFormat format);
  ~LogSession();
  LogSession(const LogSession&) = delete;
  LogSession& operator=(const LogSession&) = delete;
};

// Whatever `text` holds, it makes one line.
void LogText(LogLevel level, std::string_view text);

template <typename... Args>
void Log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) {
  LogText(level, fmt::format(format, std::forward<Args>(args)...));
}

// For what a client can cause at will: logs the first five of a `topic` in ten seconds, and counts
// the rest. No client may choose the topic's text.
void LogRateLimited(LogLevel level, std::string_view topic, std::string_view text);

// Says how many lines were held back, for each topic whose ten seconds are over.
void LogSuppressedCounts();

}  // namespace trihit

#endif  // TRIHIT_SERVER_RUNTIME_LOG_H_
