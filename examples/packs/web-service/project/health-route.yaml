id: health-route
title: The service has a health route
rationale: The load balancer takes a service that does not answer there out of rotation.
query: (decorator (call) @route)
where: route.file.role == "product" and route.name in ["get", "route"] and route.arg("rule", 0).value == param.health_path
expect: some
evidence: no route serves `{param.health_path}`
fix: Add one, or set the parameter `health_path`.
tests:
  - name: the path in a constant
    source: |
      HEALTH = "/healthz"

      @app.get(HEALTH)
      def health(): ...
  - name: only another route
    source: |
      @app.get("/books")
      def books(): ...
    status: FAIL
