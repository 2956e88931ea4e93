#include "client/cli/completion.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace trihit::cli {
namespace {

// compgen expands its words, so of what a server says only well-formed mesh names get that far.
// Bash cuts COMP_WORDS at the colon of an address, so --server is taken from the whole line.
constexpr std::string_view kScript = R"(# Load with: source <(trihit completion)
_trihit() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words='' takes_mesh='' server=()
  case ${{COMP_WORDS[1]}} in
{commands}  esac
  if ((COMP_CWORD == 1)); then
    words='{names} --help --version'
  elif [[ $word != -* ]]; then
    words=''
    case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{choices}    esac
    if [[ $takes_mesh && $COMP_CWORD == 2 ]]; then
      [[ $COMP_LINE =~ --server[=\ ]+([^ ]+) ]] && server=(--server "${{BASH_REMATCH[1]}}")
      words=$("${{COMP_WORDS[0]}}" list --format csv "${{server[@]}}" 2>/dev/null |
        sed -n '2,$s/^\([A-Za-z0-9._-]*\),.*/\1/p')
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _trihit trihit
)";

}  // namespace

std::string BashCompletion(const std::vector<CommandWords>& commands,
                           const std::vector<FlagChoices>& choices) {
  std::vector<std::string> names;
  std::string command_cases;
  for (const auto& [name, takes_mesh, flags] : commands) {
    names.push_back(name);
    command_cases += fmt::format("    {}) words='{}'{} ;;\n", name, fmt::join(flags, " "),
                                 takes_mesh ? " takes_mesh=yes" : "");
  }
  std::set<std::string> choice_cases;
  for (auto [flag, words] : choices) {
    std::ranges::replace(words, '|', ' ');
    choice_cases.insert(fmt::format("      {}) words='{}' ;;\n", flag, words));
  }
  return fmt::format(kScript, fmt::arg("commands", command_cases),
                     fmt::arg("names", fmt::join(names, " ")),
                     fmt::arg("choices", fmt::join(choice_cases, "")));
}

}  // namespace trihit::cli
