# Puts a file into the library, or into the target that a third argument names, as `const char symbol[]`, with a zero after it
# at `symbol_end`.
function(embed_file symbol file)
  set(source ${PROJECT_BINARY_DIR}/embedded/${symbol}.S)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.S.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  set(targets ${ARGN} orbray)
  list(GET targets 0 target)
  target_sources(${target} PRIVATE ${source})
endfunction()
