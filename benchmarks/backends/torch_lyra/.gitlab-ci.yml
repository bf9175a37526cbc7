unit:
  tags: [lpu-x2]
  script:
    - python setup.py develop
    - python -m pytest test
