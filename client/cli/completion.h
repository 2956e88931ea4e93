#pragma once

#include <string>
#include <vector>

namespace trihit::cli {

struct CommandWords {
  std::string name;
  // Whether its first argument is a mesh on the server.
  bool takes_mesh = false;
  std::vector<std::string> flags;
};

struct FlagChoices {
  std::string flag;
  // The choices are separated by '|'.
  std::string choices;
};

std::string BashCompletion(const std::vector<CommandWords>& commands,
                           const std::vector<FlagChoices>& choices);

}  // namespace trihit::cli
