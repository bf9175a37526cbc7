version: 2.1
jobs:
  sim:
    docker: [{image: "cimg/python:3.11"}]
    steps: [checkout, {run: poetry install}, {run: LUMEN_SIM=1 poetry run pytest}]
workflows:
  main: {jobs: [sim]}
