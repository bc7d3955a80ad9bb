# The functions that every way into Clef gives. Whoever includes this file sets the global properties that they read:
#
#   _CLEF_HEADER_FOLDERS  The folders that hold clef/.
#   _CLEF_SOURCE_FOLDER   The folder that holds src/ and tools/embed/.
#   _CLEF_EMBED_TOOL      In an installed Clef, where clef-embed is if it was built.

include("${CMAKE_CURRENT_LIST_DIR}/ClefAddKernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClefDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClefEmbedKernels.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClefEmbedTool.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClefLibrary.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/ClefModule.cmake")
