# Both run the streamtidy on PATH. It uses every core by itself, so they are serial.
- id: streamtidy-check
  name: streamtidy check
  description: Reports default-stream work and 32-bit index faults in CUDA C++.
  entry: tool/pre-commit-hook check
  language: script
  files: &sources '\.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx|inl)$'
  require_serial: true

- id: streamtidy-fix
  name: streamtidy fix
  description: Applies the safe fixes, and reports what is left.
  entry: tool/pre-commit-hook fix
  language: script
  files: *sources
  require_serial: true
