#include "client/formats/table/reader.h"
#include "tests/fuzz/formats/check_reader.h"

namespace trihit {
namespace {

// Goes on after a bad row, as at a terminal.
void ReadPoints(std::string_view text, const formats::RowShape& shape) {
  formats::Input input = formats::Input::FromMemory(text);
  formats::TableReader table(input, shape, CheckMessage);
  for (int errors = 0; errors < 8;) {
    const StatusOr<bool> more = table.Next();
    if (!more.ok()) {
      CheckMessage(more.status().message());
      ++errors;
      continue;
    }
    if (!*more) return;
    if (!shape.Takes(table.coordinates().size())) std::abort();
    for (size_t i = 0; i < table.extra_count(); ++i) {
      if (!IsValidUtf8(table.Extra(i))) std::abort();
    }
  }
}

}  // namespace
}  // namespace trihit

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  trihit::ReadPoints(text, {.axes = {"xz", "xy"}});
  trihit::ReadPoints(text, {});
  trihit::ReadPoints(text, {.corners = 2});
  trihit::ReadPoints(text, {.columns = {"3", "1", "4"}});
  trihit::ReadPoints(text, {.columns = {"a", "b", "x2"}});
  return 0;
}
