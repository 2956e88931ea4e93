# A project of its own, as a game's would be. With trihit installed in PREFIX:
#   cmake -S client/examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build/examples

cmake_minimum_required(VERSION 3.25)
project(trihit_examples LANGUAGES CXX)

find_package(trihit 0.1 REQUIRED COMPONENTS formats querier)

add_executable(game game/crowd.cc game/main.cc game/statistics.cc game/world.cc)
target_link_libraries(game PRIVATE trihit::formats trihit::querier)
