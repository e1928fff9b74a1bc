- id: rwc-check
  name: rwc check
  description: Reports what the rules of rwc.toml find in the changed files.
  entry: rwc check --allow-empty
  language: rust
  files: &sources (?i)\.(c|h|f|for|ftn|fpp|f77|f90|f95|f03|f08|f18)$
  require_serial: true
- id: rwc-apply
  name: rwc apply
  description: Rewrites the changed files by the rules of rwc.toml.
  entry: rwc apply --allow-empty
  language: rust
  files: *sources
  require_serial: true
