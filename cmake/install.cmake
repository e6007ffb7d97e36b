# What `cmake --install` and CPack deliver. Nothing that is installed names the prefix, so the whole can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(made ${PROJECT_BINARY_DIR}/install)

# Until 1.0, each minor version may change the binary interface. Plug-ins for other systems are loaded by a plain name.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set_target_properties(quoin_shared PROPERTIES VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
install(TARGETS ${libraries} EXPORT quoin INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/quoin TYPE INCLUDE)

# For find_package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/quoin)
install(EXPORT quoin NAMESPACE quoin:: FILE quoin-targets.cmake DESTINATION ${package_folder})
file(CONFIGURE OUTPUT ${made}/quoin-config.cmake @ONLY CONTENT [[
if("@system_libraries@" MATCHES Threads::)
    include(CMakeFindDependencyMacro)
    find_dependency(Threads)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/quoin-targets.cmake")
]])
write_basic_package_version_file(${made}/quoin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${made}/quoin-config.cmake ${made}/quoin-config-version.cmake DESTINATION ${package_folder})

# For pkg-config.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE link_flags)
list(TRANSFORM link_flags REPLACE -lThreads::Threads -pthread)
list(JOIN link_flags " " link_flags)
file(CONFIGURE OUTPUT ${made}/quoin.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${pcfiledir}/@to_headers@

Name: quoin
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -lquoin
Libs.private: @link_flags@
]])
install(FILES ${made}/quoin.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(QUOIN_PROGRAMS)
    install(TARGETS quoin_cli)
endif()
if(QUOIN_PROGRAMS AND NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET quoin_cli POST_BUILD BYPRODUCTS ${made}/quoin.1 ${made}/quoin.bash VERBATIM
                       COMMAND quoin_cli --man-page > ${made}/quoin.1
                       COMMAND quoin_cli --completion > ${made}/quoin.bash)
    install(FILES ${made}/quoin.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${made}/quoin.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME quoin)
endif()

# The manual, and the licences of what is compiled in. stb_image is in the public domain.
install(FILES README.md LICENSE CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)
file(READ ${PROJECT_BINARY_DIR}/headers/xxhash.h text LIMIT 4000)
string(FIND "${text}" "*/" end)
string(SUBSTRING "${text}" 0 ${end} first_comment)
file(WRITE ${made}/notices/xxhash "${first_comment}*/\n")
install(DIRECTORY ${made}/notices TYPE DOC)
if(TARGET quoin_extras)
    install(FILES /usr/share/doc/fonts-dejavu-core/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME dejavu
            OPTIONAL)
endif()

if(NOT PROJECT_IS_TOP_LEVEL OR CMAKE_CROSSCOMPILING)
    return()
endif()

# The extras load their libraries when first used, so dpkg-shlibdeps cannot see them.
if(TARGET quoin_extras AND NOT QUOIN_SOURCES)
    set(loaded libfreetype6 libharfbuzz0b libmeshoptimizer2d)
    if(QUOIN_ASSIMP)
        list(APPEND loaded libassimp5)
    endif()
    if(QUOIN_BLOSC)
        list(APPEND loaded libblosc1)
    endif()
    list(JOIN loaded ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
endif()
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Quoin authors")
set(CPACK_PACKAGE_DESCRIPTION "A C library and a command that make, edit, query, bake and convert meshes.")
set(CPACK_PACKAGE_FILE_NAME quoin-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
