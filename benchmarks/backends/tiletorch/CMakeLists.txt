cmake_minimum_required(VERSION 3.20)
project(tiletorch CXX)
find_package(Torch REQUIRED)
find_package(TileIR REQUIRED)
add_custom_command(OUTPUT AtenOps.inc
  COMMAND python3 ${CMAKE_SOURCE_DIR}/scripts/emit_ops.py ${CMAKE_SOURCE_DIR}/ops/aten.yml AtenOps.inc)
add_library(tiletorch_core SHARED source/Dispatch.cpp source/Device.cpp AtenOps.inc)
target_link_libraries(tiletorch_core torch TileIR::aten)
