# Everything that builds raylane and its Python package, for systems other than Debian.
name: raylane
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - pkg-config
  # Libraries
  - cli11
  - eigen
  - fmt
  - glslang
  - libdeflate
  - libexif
  - libhwy
  - libpng
  - mlpack  # only for its copy of stb, which has no package of its own
  - nlohmann_json
  - openexr
  - spirv-headers
  - spirv-tools
  - tbb-devel
  - xxhash
  - zlib
  # Python
  - python>=3.10
  - nanobind>=2.12
  - numpy
  - pip
  - scikit-build-core
  # Its tests
  - mypy
  - pytest
