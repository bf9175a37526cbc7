format: 1
name: web-service
version: 1.0.0
description: Checks the hygiene of a Flask service.

parameters:
  health_path: {default: /healthz, help: The path that the load balancer polls.}

roles:
  test: [tests/, "test_*.py"]

sections:
  - {id: requests, title: Handling requests}
  - {id: project, title: The project}

tables:
  outgoing: [requests.get, requests.post, requests.put, requests.patch, requests.delete]

selections:
  product_calls:
    query: (call) @call
    where: call.file.role == "product"

testing:
  file: app.py
