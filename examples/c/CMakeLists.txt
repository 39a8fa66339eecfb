# Builds against an installed orbray: cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.18)
project(orbray_examples C CXX)
find_package(orbray 0.1 REQUIRED)

add_executable(spheres spheres.c)
target_link_libraries(spheres PRIVATE orbray::orbray m)

add_executable(simulation simulation.c)
target_link_libraries(simulation PRIVATE orbray::static)

add_executable(progressive progressive.cpp)
target_link_libraries(progressive PRIVATE orbray::orbray)
