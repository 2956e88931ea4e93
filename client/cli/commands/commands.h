// Each command reports its own failures, and returns the program's exit status.

#pragma once

#include "client/cli/arguments.h"
#include "client/cli/output/output.h"

namespace trihit::cli {

using Command = int (*)(const Arguments& arguments, Output& out);

// store_commands.cc
int Put(const Arguments& arguments, Output& out);
int Bake(const Arguments& arguments, Output& out);
int Remove(const Arguments& arguments, Output& out);

// inspect_commands.cc
int List(const Arguments& arguments, Output& out);
int Info(const Arguments& arguments, Output& out);
int Get(const Arguments& arguments, Output& out);

// check_command.cc
int Check(const Arguments& arguments, Output& out);

// server_commands.cc
int ShowStatus(const Arguments& arguments, Output& out);
int Health(const Arguments& arguments, Output& out);

// query_command.cc
int Ask(const Arguments& arguments, Output& out);

// plot/plot_command.cc
int Plot(const Arguments& arguments, Output& out);

}  // namespace trihit::cli
