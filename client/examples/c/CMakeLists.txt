cmake_minimum_required(VERSION 3.25)
project(tick LANGUAGES C)

find_package(trihit 0.1 REQUIRED COMPONENTS c)

add_executable(tick tick.c)
target_link_libraries(tick PRIVATE trihit::c)
