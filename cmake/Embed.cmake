# Puts a file into the library as `const char symbol[]`, with a zero after it.
function(embed_file symbol file)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.S.in ${file}.S @ONLY)
  set_source_files_properties(${file}.S PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(orbray PRIVATE ${file}.S)
endfunction()
