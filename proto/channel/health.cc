#include "proto/channel/health.h"

namespace trihit {

bool SaysServing(std::string_view response) {
  // Field 1, a varint, holding 1.
  return response.starts_with("\x08\x01");
}

}  // namespace trihit
