projects:
  - ../examples
