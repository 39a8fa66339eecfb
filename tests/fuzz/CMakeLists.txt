# One libFuzzer program for every parser, which scripts/fuzz.py runs. Other builds only compile it, so that it keeps up.
option(ORBRAY_FUZZ "Instrument the library and link tests/fuzz/fuzz; needs clang" OFF)

file(GLOB fuzz_sources CONFIGURE_DEPENDS *.c)
add_library(fuzz_targets OBJECT ${fuzz_sources})
target_link_libraries(fuzz_targets PUBLIC command_line)
if(NOT ORBRAY_FUZZ)
  return()
endif()

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
foreach(target IN ITEMS orbray command_line fuzz_targets)
  target_compile_options(${target} PRIVATE -O1 -gline-tables-only -fno-omit-frame-pointer ${sanitizers} -fsanitize=fuzzer-no-link)
  # clang does not define the macro by which base/memory.c knows to guard its arrays.
  target_compile_definitions(${target} PRIVATE __SANITIZE_ADDRESS__)
endforeach()
target_link_options(orbray INTERFACE ${sanitizers})

add_executable(fuzz)
target_link_libraries(fuzz PRIVATE fuzz_targets command_line)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
foreach(function IN ITEMS source_open source_close source_replace document_resolve ZSTD_DCtx_setParameter)
  target_link_options(fuzz PRIVATE LINKER:--wrap=${function})
endforeach()
