cmake_minimum_required(VERSION 3.16)
project(tracerline_cpp_tests CXX)
find_package(tracerline 0.2 REQUIRED)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# The headers are held to the same warnings.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
if(NOT MSVC)
    add_compile_options(-fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
endif()
link_libraries(tracerline::shared)

add_executable(three_players tests/three_players.cpp)
add_executable(wrapper tests/wrapper.cpp)
add_executable(queries tests/queries.cpp)
add_executable(abilities tests/abilities.cpp)
# bindings/test takes this from docs/c.md.
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/first_shot.cpp)
    add_executable(first_shot first_shot.cpp)
endif()
add_executable(ability_game sample/main.cpp)
