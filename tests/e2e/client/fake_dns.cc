#include "tests/e2e/client/fake_dns.h"

#include <dlfcn.h>
#include <netdb.h>

#include <atomic>
#include <mutex>
#include <string_view>

namespace trihit::testing {
namespace {

std::mutex records_mutex;
std::vector<std::string> records;
std::atomic<bool> dns_hanging = false;

}  // namespace

void SetFakeRecords(std::vector<std::string> addresses) {
  const std::lock_guard lock(records_mutex);
  records = std::move(addresses);
}

void SetFakeDnsHanging(bool hanging) {
  dns_hanging = hanging;
  dns_hanging.notify_all();
}

// NOLINTNEXTLINE(readability-*): this stands in for the C library's.
extern "C" int getaddrinfo(const char* name, const char* port, const addrinfo* hints,
                           addrinfo** list) {
  static const auto real = reinterpret_cast<decltype(&::getaddrinfo)>(dlsym(RTLD_NEXT, __func__));
  if (name == nullptr || std::string_view(name) != kFakeName) return real(name, port, hints, list);
  dns_hanging.wait(true);
  const std::lock_guard lock(records_mutex);
  addrinfo** end = list;
  for (const std::string& record : records) {
    const size_t colon = record.find(':');
    real(record.substr(0, colon).c_str(), record.substr(colon + 1).c_str(), hints, end);
    end = &(*end)->ai_next;
  }
  return records.empty() ? EAI_NONAME : 0;
}

}  // namespace trihit::testing
