unit:
  tags: [k200]
  script:
    - pip install .
    - pytest tests
