#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "trihit/query.h"

namespace trihit::cli {

// What tables and plots call each bit of Result::contacts, from the lowest bit up.
inline constexpr std::array<std::pair<Contact, std::string_view>, 5> kContactNames = {
    {{kContactWall, "wall"},
     {kContactCeiling, "ceiling"},
     {kContactPushed, "pushed"},
     {kContactStuck, "stuck"},
     {kContactCutShort, "cut-short"}}};

}  // namespace trihit::cli
