cmake_minimum_required(VERSION 3.16)
project(tracerline_c_tests C)
find_package(tracerline 0.1 REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
# The header is held to the same warnings.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
    link_libraries(m)
endif()

# bindings/test adds first_shot.c, from docs/c.md.
file(GLOB sources *.c)
foreach(source ${sources})
    get_filename_component(program ${source} NAME_WE)
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} tracerline::static)
endforeach()
add_executable(three_players_shared three_players.c)
target_link_libraries(three_players_shared tracerline::shared)

# Built against the first release's header, which bindings/test puts in released/, and run on today's library.
add_executable(old_sizes released/old_sizes.c)
add_executable(old_three_players three_players.c)
foreach(program old_sizes old_three_players)
    target_include_directories(${program} BEFORE PRIVATE released)
    target_link_libraries(${program} tracerline::shared)
endforeach()

# The same for what release 0.2 added.
foreach(program claims abilities)
    add_executable(old_${program} ${program}.c)
    target_include_directories(old_${program} BEFORE PRIVATE released/0.2)
    target_link_libraries(old_${program} tracerline::shared)
endforeach()
