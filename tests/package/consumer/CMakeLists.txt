# Stands in for a game. COMPONENT is engine or client, and comes from the installed package, or
# from the repository at GIT_URL.

cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(trihit GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(trihit)
else()
  find_package(trihit 0.1 REQUIRED COMPONENTS ${COMPONENT})
endif()

add_executable(consumer with_${COMPONENT}.cc)
target_link_libraries(consumer PRIVATE trihit::${COMPONENT})
install(TARGETS consumer)
